"""The records of the meta-base, as both the database and an exported folder hold them."""

import gzip
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Self, get_args

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Algorithm
from samo.catalogue.paper import PAPER
from samo.evaluation.results import CANDIDATES_VERSION, CandidateResult, FoldScore
from samo.metabase.snapshot import KnownDataset, Snapshot, Values, Versions

Kind = Literal["features", "probe"]
KINDS: tuple[Kind, ...] = get_args(Kind)

CURRENT = Versions()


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

    @classmethod
    def entering(cls, result: CandidateResult) -> Self:
        folds = tuple(FoldScore.model_validate(_rounded(dict(fold))) for fold in result.folds)
        return cls(CANDIDATES_VERSION, result.model_copy(update={"folds": folds}))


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

    def values(self, kind: Kind, versions: Versions = CURRENT) -> Values | None:
        """None if they are missing or stale."""
        stored = self.measurements.get(kind)
        return stored.values if stored and stored.version == version_of(kind, versions) else None

    def results(self, versions: Versions = CURRENT) -> dict[Algorithm, CandidateResult]:
        """Those that are not stale, in the candidates' order."""
        return {
            algorithm: score.result
            for algorithm in PAPER
            if (score := self.scores.get(algorithm)) and score.version == versions.candidates
        }

    def has_stale_parts(self) -> bool:
        """Or missing ones."""
        return None in map(self.values, KINDS) or len(self.results()) < len(PAPER)

    def known(self, versions: Versions = CURRENT) -> KnownDataset | None:
        """None until all is measured and there are two scores to compare."""
        features, probe = (self.values(kind, versions) for kind in KINDS)
        results = self.results(versions).values()
        measured = sum(result.status == "measured" for result in results)
        if features is None or probe is None or len(results) < len(PAPER) or measured < 2:
            return None
        return KnownDataset.from_results(self.info.name, self.info.family, features, probe, results)


def snapshot_of(entries: Iterable[Entry], versions: Versions = CURRENT) -> Snapshot:
    by_name = sorted(entries, key=lambda entry: entry.info.name)
    known = (entry.known(versions) for entry in by_name)
    return Snapshot(versions=versions, datasets=tuple(filter(None, known)))


def pack_snapshot(snapshot: Snapshot) -> bytes:
    return gzip.compress(snapshot.model_dump_json().encode(), compresslevel=1, mtime=0)


def unpack_snapshot(packed: bytes) -> Snapshot:
    return Snapshot.model_validate_json(gzip.decompress(packed))
