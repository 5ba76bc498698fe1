"""A pool of members on one training set. The search and the final model both consult one."""

import numpy as np

from samo.arrays import Bools, Floats, Ints
from samo.ensemble.cases import Cases, ScoredCases
from samo.ensemble.members import fit_member
from samo.ensemble.recipes import Recipe
from samo.ensemble.scaling import Member, MemberTraining, ScaledCases, Scaling
from samo.ensemble.selection import MemberSpec


class MemberPool:
    def __init__(self, scored: ScoredCases, recipe: Recipe, pool: list[MemberSpec]) -> None:
        self.scored = scored
        self.pool = pool
        self.scaling = Scaling(scored.cases.features, scored.key_features)
        self._baseline = recipe.fit_baseline(scored)
        self._scaled = self.scaling(scored.cases.features)
        self._training_view = self.view(scored.cases)
        self._fixed: dict[int, Member] = {}

    def view(self, cases: Cases) -> ScaledCases:
        """The cases with every feature in sight."""
        scaled, everything = self.scaling(cases.features), np.ones(self._scaled.shape[1], bool)
        return ScaledCases(cases, scaled, self._scaled, self._baseline(cases), everything)

    def fit(self, mask: Bools, seats: Ints) -> dict[int, Member]:
        """The members in these seats of the pool. Those with a fixed view are fitted only once."""
        training = MemberTraining(self.scored, self._training_view.under(mask))
        return {
            seat: fit_member(self.pool[seat], training)
            if self.follows_mask(seat)
            else self._fix(seat)
            for seat in seats.tolist()
        }

    def consult(
        self, members: dict[int, Member], mask: Bools, view: ScaledCases, known: dict[int, Floats]
    ) -> Floats:
        """Merits by (member, case, algorithm). `known` keeps fixed members' answers for `view`."""
        masked = view.under(mask)
        for seat, member in members.items():
            if not self.follows_mask(seat) and seat not in known:
                known[seat] = member(self._fixed_view(seat, view))
        opinions = [known[s] if s in known else member(masked) for s, member in members.items()]
        learnt = view.baseline + np.array(opinions)
        return learnt + view.cases.deference[:, None] * (view.cases.estimate - learnt)

    def follows_mask(self, seat: int) -> bool:
        return self.pool[seat].sees == "mask"

    def _fix(self, seat: int) -> Member:
        if seat not in self._fixed:
            training = MemberTraining(self.scored, self._fixed_view(seat, self._training_view))
            self._fixed[seat] = fit_member(self.pool[seat], training)
        return self._fixed[seat]

    def _fixed_view(self, seat: int, view: ScaledCases) -> ScaledCases:
        key = self.scored.key_features
        return view.under(key) if self.pool[seat].sees == "key" and key.any() else view
