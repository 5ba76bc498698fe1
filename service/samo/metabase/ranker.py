"""A trained ranker as plain data: enough to refit it on its snapshot without another search."""

import hashlib
import re
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.ensemble.record import SelectorRecord
from samo.ensemble.selection import SearchSettings, Selection
from samo.errors import InputError
from samo.metabase.snapshot import KnownDataset, Versions, content_digest
from samo.tables.options import TaskName
from samo.tasks.metrics import METRICS, MetricName

FORMAT = 3
"""Raise it, and the folder's, with any change to a ranker's fields or a snapshot's."""


class TrainingSettings(SearchSettings, frozen=True):
    similar_by: Literal["distance", "embedding"] = Field(
        default="distance", description="How an answer's similar datasets are found"
    )
    probe_share: float = Field(
        default=1.0,
        description="Run the probe only on about this share of tables, those that gain most",
        gt=0,
        le=1,
    )


class Plan(TrainingSettings, frozen=True):
    """What to train. One ranker is active for each pair of `metric` and `probe`."""

    metric: MetricName = "accuracy"
    probe: bool = True
    candidates: tuple[Algorithm, ...] = PAPER
    wary: bool = Field(
        default=False, description="Whether it allows for rare classes and for scouts' luck"
    )
    rehearsed: bool = Field(default=False, description="Whether it reads the rehearsal too")

    @property
    def task(self) -> TaskName:
        return METRICS[self.metric].task

    @property
    def gated(self) -> bool:
        return self.probe and self.probe_share < 1

    def over(self, datasets: Sequence[KnownDataset]) -> Self:
        """For every candidate that these can teach. The paper's recipe keeps to its nine."""
        from samo.metabase.scores import measured_candidates  # brings NumPy

        if self.recipe == "paper" and self.task == "classification":
            return self
        return self.model_copy(update={"candidates": measured_candidates(datasets), "wary": True})

    def without_probe(self) -> Self:
        return self.model_copy(update={"probe": False, "probe_share": 1.0, "rehearsed": False})

    def with_rehearsal(self) -> Self:
        return self.model_copy(update={"rehearsed": True, "probe_share": 1.0})

    def parts(self) -> list[Self]:
        """A plan for each ensemble: a gate needs a second, for the tables that it turns away."""
        return [self, self.without_probe()] if self.gated else [self]


class HeldOutRecord(SelectorRecord, frozen=True):
    """The plan's record on outer folds, by family, that no fit, search or calibration saw."""

    interval_coverage: float
    median_interval_width: float
    probed_share: float | None = Field(
        default=None, description="Of the datasets, with a `probe_share` below 1"
    )
    embedding_regret: float | None = Field(
        default=None, description="Of following the similar datasets, where an embedding finds them"
    )
    distance_regret: float | None = Field(
        default=None, description="The same, had plain distance found them"
    )


class Rehearsed(BaseModel, frozen=True):
    """A second ensemble, for those who ask for the modern classifiers and can wait a little."""

    held_out: HeldOutRecord
    blueprint: Selection


class Ranker(BaseModel, frozen=True):
    format: int = FORMAT
    id: str = ""
    plan: Plan
    snapshot_id: str
    versions: Versions
    libraries: dict[str, str]
    held_out: HeldOutRecord
    blueprint: Selection
    unprobed_blueprint: Selection | None = Field(
        default=None, description="For the tables that skip the probe"
    )
    rehearsed: Rehearsed | None = None
    reference_merits: list[list[float]] = Field(
        description="For the snapshot's first datasets; a refit that differs has drifted"
    )

    def parts(self) -> list[tuple[Plan, Selection]]:
        blueprints = filter(None, (self.blueprint, self.unprobed_blueprint))
        return list(zip(self.plan.parts(), blueprints, strict=True))

    def named(self) -> Self:
        """With an id derived from the content, so that a shipped one has it in every database."""
        return self.model_copy(update={"id": content_digest(self)[:12]})


def read_ranker(text: str) -> Ranker:
    ranker = Ranker.model_validate_json(text)
    if ranker.format > FORMAT:
        raise InputError("This ranker was trained by a newer samo. Upgrade samo to use it.")
    if ranker.id:
        return ranker
    # Format 1 stored no id: it was the hash of this text, without the space between its tokens.
    compact = re.sub(r'("(?:[^"\\]|\\.)*")|\s+', r"\1", text)
    return ranker.model_copy(update={"id": hashlib.sha256(compact.encode()).hexdigest()[:12]})
