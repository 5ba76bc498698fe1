"""The records of the meta-base, as both the database and an exported folder hold them."""

import gzip
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.evaluation.results import CandidateResult, FoldScore
from samo.metabase.snapshot import KnownDataset, Snapshot, Values, Versions
from samo.profiling.metafeatures.names import NAMES
from samo.profiling.probe.names import PROBE_NAMES

Kind = Literal["features", "probe"]
KINDS: tuple[Kind, ...] = get_args(Kind)

CURRENT = Versions()

_NAMES = {"features": set(NAMES), "probe": set(PROBE_NAMES)}


def version_of(kind: Kind, versions: Versions = CURRENT) -> str:
    return versions.extractor if kind == "features" else versions.probe


class DatasetInfo(BaseModel, frozen=True):
    name: str = Field(min_length=1)
    family: str = Field(description="Datasets of one family share their underlying data")
    origin: str
    rows: int
    columns: int
    classes: int
    file_digest: str = Field(description="Of the file's bytes")
    sample_digest: str = Field(description="Of the rows that the scores were measured on")
    table_digest: str = Field(description="Of those rows in canonical form: features and probe")


@dataclass(frozen=True)
class Measurement:
    """The meta-features or the probe of one dataset."""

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

    @property
    def is_current(self) -> bool:
        """Nothing outdates the score of a candidate that is not installed here."""
        candidate = CATALOGUE.get(self.result.algorithm)
        return candidate is None or candidate.fingerprint == self.version

    @classmethod
    def entering(cls, result: CandidateResult) -> Self:
        folds = tuple(FoldScore.model_validate(_rounded(dict(fold))) for fold in result.folds)
        return cls(
            CATALOGUE[result.algorithm].fingerprint, result.model_copy(update={"folds": folds})
        )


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
            {name: score for name, score in self.scores.items() if score.is_current},
        )

    def results(self) -> dict[Algorithm, CandidateResult]:
        return {name: score.result for name, score in self.scores.items() if score.is_current}

    def due_kinds(self) -> list[Kind]:
        """The measurements that are missing, stale or short of today's values."""
        return [kind for kind in KINDS if not (self.values(kind) or {}).keys() >= _NAMES[kind]]

    def due_candidates(self) -> list[Algorithm]:
        final = {name for name, result in self.results().items() if result.is_final}
        return [name for name in CATALOGUE if name not in final]

    def known(self) -> KnownDataset | None:
        """None until it is profiled, the nine are tried, and there are two scores to compare."""
        results = [score.result for score in self.scores.values()]
        measured = sum(result.status == "measured" for result in results)
        if len(self.measurements) < len(KINDS) or set(PAPER) - set(self.scores) or measured < 2:
            return None
        features, probe = (self.measurements[kind].values for kind in KINDS)
        return KnownDataset.from_results(self.info.name, self.info.family, features, probe, results)


def snapshot_of(entries: Iterable[Entry], versions: Versions | None = None) -> Snapshot:
    """Of their current parts; or of all, if they are said to have these `versions`."""
    by_name = sorted(entries, key=lambda entry: entry.info.name)
    known = ((entry if versions else entry.current()).known() for entry in by_name)
    return Snapshot(versions=versions or CURRENT, datasets=tuple(filter(None, known)))


def pack_snapshot(snapshot: Snapshot) -> bytes:
    return gzip.compress(snapshot.model_dump_json().encode(), compresslevel=1, mtime=0)


def unpack_snapshot(packed: bytes) -> Snapshot:
    return Snapshot.model_validate_json(gzip.decompress(packed))
