"""The best blend that predicts a row within a limit."""

from collections.abc import Callable, Mapping

from samo.arrays import Floats
from samo.catalogue.candidate import Algorithm
from samo.predictors.goal import Truth
from samo.predictors.mixing import Mixture, mix


def mix_within(
    limit: float,
    latency: Callable[[Mixture], float],
    outputs: Mapping[Algorithm, Floats],
    truth: Truth,
) -> Mixture:
    """Leaves out whoever adds least for its time, until the rest are in time or one is left."""
    alone = {name: latency(Mixture({name: 1}, {name: 1})) for name in outputs}
    quickest = min(alone.values())
    allowed = {name: own for name, own in outputs.items() if alone[name] <= max(limit, quickest)}
    while True:
        mixture = mix(allowed, truth)
        if len(mixture.weights) == 1 or latency(mixture) <= limit:
            return mixture
        # Most of the quickest one's time goes on reading the row, which all of them share.
        worth = {name: w / (alone[name] - 0.8 * quickest) for name, w in mixture.weights.items()}
        del allowed[min(worth, key=worth.__getitem__)]
