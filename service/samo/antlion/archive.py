"""The best trade-offs found so far: the ant lions."""

import numpy as np

from samo.antlion.problem import HybridSolution
from samo.arrays import Floats, Ints

_NICHES_PER_OBJECTIVE = 20


class NichedArchive:
    """Non-dominated solutions, one for each point, in ascending order of the first objective."""

    def __init__(self, capacity: int, rng: np.random.Generator) -> None:
        self.capacity = capacity
        self.rng = rng
        self.members: list[HybridSolution] = []

    def update(self, newcomers: list[HybridSolution]) -> None:
        # On equal objectives the newcomer wins, which lets the search drift across plateaus.
        contenders = sorted(newcomers + self.members, key=lambda solution: solution.objectives)
        self.members = []
        for solution in contenders:
            if not self.members or solution.objectives[1] < self.members[-1].objectives[1]:
                self.members.append(solution)
        while len(self.members) > self.capacity:
            # The two ends are each objective's best, and always stay.
            del self.members[1 + self._roulette(self._niche_counts()[1:-1].astype(float))]

    def draw_isolated(self) -> HybridSolution:
        """A random member, the more likely the fewer neighbours it has."""
        return self.members[self._roulette(1 / self._niche_counts())]

    def _niche_counts(self) -> Ints:
        points = np.array([member.objectives for member in self.members])
        reach = np.ptp(points, axis=0) / _NICHES_PER_OBJECTIVE
        counts: Ints = (np.abs(points[:, None] - points) <= reach).all(axis=2).sum(axis=1)
        return counts

    def _roulette(self, weights: Floats) -> int:
        return int(self.rng.choice(len(weights), p=weights / weights.sum()))
