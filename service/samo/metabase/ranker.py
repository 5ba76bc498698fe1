"""A trained model as plain data: enough to refit it on its snapshot without another search."""

import hashlib
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from samo.ensemble.record import SelectorRecord
from samo.ensemble.selection import SearchSettings, Selection
from samo.metabase.snapshot import Versions
from samo.tasks.metrics import MetricName


def _optional(default: object, description: str, **limits: Any) -> Any:
    """A field that JSON leaves out at its default, so that it changes no other model's id."""
    return Field(
        default, description=description, exclude_if=lambda value: value == default, **limits
    )


class TrainingSettings(SearchSettings, frozen=True):
    similar_by: Literal["distance", "embedding"] = _optional(
        "distance", "How an answer's similar datasets are found"
    )
    probe_share: float = _optional(
        1.0, "Run the probe only on about this share of tables, those that gain most", gt=0, le=1
    )


class Plan(TrainingSettings, frozen=True):
    """What to train. One model is active for each pair of `metric` and `probe`."""

    metric: MetricName = "accuracy"
    probe: bool = True

    @property
    def gated(self) -> bool:
        return self.probe and self.probe_share < 1

    def without_probe(self) -> Self:
        return self.model_copy(update={"probe": False, "probe_share": 1.0})

    def parts(self) -> list[Self]:
        """A plan for each ensemble: a gate needs a second, for the tables that it turns away."""
        return [self, self.without_probe()] if self.gated else [self]


class HeldOutRecord(SelectorRecord, frozen=True):
    """The plan's record on outer folds, by family, that no fit, search or calibration saw."""

    interval_coverage: float
    median_interval_width: float
    probed_share: float | None = _optional(None, "Of the datasets, with a `probe_share` below 1")
    embedding_regret: float | None = _optional(
        None, "Of following the similar datasets, where an embedding finds them"
    )
    distance_regret: float | None = _optional(None, "The same, had plain distance found them")


class Ranker(BaseModel, frozen=True):
    plan: Plan
    snapshot_id: str
    versions: Versions
    libraries: dict[str, str]
    held_out: HeldOutRecord
    blueprint: Selection
    unprobed_blueprint: Selection | None = _optional(None, "For the tables that skip the probe")
    reference_merits: list[list[float]] = Field(
        description="For the snapshot's first datasets; a refit that differs has drifted"
    )

    def parts(self) -> list[tuple[Plan, Selection]]:
        blueprints = filter(None, (self.blueprint, self.unprobed_blueprint))
        return list(zip(self.plan.parts(), blueprints, strict=True))

    @cached_property
    def id(self) -> str:
        """Derived from the content, so a shipped model has one id in every database."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]
