"""Benchmarks files into the meta-base. Each result is stored as it arrives, so a rerun resumes."""

import shutil
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from samo.app import measuring
from samo.app.dataset_files import DatasetFile, name_of
from samo.app.measuring import Numbers, Source, Staged
from samo.app.service import Service
from samo.app.workers import background_pool
from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import CATALOGUE, CATALOGUES, Algorithms, expanded
from samo.errors import InputError, SamoError, TimeLimitError, UnavailableError, WorkerError
from samo.evaluation.results import DIED, CandidateResult
from samo.execution.backlog import Progress, Step, run_backlog
from samo.execution.pool import result_of
from samo.execution.scratch import scratch_folder
from samo.metabase.entries import KINDS, DatasetInfo, Entry, Measurement, Score
from samo.profiling.probe.names import Kind
from samo.store import datasets, files
from samo.store.database import take_turns
from samo.store.schema import samples
from samo.tables.options import ReadOptions

_STEPS = 1 + len(KINDS) + len(CATALOGUE)


class BenchmarkSettings(BaseModel, frozen=True):
    seconds: float = Field(
        default=600,
        gt=0,
        allow_inf_nan=False,
        description="For one candidate on one dataset",
    )
    replace: bool = Field(default=False, description="Let another table take a stored name")


class BenchmarkOptions(BenchmarkSettings, frozen=True):
    reading: ReadOptions = ReadOptions()
    candidates: Algorithms | None = None
    keep_predictions: Path | None = None
    """A folder for the out-of-fold probabilities, by sample digest and candidate."""


class Outcome(BaseModel):
    name: str
    computed: list[Kind | Algorithm] = Field(default=[], description="The rest was up to date")
    unscored: dict[Algorithm, str] = Field(default={}, description="Why each has no score")
    error: str | None = None


class BenchmarkRequest(BenchmarkOptions, frozen=True):
    """All that a job needs beside the uploaded file."""

    name: str
    family: str | None = None
    origin: str | None = None


def add_datasets(
    service: Service, tables: Sequence[DatasetFile], options: BenchmarkOptions, progress: Progress
) -> list[Outcome]:
    """A file that fails has an `error` in its outcome, and the others go on."""
    backlog: deque[Step] = deque()
    with scratch_folder() as scratch:
        benchmarks = [
            _Benchmark(service, file.name, options, scratch / str(number), backlog)
            for number, file in enumerate(tables)
        ]
        first_of_name: dict[str, DatasetFile] = {}
        for file, benchmark in zip(tables, benchmarks, strict=True):
            if (first := first_of_name.setdefault(file.name, file)) is file:
                benchmark.start_from_file(file)
            else:
                benchmark.give_up(f"{str(first.path)!r} has the same name. Rename one of the two.")
        return _finish(service, benchmarks, backlog, progress)


def refresh_datasets(
    service: Service, options: BenchmarkOptions, progress: Progress
) -> list[Outcome]:
    """Measures what is missing or stale from the kept samples, so it needs no files."""
    with service.database.reading() as connection:
        entries = datasets.load(connection, files.owners(connection, samples))
    backlog: deque[Step] = deque()
    benchmarks = []
    with scratch_folder() as scratch:
        for number, (name, entry) in enumerate(entries.items()):
            if entry.due_kinds() or entry.due_candidates():
                benchmarks.append(
                    _Benchmark(service, name, options, scratch / str(number), backlog)
                )
                benchmarks[-1].start_from_sample(entry.info)
        return _finish(service, benchmarks, backlog, progress)


def _finish(
    service: Service, benchmarks: Sequence["_Benchmark"], backlog: deque[Step], progress: Progress
) -> list[Outcome]:
    def tick() -> None:
        progress(1 - sum(each.steps_left for each in benchmarks) / (_STEPS * len(benchmarks)))

    with background_pool(service.settings) as pool:
        run_backlog(pool, backlog, tick)
    return [benchmark.outcome for benchmark in benchmarks]


