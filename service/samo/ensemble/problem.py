"""Choosing features and members, as a problem for the optimizer."""

from operator import attrgetter

import numpy as np
from cachetools import LRUCache

from samo.antlion.problem import HybridProblem, HybridSolution
from samo.arrays import Bools, Floats, Ints
from samo.ensemble.cases import ScoredCases, family_folds
from samo.ensemble.diversity import similarity
from samo.ensemble.pool import MemberPool
from samo.ensemble.recipes import RECIPES
from samo.ensemble.selection import MemberSpec, SearchSettings

INNER_FOLDS = 5

_THRESHOLD = 0.5
_REPAIRED_CODE = 0.51
_REMEMBERED_BYTES = 2**26


def weights_of(code: Floats) -> Floats:
    """A member joins when its code passes one half, and then votes with that weight."""
    return np.where(code > _THRESHOLD, code, 0)


class SelectionProblem(HybridProblem):
    """Minimises the recipe's loss and the members' similarity, on pooled out-of-fold merits."""

    def __init__(
        self,
        scored: ScoredCases,
        settings: SearchSettings,
        rng: np.random.Generator,
        pool: list[MemberSpec] | None = None,
    ) -> None:
        self.scored = scored
        self.settings = settings
        self.rng = rng
        self.recipe = RECIPES[settings.recipe]
        self.pool = pool or self.recipe.pool(settings.seed)
        super().__init__(len(scored.feature_names), len(self.pool))

        self.folds = family_folds(scored.families, INNER_FOLDS, settings.seed)
        self._member_pools = [
            MemberPool(scored.take(tr), self.recipe, self.pool) for tr, _ in self.folds
        ]
        self._views = [
            member_pool.view(scored.cases.take(test))
            for member_pool, (_, test) in zip(self._member_pools, self.folds, strict=True)
        ]
        self._known: list[dict[int, Floats]] = [{} for _ in self.folds]
        self._remembered = LRUCache[tuple[bytes, int], Floats](
            _REMEMBERED_BYTES, attrgetter("nbytes")
        )

    def evaluate(self, solution: HybridSolution) -> HybridSolution:
        self._repair(solution)
        weights = weights_of(solution.code)
        opinions = self.opinions(solution.mask, weights)
        right = self.scored.best[np.arange(opinions.shape[1]), opinions.argmax(axis=2)]
        solution.objectives = [
            self.recipe.loss(np.average(opinions, 0, weights[weights > 0]), self.scored),
            similarity(right, self.settings.diversity),
        ]
        return solution

    def opinions(self, mask: Bools, weights: Floats) -> Floats:
        """Out-of-fold merits by (member, case, algorithm), of the members that have a weight."""
        keys = {seat: (mask.tobytes(), seat) for seat in np.flatnonzero(weights).tolist()}
        found = {s: self._remembered[key] for s, key in keys.items() if key in self._remembered}
        if new := [seat for seat in keys if seat not in found]:
            for seat, opinion in zip(new, self._consult(mask, np.array(new)), strict=True):
                found[seat] = self._remembered[keys[seat]] = opinion.copy()
        return np.array([found[seat] for seat in keys])

    def merits(self, solution: HybridSolution) -> Floats:
        """The ensemble's out-of-fold merits, by (case, algorithm)."""
        weights = weights_of(solution.code)
        return np.average(self.opinions(solution.mask, weights), 0, weights[weights > 0])

    def _consult(self, mask: Bools, seats: Ints) -> Floats:
        opinions = np.empty((len(seats), *self.scored.scores.shape))
        for (_, test), member_pool, view, known in zip(
            self.folds, self._member_pools, self._views, self._known, strict=True
        ):
            opinions[:, test] = member_pool.consult(member_pool.fit(mask, seats), mask, view, known)
        return opinions

    def _repair(self, solution: HybridSolution) -> None:
        """An ensemble needs one feature and, to have any diversity, two members."""
        if not solution.mask.any():
            solution.mask[self.rng.integers(self.mask_length)] = True
        if np.count_nonzero(weights_of(solution.code)) < 2:
            strongest = np.argsort(solution.code)[-2:]
            solution.code[strongest] = solution.code[strongest].clip(min=_REPAIRED_CODE)
