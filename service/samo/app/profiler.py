"""Measures uploads in warm worker processes, and remembers the results by content."""

import hashlib
import pickle
import threading
from collections.abc import Hashable
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

from cachetools import LRUCache

from samo.app import measuring
from samo.app.measuring import Measurements, Needs, Profile, Source, Staged
from samo.execution.pool import LocalPool, result_of
from samo.execution.scratch import scratch_folder
from samo.profiling.probe.names import Kind
from samo.settings import Settings
from samo.tables.options import ReadOptions
from samo.tables.outline import Preview
from samo.tasks.options import SplitOptions

_CACHE_BYTES = 32 * 2**20
_CHUNK_BYTES = 2**20


class Profiler:
    """A request is one task that reads, then a few that measure.

    They share one queue, so a lone request spreads over idle workers, and under load each worker
    simply stays busy.
    """

    def __init__(self, pool: LocalPool, settings: Settings) -> None:
        self._pool = pool
        self._limits = settings.limits
        self._seconds = settings.request_seconds
        self._cache = _Cache()

    def profile(
        self,
        upload: BinaryIO,
        name: str,
        options: ReadOptions,
        needs: Needs,
        key_id: str | None = None,
    ) -> Profile:
        """Keys share no results: a quick answer would tell one what another has uploaded."""
        with scratch_folder() as folder:
            source = Source(folder / "upload", name, options, self._limits)
            reading = (key_id, self._save(upload, source.path), name, options)

            @cache
            def stage() -> Staged:
                task = self._pool.submit(measuring.stage, source, folder, seconds=self._seconds)
                self._cache.put(reading, staged := result_of(task))
                return staged

            def measure(kinds: list[Kind]) -> Measurements:
                values = self._remembered(staged, kinds, key_id)
                if len(values) == len(kinds):
                    return values
                return self._measure(stage(), kinds, folder, key_id)

            staged: Staged = self._cache.get(reading) or stage()
            values = measuring.gather(needs, staged.report.task, measure)
            return Profile(staged.report, staged.warnings, values)

    def preview(self, upload: BinaryIO, name: str, options: ReadOptions) -> Preview:
        with scratch_folder() as folder:
            source = Source(folder / "upload", name, options, self._limits)
            self._save(upload, source.path)
            return result_of(self._pool.submit(source.preview, seconds=self._seconds))

    def check_folds(self, upload: BinaryIO, options: SplitOptions) -> None:
        with scratch_folder() as folder:
            self._save(upload, path := folder / "upload")
            check = partial(measuring.check_folds, path, options, self._limits)
            result_of(self._pool.submit(check, seconds=self._seconds))

    def _save(self, upload: BinaryIO, path: Path) -> bytes:
        upload.seek(0)
        digest = hashlib.sha256()
        with path.open("wb") as file:
            while chunk := upload.read(_CHUNK_BYTES):
                self._limits.enforce(bytes=file.tell() + len(chunk))
                digest.update(chunk)
                file.write(chunk)
        return digest.digest()

    def _remembered(self, staged: Staged, kinds: list[Kind], key_id: str | None) -> Measurements:
        found = {kind: self._cache.get((key_id, staged.table_digest, kind)) for kind in kinds}
        return {kind: numbers for kind, numbers in found.items() if numbers is not None}

    def _measure(
        self, staged: Staged, kinds: list[Kind], folder: Path, key_id: str | None
    ) -> Measurements:
        values = self._remembered(staged, kinds, key_id)
        missing: Measurements = {kind: {} for kind in kinds if kind not in values}
        submit = partial(self._pool.submit, measuring.measure_staged, seconds=self._seconds)
        parts = measuring.parts_of(staged.report.task, missing)
        tasks = [(kind, submit(kind, folder, team)) for kind, team in parts]
        try:
            for kind, task in tasks:
                missing[kind] |= result_of(task)
        finally:
            for _, task in tasks:
                task.cancel()
        for kind, numbers in missing.items():
            self._cache.put((key_id, staged.table_digest, kind), numbers)
        return values | missing


class _Cache:
    """Values are kept pickled, which bounds them in bytes and gives each reader its own copy."""

    def __init__(self) -> None:
        self._entries: LRUCache[Hashable, bytes] = LRUCache(_CACHE_BYTES, getsizeof=len)
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Any:
        with self._lock:
            packed = self._entries.get(key)
        return packed and pickle.loads(packed)

    def put(self, key: Hashable, value: object) -> None:
        if len(packed := pickle.dumps(value)) <= _CACHE_BYTES:
            with self._lock:
                self._entries[key] = packed
