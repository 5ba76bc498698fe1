"""Runs a study's parts in parallel, and keeps each result so that the study can be resumed."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from samo.execution.backlog import Progress, Step, run_backlog
from samo.execution.pool import Pool, result_of

Spec = TypeVar("Spec", bound=BaseModel)
Result = TypeVar("Result", bound=BaseModel)


@dataclass(frozen=True)
class Runs:
    """Results are JSON files in `folder`. `data_id` tells apart those of different data."""

    folder: Path
    data_id: str
    pool: Pool
    progress: Progress = lambda _: None

    def results(
        self, work: Callable[[Spec], Result], specs: Iterable[Spec], kind: type[Result]
    ) -> dict[Spec, Result]:
        """`work(spec)` for each of the frozen specs; only those without a kept result are run."""
        self.folder.mkdir(parents=True, exist_ok=True)
        paths = {spec: self._path(spec, kind) for spec in specs}
        done: dict[Spec, Result] = {}
        for spec, path in paths.items():
            with suppress(FileNotFoundError, ValidationError):  # not run, or cut short by a crash
                done[spec] = kind.model_validate_json(path.read_bytes())

        def keep(spec: Spec, future: Future[Result]) -> None:
            done[spec] = result_of(future)
            paths[spec].write_text(done[spec].model_dump_json(), "utf-8")

        waiting = (spec for spec in paths if spec not in done)
        backlog = deque(Step(partial(work, spec), partial(keep, spec)) for spec in waiting)
        run_backlog(self.pool, backlog, lambda: self.progress(len(done) / len(paths)))
        return {spec: done[spec] for spec in paths}

    def stage(self, start: float, end: float) -> "Runs":
        """The same, with progress running from `start` to `end` of the whole."""
        return replace(self, progress=lambda done: self.progress(start + done * (end - start)))

    def _path(self, spec: BaseModel, kind: type[BaseModel]) -> Path:
        identity = f"{version('samo')} {self.data_id} {spec.model_dump_json()}"
        digest = hashlib.sha256(identity.encode()).hexdigest()[:16]
        return self.folder / f"{kind.__name__.lower()}-{digest}.json"
