"""The records of the meta-base, as both the database and an exported folder hold them."""

import gzip
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Self, get_args

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUES
from samo.evaluation.results import CandidateResult, FoldScore
from samo.metabase.snapshot import KnownDataset, Snapshot, Values, Versions
from samo.profiling.metafeatures.names import NAMES, SHAPE_NAMES
from samo.profiling.probe.names import ROSTERS, Kind, names_of
from samo.tables.options import TaskName

KINDS: tuple[Kind, ...] = get_args(Kind)

CURRENT = Versions()

_NAMES = {
    task: {"features": {*NAMES, *SHAPE_NAMES * (task == "regression")}}
    | {kind: set(names_of(task, kind)) for kind in roster.teams}
    for task, roster in ROSTERS.items()
}


def version_of(kind: Kind, versions: Versions = CURRENT) -> str:
    return versions.extractor if kind == "features" else versions.probe


class DatasetInfo(BaseModel, frozen=True):
    name: str = Field(min_length=1)
    family: str = Field(description="Datasets of one family share their underlying data")
    origin: str
    rows: int
    columns: int
    classes: int = Field(description="0 for regression")
    file_digest: str = Field(description="Of the file's bytes")
    sample_digest: str = Field(description="Of the rows that the scores were measured on")
    table_digest: str = Field(description="Of those rows in canonical form: features and probe")
    task: TaskName = "classification"


@dataclass(frozen=True)
class Measurement:
    """The meta-features, the probe or the rehearsal of one dataset."""

    version: str
    values: Values

    @classmethod
    def entering(cls, kind: Kind, values: Mapping[str, float | None]) -> Self:
        return cls(version_of(kind), _rounded(values))


@dataclass(frozen=True)
class Score:
    """One candidate's cross-validation on one dataset."""

    version: str
    result: CandidateResult

    def is_current(self, task: TaskName) -> bool:
        """Nothing outdates the score of a candidate that is not installed here."""
        candidate = CATALOGUES[task].get(self.result.algorithm)
        return candidate is None or candidate.fingerprint == self.version

    @classmethod
    def entering(cls, result: CandidateResult, task: TaskName = "classification") -> Self:
        folds = tuple(FoldScore.model_validate(_rounded(dict(fold))) for fold in result.folds)
        version = CATALOGUES[task][result.algorithm].fingerprint
        return cls(version, result.model_copy(update={"folds": folds}))

    def timed_as(self, earlier: "Score | None") -> "Score":
        """With the times of an earlier run of the same fits, which compare with their peers'."""
        folds, before = self.result.folds, earlier.result.folds if earlier else ()
        if not earlier or earlier.version != self.version or len(before) != len(folds):
            return self
        times = (fold.model_dump(include={"fit_seconds", "predict_seconds"}) for fold in before)
        folds = tuple(fold.model_copy(update=own) for fold, own in zip(folds, times, strict=True))
        return Score(self.version, self.result.model_copy(update={"folds": folds}))


def _rounded(values: Mapping[str, float | None]) -> Values:
    """Six significant digits, once and for all: from here on every copy of a number is exact."""
    return {
        name: float(f"{value:.6g}") if value is not None and math.isfinite(value) else None
        for name, value in values.items()
    }


@dataclass(frozen=True)
class Entry:
    """A dataset with whatever has been measured on the rows that its digests name."""

    info: DatasetInfo
    measurements: dict[Kind, Measurement] = field(default_factory=dict)
    scores: dict[Algorithm, Score] = field(default_factory=dict)

    def values(self, kind: Kind) -> Values | None:
        """None if they are missing or stale."""
        stored = self.measurements.get(kind)
        return stored.values if stored and stored.version == version_of(kind) else None

    def current(self) -> "Entry":
        """Without its stale parts."""
        return Entry(
            self.info,
            {kind: each for kind, each in self.measurements.items() if self.values(kind)},
            {n: score for n, score in self.scores.items() if score.is_current(self.info.task)},
        )

    def results(self) -> dict[Algorithm, CandidateResult]:
        return {name: score.result for name, score in self.current().scores.items()}

    def due_kinds(self) -> list[Kind]:
        """The measurements that are missing, stale or short of today's values."""
        names = _NAMES[self.info.task]
        return [k for k in KINDS if not (self.values(k) or {}).keys() >= names.get(k, set())]

    def due_candidates(self) -> list[Algorithm]:
        final = {name for name, result in self.results().items() if result.is_final}
        return [name for name in CATALOGUES[self.info.task] if name not in final]

    def known(self) -> KnownDataset | None:
        """None until it is profiled, the nine are tried, and there are two scores to compare."""
        results = [score.result for score in self.scores.values()]
        measured = sum(result.status == "measured" for result in results)
        info, untried = self.info, CATALOGUES[self.info.task].keys() - self.scores.keys()
        values = {kind: each.values for kind, each in self.measurements.items()}
        if not values.keys() >= {"features", "probe"} or untried & set(PAPER) or measured < 2:
            return None
        features, probe = values["features"], values["probe"] | values.get("rehearsal", {})
        return KnownDataset.from_results(
            info.name, info.family, features, probe, results, info.task
        )


def snapshot_of(
    entries: Iterable[Entry], versions: Versions | None = None, task: TaskName = "classification"
) -> Snapshot:
    """Of their current parts; or of all, if they are said to have these `versions`."""
    by_name = sorted((e for e in entries if e.info.task == task), key=lambda entry: entry.info.name)
    known = ((entry if versions else entry.current()).known() for entry in by_name)
    return Snapshot(versions=versions or CURRENT, datasets=tuple(filter(None, known)))


def pack_snapshot(snapshot: Snapshot) -> bytes:
    return gzip.compress(snapshot.model_dump_json().encode(), compresslevel=1, mtime=0)


def unpack_snapshot(packed: bytes) -> Snapshot:
    return Snapshot.model_validate_json(gzip.decompress(packed))
