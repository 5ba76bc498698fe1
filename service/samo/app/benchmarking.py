"""Benchmarks files into the meta-base. Each result is stored as it arrives, so a rerun resumes."""

import shutil
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from pydantic import BaseModel, Field

from samo.app import pipeline
from samo.app.dataset_files import DatasetFile, name_of
from samo.app.pipeline import Numbers, Source, Staged
from samo.app.service import Service
from samo.app.workers import background_pool
from samo.candidates.results import CandidateResult
from samo.errors import InputError, SamoError, TimeLimitError, WorkerError
from samo.execution.pool import result_of
from samo.execution.tasks import Progress, Task, run_tasks
from samo.names import ALGORITHMS, Algorithm
from samo.store import datasets
from samo.store.entries import KINDS, DatasetInfo, Entry, Kind, Measurement, Score
from samo.tables.options import ReadOptions

_STEPS = 1 + len(KINDS) + len(ALGORITHMS)


class BenchmarkOptions(BaseModel, frozen=True):
    reading: ReadOptions = ReadOptions()
    seconds: float = Field(default=600, gt=0, description="For one candidate on one dataset")
    replace: bool = Field(default=False, description="Let another table take a stored name")


class Outcome(BaseModel):
    name: str
    computed: list[Kind | Algorithm] = Field(default=[], description="The rest was up to date")
    unscored: dict[Algorithm, str] = Field(default={}, description="Why each has no score")
    error: str | None = None


def add_datasets(
    service: Service, files: Sequence[DatasetFile], options: BenchmarkOptions, progress: Progress
) -> list[Outcome]:
    """A file that fails has an `error` in its outcome, and the others go on."""
    backlog: deque[Task] = deque()
    with pipeline.scratch_folder() as scratch, background_pool(service.settings) as pool:
        benchmarks = [
            _Benchmark(service, file, options, Path(scratch, str(number)), backlog)
            for number, file in enumerate(files)
        ]
        first_of_name: dict[str, _Benchmark] = {}
        for benchmark in benchmarks:
            first = first_of_name.setdefault(benchmark.file.name, benchmark)
            if first is benchmark:
                benchmark.queue()
            else:
                benchmark.give_up(
                    f"{str(first.file.path)!r} has the same name. Rename one of the two."
                )

        def tick() -> None:
            progress(1 - sum(each.steps_left for each in benchmarks) / (_STEPS * len(benchmarks)))

        run_tasks(pool, backlog, tick)
    return [benchmark.outcome for benchmark in benchmarks]


class _Benchmark:
    """One file's way through the backlog: a task that reads it, then one for each stale part."""

    def __init__(
        self,
        service: Service,
        file: DatasetFile,
        options: BenchmarkOptions,
        folder: Path,
        backlog: deque[Task],
    ) -> None:
        self.file = file
        self.outcome = Outcome(name=file.name)
        self.steps_left = _STEPS
        self._service = service
        self._options = options
        self._folder = folder
        self._backlog = backlog

    def queue(self) -> None:
        path, limits = self.file.path, self._service.settings.limits
        source = Source(path, name_of(path), self._options.reading, limits)
        self._folder.mkdir()
        work = partial(pipeline.stage_for_benchmark, source, self._folder)
        self._backlog.append(Task(work, self._staged, self._service.settings.request_seconds))

    def give_up(self, reason: str) -> None:
        self.outcome.error = reason
        self.steps_left = 0

    def _staged(self, future: Future[tuple[Staged, str, str]]) -> None:
        try:
            entry = self._enter(*result_of(future))
        except Exception as error:
            self.outcome.error = _in_words(error)
            tasks = []
        else:
            tasks = self._stale_parts(entry)
        # At the front, so that few datasets are ever staged at once.
        self._backlog.extendleft(tasks)
        self.steps_left = len(tasks) + 1
        self._step_done()

    def _enter(self, staged: Staged, sample_digest: str, file_digest: str) -> Entry:
        name = self.file.name
        with self._service.database.writing() as connection:
            stored = datasets.load(connection, [name]).get(name)
            before = stored.info if stored else None
            is_other = before and (
                before.file_digest != file_digest and before.table_digest != staged.table_digest
            )
            if is_other and not self._options.replace:
                raise InputError(
                    "The meta-base has another table of this name. Rename the file, or pass "
                    "--replace."
                )
            info = DatasetInfo(
                name=name,
                family=self.file.family or (before.family if before else name),
                origin=self.file.origin or (before.origin if before else ""),
                rows=staged.report.rows,
                columns=sum(column.used for column in staged.report.columns),
                classes=staged.report.classes,
                file_digest=file_digest,
                sample_digest=sample_digest,
                table_digest=staged.table_digest,
            )
            datasets.save(connection, [Entry(info)])
            return datasets.load(connection, [name])[name]

    def _stale_parts(self, entry: Entry) -> list[Task]:
        for result in entry.results().values():
            self._note(result)
        measuring = [
            Task(
                partial(pipeline.measure_staged, kind, self._folder),
                partial(self._measured, entry.info, kind),
                self._service.settings.request_seconds,
            )
            for kind in KINDS
            if entry.values(kind) is None
        ]
        scoring = [
            Task(
                partial(pipeline.score_staged, algorithm, self._folder),
                partial(self._scored, entry.info, algorithm),
                self._options.seconds,
            )
            for algorithm in ALGORITHMS
            if algorithm not in entry.results()
        ]
        return measuring + scoring

    def _measured(self, info: DatasetInfo, kind: Kind, future: Future[Numbers]) -> None:
        try:
            measurement = Measurement.entering(kind, result_of(future))
        except Exception as error:
            self.outcome.error = f"Its {kind} could not be measured. {_in_words(error)}"
        else:
            self._store(kind, Entry(info, measurements={kind: measurement}))
        self._step_done()

    def _scored(
        self, info: DatasetInfo, algorithm: Algorithm, future: Future[CandidateResult]
    ) -> None:
        try:
            result = result_of(future)
        except TimeLimitError:
            reason = f"Stopped after {self._options.seconds:g} seconds."
            result = CandidateResult(algorithm=algorithm, status="timed_out", reason=reason)
        except WorkerError:
            reason = "Its worker process died."
            result = CandidateResult(algorithm=algorithm, status="failed", reason=reason)
        self._note(result)
        self._store(algorithm, Entry(info, scores={algorithm: Score.entering(result)}))
        self._step_done()

    def _note(self, result: CandidateResult) -> None:
        if result.status != "measured":
            self.outcome.unscored[result.algorithm] = result.reason or result.status

    def _store(self, part: Kind | Algorithm, entry: Entry) -> None:
        with self._service.database.writing() as connection:
            datasets.save(connection, [entry])
        self.outcome.computed.append(part)

    def _step_done(self) -> None:
        self.steps_left -= 1
        if not self.steps_left:
            shutil.rmtree(self._folder)


def _in_words(error: Exception) -> str:
    return str(error) if isinstance(error, SamoError) else f"{type(error).__name__}: {error}"
