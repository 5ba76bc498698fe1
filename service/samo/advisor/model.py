"""A trained model as plain data: enough to refit it on its snapshot without another search."""

import hashlib
from functools import cached_property

from pydantic import BaseModel, Field

from samo.advisor.snapshot import Versions
from samo.ensemble.blueprint import Blueprint, SearchSettings
from samo.ensemble.standing import Standing
from samo.names import Metric


class Plan(SearchSettings, frozen=True):
    """What to train. One model is active for each pair of `metric` and `probe`."""

    metric: Metric = "accuracy"
    probe: bool = True


class HeldOutRecord(Standing, frozen=True):
    """The plan's record on outer folds, by family, that no fit, search or calibration saw."""

    interval_coverage: float
    median_interval_width: float


class Model(BaseModel, frozen=True):
    plan: Plan
    snapshot_id: str
    versions: Versions
    libraries: dict[str, str]
    held_out: HeldOutRecord
    blueprint: Blueprint
    reference_merits: list[list[float]] = Field(
        description="For the snapshot's first datasets; a refit that differs has drifted"
    )

    @cached_property
    def id(self) -> str:
        """Derived from the content, so a shipped model has one id in every database."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]
