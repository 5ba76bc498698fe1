"""From a table to its measurements, for requests, the meta-base and Python alike.

The numerical modules are imported where they are used: a process that only hands these
functions to its workers, such as the server, never loads them.
"""

import hashlib
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from samo.catalogue.candidate import Algorithm, Candidate
from samo.evaluation.results import CandidateResult
from samo.execution.scratch import get, put, scratch_folder
from samo.notices import Notice
from samo.profiling.probe.names import ROSTERS, Kind, scouts_of
from samo.tables.options import Limits, ReadOptions, TaskName
from samo.tables.outline import Preview
from samo.tables.report import TableReport
from samo.tasks.options import SplitOptions

if TYPE_CHECKING:
    from samo.profiling.canonical import CanonicalTable
    from samo.tables.dataset import Dataset
    from samo.tables.reading import Table

Numbers = dict[str, float]
"""Named values; NaN where undefined."""

Measurements = dict[Kind, Numbers]
Needs = Callable[[TaskName, Measurements], tuple[Kind, ...]]
"""The kinds of measurement that an answer needs, which may depend on those already made."""

SAMPLE = "sample.npz"


@dataclass(frozen=True)
class Source:
    """A file, the name that its owner knows it by, and how to read it."""

    path: Path
    name: str
    options: ReadOptions
    limits: Limits

    def read(self) -> "Table":
        from samo.tables.reading import read_table

        return read_table(self.path, self.options, self.limits, name=self.name)

    def preview(self) -> Preview:
        from samo.tables.preview import preview

        return preview(self.path, self.options, self.limits)

    def digest(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:32]


@dataclass(frozen=True)
class Profile:
    """All that an answer needs of a table. It holds none of the rows."""

    report: TableReport
    warnings: tuple[Notice, ...]
    values: Measurements


@dataclass(frozen=True)
class Staged:
    """What the parent learns of a table that a worker has read into a scratch folder."""

    report: TableReport
    warnings: tuple[Notice, ...]
    table_digest: str


def features_alone(*_: object) -> tuple[Kind, ...]:
    return ("features",)


def gather(
    needs: Needs, task: TaskName, measure: Callable[[list[Kind]], Measurements]
) -> Measurements:
    values: Measurements = {}
    while missing := [kind for kind in needs(task, values) if kind not in values]:
        values |= measure(missing)
    return values


def parts_of(task: TaskName, kinds: Collection[Kind]) -> list[tuple[Kind, Sequence[Algorithm]]]:
    """What can run side by side, the slowest first so that the workers finish together."""
    teams = ROSTERS[task].teams.items()
    parts: list[tuple[Kind, Sequence[Algorithm]]] = [(k, team) for k, own in teams for team in own]
    parts.insert(2, ("features", ()))
    return [part for part in parts if part[0] in kinds]


def profile_here(table: "Table", needs: Needs, threads: int | None = 1) -> Profile:
    """The whole pipeline in this process, for callers with one table and no warm workers."""
    from samo.execution.threads import side_by_side

    (_, canonical), task = _reduce(table.dataset), table.report.task

    def measure(kinds: list[Kind]) -> Measurements:
        parts = parts_of(task, kinds)
        if threads == 1 or len(parts) == 1:
            return {kind: _measure(kind, canonical, threads=threads) for kind in kinds}
        tasks = [partial(_measure, kind, canonical, scouts) for kind, scouts in parts]
        values: Measurements = {kind: {} for kind in kinds}
        for (kind, _), found in zip(parts, side_by_side(tasks, threads), strict=True):
            values[kind] |= found
        return values

    return Profile(table.report, table.warnings, gather(needs, task, measure))


def stage(source: Source, folder: Path) -> Staged:
    """Leaves the canonical sample in `folder`, so that no row passes through the parent."""
    return _stage(source, folder)[1]


def stage_for_benchmark(source: Source, folder: Path) -> tuple[Staged, str, str]:
    """Also leaves the sample as the candidates see it, and returns its digest and the file's."""
    from samo.metabase.samples import write_sample

    sample, staged = _stage(source, folder)
    write_sample(sample, folder / SAMPLE)
    return staged, sample.digest(), source.digest()


def stage_kept_sample(folder: Path) -> str:
    """Stages the sample that is already in `folder`, and returns its canonical digest."""
    from samo.metabase.samples import read_sample

    _, canonical = _reduce(read_sample(folder / SAMPLE))
    put(folder / "table", canonical)
    return canonical.digest()


def measure_staged(kind: Kind, folder: Path, scouts: Sequence[Algorithm] = ()) -> Numbers:
    """The probe's values come in parts when `scouts` are only some of them."""
    return _measure(kind, get(folder / "table"), scouts)


def score_staged(candidate: Candidate, folder: Path, keep: Path | None) -> CandidateResult:
    from samo.evaluation.validation import cross_validate
    from samo.metabase.samples import read_sample

    return cross_validate(read_sample(folder / SAMPLE), candidate, keep and keep / candidate.name)


def check_folds(path: Path, options: SplitOptions, limits: Limits) -> None:
    """Refuses a group or time column that cannot make folds, before anything is stored."""
    from samo.tasks.folds import read_split

    read_split(path, options, limits)


def warm_up() -> None:
    """A tiny request of each task, which pays for every import and first call up front."""
    rows = (f"{i % 2 * 3 + i % 7 / 10},{7 * i % 11},{'abc'[i % 3]},{i % 2}" for i in range(60))
    with scratch_folder() as scratch:
        path = Path(scratch, "warm-up.csv")
        path.write_text("\n".join(("a,b,c,target", *rows)))
        for options in (ReadOptions(), ReadOptions(target="a")):
            profile_here(Source(path, path.name, options, Limits()).read(), _everything)


def _everything(task: TaskName, _: Measurements) -> tuple[Kind, ...]:
    return ("features", *ROSTERS[task].teams)


def _reduce(dataset: "Dataset") -> tuple["Dataset", "CanonicalTable"]:
    from samo.profiling.canonical import canonical, reference_sample

    sample = reference_sample(dataset)
    return sample, canonical(sample)


def _measure(
    kind: Kind, table: "CanonicalTable", scouts: Sequence[Algorithm] = (), threads: int | None = 1
) -> Numbers:
    if kind == "features":
        from samo.profiling.metafeatures.extraction import extract

        return extract(table, threads=threads)
    scouts = scouts or scouts_of(table.task, kind)
    if (table.task, kind) == ("classification", "probe"):
        from samo.profiling.probe.running import run_probe

        return run_probe(table, scouts)
    from samo.profiling.probe.rehearsal import rehearse

    return rehearse(table, scouts)


def _stage(source: Source, folder: Path) -> tuple["Dataset", Staged]:
    table = source.read()
    sample, canonical = _reduce(table.dataset)
    put(folder / "table", canonical)
    return sample, Staged(table.report, table.warnings, canonical.digest())
