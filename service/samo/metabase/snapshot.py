"""What a ranker learns from: one task's part of the meta-base at one moment."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.evaluation.results import CandidateResult
from samo.profiling.metafeatures.names import EXTRACTOR_VERSION
from samo.profiling.probe.names import PROBE_VERSION, names_of
from samo.tables.options import TaskName
from samo.tasks.metrics import MEASURED, QualityMetric

MIN_DATASETS = 15
"""The fewest that a ranker can learn from."""

_REHEARSAL_NAMES = set(names_of("classification", "rehearsal"))

Values = dict[str, float | None]
"""Named numbers; None where undefined."""


class Versions(BaseModel, frozen=True):
    """The code that measured a meta-base. Numbers from different versions are never mixed."""

    extractor: str = EXTRACTOR_VERSION
    probe: str = PROBE_VERSION


class KnownDataset(BaseModel, frozen=True):
    """One benchmarked dataset. A candidate that failed, or was not `tried`, has no scores."""

    name: str
    family: str
    features: Values
    probe: Values
    scores: dict[QualityMetric, dict[Algorithm, float]]
    seconds: dict[Algorithm, float]
    """To fit and predict one fold."""
    predict_seconds: dict[Algorithm, float] = {}
    tried: tuple[Algorithm, ...] = PAPER

    @property
    def task(self) -> TaskName:
        return "regression" if "rmse" in self.scores else "classification"

    @property
    def is_rehearsed(self) -> bool:
        return self.probe.keys() >= _REHEARSAL_NAMES

    @property
    def is_noise(self) -> bool:
        """Generated, with nothing to learn: it teaches rankers caution, and is judged apart."""
        return self.family.startswith("generated-noise")

    @classmethod
    def from_results(
        cls,
        name: str,
        family: str,
        features: Mapping[str, float | None],
        probe: Mapping[str, float | None],
        results: Iterable[CandidateResult],
        task: TaskName = "classification",
    ) -> Self:
        ordered = sorted(results, key=lambda result: result.algorithm)

        def means(what: Any) -> dict[Algorithm, float]:
            return {r.algorithm: mean for r in ordered if (mean := r.mean(what)) is not None}

        return cls(
            name=name,
            family=family,
            features=dict(sorted(features.items())),
            probe=dict(sorted(probe.items())),
            scores={metric: means(metric) for metric in MEASURED[task]},
            seconds={r.algorithm: mean for r in ordered if (mean := r.mean_seconds()) is not None},
            predict_seconds=means("predict_seconds"),
            tried=tuple(result.algorithm for result in ordered),
        )


class Snapshot(BaseModel, frozen=True):
    """Immutable, and identified by its content."""

    versions: Versions
    datasets: tuple[KnownDataset, ...]

    @classmethod
    def of(cls, datasets: Iterable[KnownDataset]) -> Self:
        """A snapshot of datasets that today's code measured."""
        ordered = sorted(datasets, key=lambda dataset: dataset.name)
        return cls(versions=Versions(), datasets=tuple(ordered))

    def with_datasets(self, datasets: Iterable[KnownDataset]) -> Self:
        """Of the same versions. `model_copy` would also copy the cached id."""
        return type(self)(versions=self.versions, datasets=tuple(datasets))

    @cached_property
    def id(self) -> str:
        return content_digest(self)[:16]


def content_digest(content: BaseModel) -> str:
    """Not of pydantic's JSON, whose spelling of numbers differs between its releases."""
    text = json.dumps(content.model_dump(), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(text.encode()).hexdigest()
