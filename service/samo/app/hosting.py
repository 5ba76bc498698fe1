"""Serves stored models. A few rows are answered here and now, and anything more by a worker."""

import shutil
import threading
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from cachetools import LRUCache, cached

from samo.app.replies import Errand, Format, Rows, reply_to
from samo.app.service import Service
from samo.errors import DatabaseError
from samo.execution.pool import Pool, result_of
from samo.execution.scratch import scratch_folder
from samo.store import files, predictors
from samo.store.paging import Page, PageQuery
from samo.store.schema import predictor_files
from samo.store.summaries import StoredPredictor
from samo.tables.options import ReadOptions

if TYPE_CHECKING:
    from samo.predictors.predictor import Predictor

_FEW_ROWS = 100
_SWEEP_SECONDS = 30


class _Loaded(NamedTuple):
    predictor: "Predictor | None"
    """None if it would not fit into the cache."""
    size: int


class Host:
    """Each call first asks the database, so a model that one replica deletes answers on none."""

    def __init__(self, service: Service, pool: Pool) -> None:
        self._database = service.database
        self._settings = service.settings
        self._pool = pool
        self._cache: LRUCache[str, _Loaded] = LRUCache(
            service.settings.predictor_cache, getsizeof=lambda loaded: loaded.size
        )
        # With a condition, those who ask for a model that is being loaded wait for that load.
        self._turn = threading.Condition()
        self._loaded = cached(self._cache, key=str, condition=self._turn)(self._load)
        self._closed = threading.Event()
        self._sweeper = threading.Thread(target=self._keep_sweeping, name="sweeper", daemon=True)

    def start(self) -> None:
        self._sweeper.start()

    def close(self) -> None:
        self._closed.set()
        self._sweeper.join()

    def page(self, query: PageQuery, key_id: str | None) -> Page[StoredPredictor]:
        with self._database.reading() as connection:
            return predictors.page(connection, query, key_id)

    def find(self, predictor_id: str, key_id: str | None) -> StoredPredictor:
        with self._database.reading() as connection:
            return predictors.find(connection, predictor_id, key_id)

    def delete(self, predictor_id: str, key_id: str | None) -> None:
        with self._database.writing() as connection:
            predictors.delete(connection, predictor_id, key_id)
        self.sweep()

    def require_trained(self, predictor_id: str, key_id: str | None) -> None:
        with self._database.reading() as connection:
            predictors.require_trained(connection, predictor_id, key_id)

    def fetch(self, predictor_id: str, key_id: str | None, folder: Path) -> Path:
        with self._database.reading() as connection:
            predictors.require_trained(connection, predictor_id, key_id)
            files.fetch(connection, predictor_files, predictor_id, path := folder / "model.samo")
        return path

    def predict_here(
        self, predictor_id: str, key_id: str | None, body: bytes, form: Format
    ) -> bytes | None:
        """None if the rows are too many or the model too large, and so are for a worker."""
        self.require_trained(predictor_id, key_id)
        rows = Rows.parse(body)
        if len(rows.rows) <= _FEW_ROWS and (predictor := self._loaded(predictor_id).predictor):
            return reply_to(rows, predictor, self._settings.limits, form)
        return None

    def predict_in_worker(
        self,
        predictor_id: str,
        key_id: str | None,
        upload: BinaryIO,
        options: ReadOptions | None,
        form: Format,
        folder: Path,
    ) -> Path:
        """The reply is whole before any of it is sent, so a fault in the last row gets a status."""
        model, settings = self.fetch(predictor_id, key_id, folder), self._settings
        upload.seek(0)
        with (folder / "upload").open("wb") as copy:
            shutil.copyfileobj(upload, copy)
            settings.limits.enforce(bytes=copy.tell())
        errand = Errand(model, folder / "upload", options, settings.limits, form)
        result_of(
            self._pool.submit(errand.write, folder / "reply", seconds=settings.request_seconds)
        )
        return folder / "reply"

    def sweep(self) -> None:
        """Drops from memory the models that were deleted, here or on another replica."""
        with self._turn:
            held = list(self._cache)
        if not held:
            return
        with suppress(DatabaseError), self._database.reading() as connection:
            deleted = set(held) - predictors.existing(connection, held)
            with self._turn:
                for predictor_id in deleted:
                    self._cache.pop(predictor_id, None)

    def _keep_sweeping(self) -> None:
        while not self._closed.wait(_SWEEP_SECONDS):
            self.sweep()

    def _load(self, predictor_id: str) -> _Loaded:
        from samo.predictors.archive import load

        with scratch_folder() as folder:
            path = self.fetch(predictor_id, None, folder)
            with zipfile.ZipFile(path) as archive:
                size = sum(member.file_size for member in archive.infolist())
            return _Loaded(load(path), size) if size <= self._cache.maxsize else _Loaded(None, 1)