class _Benchmark:
    """One dataset in the backlog: a task that stages it, then one for each stale part."""

    def __init__(
        self,
        service: Service,
        name: str,
        options: BenchmarkOptions,
        folder: Path,
        backlog: deque[Step],
    ) -> None:
        self.outcome = Outcome(name=name)
        self.steps_left = _STEPS
        self._service = service
        self._options = options
        self._folder = folder
        self._backlog = backlog
        folder.mkdir()

    def start_from_file(self, file: DatasetFile) -> None:
        limits = self._service.settings.limits
        reading = self._options.reading.model_copy(update={"positive": None})  # scores are macro
        source = Source(file.path, name_of(file.path), reading, limits)
        work = partial(measuring.stage_for_benchmark, source, self._folder)
        self._start(work, lambda staged: self._enter(file, *staged))

    def start_from_sample(self, info: DatasetInfo) -> None:
        with self._service.database.reading() as connection:
            files.fetch(connection, samples, info.name, self._folder / measuring.SAMPLE)

        def enter(table_digest: str) -> Entry:
            with self._service.database.writing() as connection:
                return _saved(connection, info.model_copy(update={"table_digest": table_digest}))

        self._start(partial(measuring.stage_kept_sample, self._folder), enter)

    def give_up(self, reason: str) -> None:
        self.outcome.error = reason
        self.steps_left = 0

    def _start(self, stage: Callable[[], Any], enter: Callable[[Any], Entry]) -> None:
        seconds = self._service.settings.request_seconds
        self._backlog.append(Step(stage, partial(self._staged, enter), seconds))

    def _staged(self, enter: Callable[[Any], Entry], future: Future[Any]) -> None:
        try:
            entry = enter(result_of(future))
        except UnavailableError:
            raise
        except Exception as error:
            self.outcome.error = _in_words(error)
            tasks = []
        else:
            tasks = self._stale_parts(entry)
        # At the front, so that few datasets are ever staged at once.
        self._backlog.extendleft(tasks)
        self.steps_left = len(tasks) + 1
        self._step_done()

    def _enter(
        self, file: DatasetFile, staged: Staged, sample_digest: str, file_digest: str
    ) -> Entry:
        name = file.name
        with self._service.database.writing() as connection:
            take_turns(connection, "meta-base")
            stored = datasets.load(connection, [name]).get(name)
            before = stored.info if stored else None
            if not before or (
                before.file_digest != file_digest and before.table_digest != staged.table_digest
            ):
                if twin := datasets.name_of_table(connection, staged.table_digest):
                    raise InputError(
                        f"The meta-base already has this table, as {twin!r}. To rename it, "
                        "remove that one first."
                    )
                if before and not self._options.replace:
                    raise InputError(
                        "The meta-base has another table of this name. Choose another name, or "
                        "pass --replace (over HTTP, replace=true)."
                    )
            info = DatasetInfo(
                name=name,
                family=file.family or (before.family if before else name),
                origin=file.origin or (before.origin if before else ""),
                rows=staged.report.rows,
                columns=sum(column.used for column in staged.report.columns),
                classes=staged.report.classes,
                file_digest=file_digest,
                sample_digest=sample_digest,
                table_digest=staged.table_digest,
                task=staged.report.task,
            )
            entry = _saved(connection, info)
            with (self._folder / measuring.SAMPLE).open("rb") as sample:
                files.put(connection, samples, name, sample)
            return entry

    def _stale_parts(self, entry: Entry) -> list[Step]:
        task, root = entry.info.task, self._options.keep_predictions
        wanted = expanded(self._options.candidates or "all", task)
        due = [name for name in entry.due_candidates() if name in wanted]
        keep = root and root / entry.info.sample_digest
        for result in entry.results().values():
            if result.algorithm not in due:
                self._note(result)
        profiling = [
            Step(
                partial(measuring.measure_staged, kind, self._folder),
                partial(self._measured, entry.info, kind),
                self._service.settings.request_seconds,
            )
            for kind in entry.due_kinds()
        ]
        scoring = [
            Step(
                partial(measuring.score_staged, CATALOGUES[task][algorithm], self._folder, keep),
                partial(self._scored, entry, algorithm),
                self._options.seconds,
            )
            for algorithm in due
        ]
        return profiling + scoring

    def _measured(self, info: DatasetInfo, kind: Kind, future: Future[Numbers]) -> None:
        try:
            measurement = Measurement.entering(kind, result_of(future))
        except Exception as error:
            self.outcome.error = f"Its {kind} could not be measured. {_in_words(error)}"
        else:
            self._store(kind, Entry(info, measurements={kind: measurement}))
        self._step_done()

    def _scored(self, entry: Entry, algorithm: Algorithm, future: Future[CandidateResult]) -> None:
        """A failure to add the newer metrics leaves the scores that there are."""
        info, scored_before = entry.info, [n for n, r in entry.results().items() if r.folds]
        try:
            result = result_of(future)
        except TimeLimitError:
            reason = f"Stopped after {self._options.seconds:g} seconds."
            result = CandidateResult(algorithm=algorithm, status="timed_out", reason=reason)
        except WorkerError:
            result = CandidateResult(algorithm=algorithm, status="failed", reason=DIED)
        self._note(result)
        if result.status == "measured" or algorithm not in scored_before:
            score = Score.entering(result, info.task).timed_as(entry.scores.get(algorithm))
            self._store(algorithm, Entry(info, scores={algorithm: score}))
        self._step_done()

    def _note(self, result: CandidateResult) -> None:
        if result.status != "measured":
            self.outcome.unscored[result.algorithm] = result.reason or result.status

    def _store(self, part: Kind | Algorithm, entry: Entry) -> None:
        name = entry.info.name
        with self._service.database.writing() as connection:
            take_turns(connection, "meta-base")
            stored = datasets.load(connection, [name]).get(name)
            if stored is None or stored.info != entry.info:  # saving would bring it back
                self.outcome.error = "It was removed or replaced while it was being measured."
                return
            datasets.save(connection, [entry])
        self.outcome.computed.append(part)

    def _step_done(self) -> None:
        self.steps_left -= 1
        if not self.steps_left:
            shutil.rmtree(self._folder)


def _saved(connection: Connection, info: DatasetInfo) -> Entry:
    datasets.save(connection, [Entry(info)])
    return datasets.load(connection, [info.name])[info.name]


def _in_words(error: Exception) -> str:
    return str(error) if isinstance(error, SamoError) else f"{type(error).__name__}: {error}"
