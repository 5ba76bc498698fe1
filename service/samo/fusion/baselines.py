"""What a fusion method has to beat: one view, a vote of the views, or fusing them once."""

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from samo.arrays import Floats
from samo.errors import InputError
from samo.fusion.base import NetworkClassifier, ViewClassifier, probabilities
from samo.fusion.operators import Operator, build
from samo.fusion.targets import Targets

if TYPE_CHECKING:
    from samo.fusion.networks.supervised import Body

RULES = ("soft", "confident", "best")


@dataclass(eq=False, repr=False, kw_only=True)
class FusionClassifier(NetworkClassifier):
    """One layer for each view, one fusion `operator`, and a linear read-out.

    `normalise` takes the signed square root of the fused vector, and scales it to unit length.
    """

    operator: Operator | str = "concat"
    normalise: bool = False

    def _body(self, widths: tuple[int, ...], outputs: int, rng: np.random.Generator) -> "Body":
        from samo.fusion.networks.mgf import FusionNetwork

        return FusionNetwork(
            widths,
            outputs,
            rng,
            width=self.width,
            fuse=build(self.operator, len(widths), self.width, rng),
            normalise=self.normalise,
            dropout=self.dropout,
        )


class SingleViewClassifier(FusionClassifier):
    """The network of `FusionClassifier`, for which one view is enough: `views=[columns]`."""

    _fewest_views: ClassVar[int] = 1


@dataclass(eq=False, repr=False, kw_only=True)
class VoteClassifier(ViewClassifier):
    """A network for each view, and a `rule` that combines their probabilities.

    "soft" averages them. "confident" follows, in each row, the view that is surest. "best" follows
    `best_view_`, the one with the lowest validation loss.
    """

    rule: str = "soft"
    label_smoothing: float = NetworkClassifier.label_smoothing

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        if self.rule not in RULES:
            raise InputError(f"There is no rule {self.rule!r}. Use {', '.join(RULES)}.")
        self.members_, self.best_view_ = fit_each_view(self, X, self._encode(y, sample_weight))
        return self

    def predict_proba(self, X: Any) -> Floats:
        self._table(X)
        votes = probabilities(np.stack([member._outputs(X) for member in self.members_]))
        if self.rule == "soft":
            return np.asarray(votes.mean(axis=0))
        followed = self.best_view_ if self.rule == "best" else votes.max(axis=2).argmax(axis=0)
        return np.asarray(votes[followed, np.arange(votes.shape[1])])


def fit_each_view(
    parent: VoteClassifier | NetworkClassifier, X: Any, targets: Targets
) -> tuple[list[SingleViewClassifier], int]:
    """A network for each of the parent's views, and which is best on their one validation set."""
    _, rng = parent._begin(X)
    settings = {field.name: getattr(parent, field.name) for field in fields(NetworkClassifier)}
    settings["random_state"] = int(rng.integers(2**31))
    del settings["views"]
    members = [
        SingleViewClassifier([columns], **settings)._fit_targets(X, targets)
        for columns in parent.views_
    ]
    return members, int(np.argmin([member.validation_loss_ for member in members]))
