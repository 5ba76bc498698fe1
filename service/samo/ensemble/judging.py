"""How good a selector's rankings were, against the measured scores."""

import numpy as np
from scipy.stats import rankdata

from samo.arrays import Floats, Ints
from samo.ensemble.cases import POINT, TIE, centred
from samo.ensemble.record import SelectorRecord

_RESAMPLES = 2000


def regret_of_picks(merits: Floats, regret: Floats, top: int = 1) -> Floats:
    """For each case, the regret of the best among the `top` ranked first."""
    leaders = np.argsort(-merits, axis=1, kind="stable")[:, :top]
    return np.asarray(np.take_along_axis(regret, leaders, axis=1).min(axis=1))


def judge(merits: Floats, single_best: Floats, regret: Floats, families: Ints) -> SelectorRecord:
    own = regret_of_picks(merits, regret)
    to_beat = float(regret_of_picks(single_best, regret).mean())
    return SelectorRecord(
        datasets=len(own),
        mean_regret=own.mean(),
        mean_regret_interval=mean_interval(own, families),
        single_best_regret=to_beat,
        gap_closed=1 - own.mean() / to_beat if to_beat else None,
        top1_error=np.mean(own > 0),
        within_one_point=np.mean(own <= POINT + TIE),
        top3_regret=regret_of_picks(merits, regret, top=3).mean(),
        rank_correlation=_spearman(merits, -regret),
    )


def mean_interval(values: Floats, families: Ints) -> tuple[float, float]:
    """A 95% bootstrap interval. Relatives rise and fall together, so whole families are drawn."""
    members = np.unique(families, return_inverse=True)[1]
    totals, sizes = np.bincount(members, values), np.bincount(members)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(_RESAMPLES, len(sizes)))
    low, high = np.quantile(totals[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    return float(low), float(high)


def _spearman(first: Floats, second: Floats) -> float:
    """The mean over the cases in which neither side ties every algorithm."""
    first, second = centred(rankdata(first, axis=1)), centred(rankdata(second, axis=1))
    scale = np.linalg.norm(first, axis=1) * np.linalg.norm(second, axis=1)
    correlations = (first * second).sum(axis=1)[scale > 0] / scale[scale > 0]
    return float(correlations.mean()) if len(correlations) else 0.0
