"""The active models, refitted once and kept."""

import threading
from collections import defaultdict
from functools import lru_cache

from samo.advisor.snapshot import Snapshot
from samo.app.answers import FittedModel, no_model
from samo.names import Metric
from samo.store import models
from samo.store.database import Database

_Slot = tuple[Metric, bool]


class ActiveModels:
    """Asks the database each time which version is active, so any process may switch it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._fitted: dict[_Slot, FittedModel] = {}
        self._locks: defaultdict[_Slot, threading.Lock] = defaultdict(threading.Lock)
        self._snapshot = lru_cache(maxsize=1)(self._load_snapshot)

    def get(self, metric: Metric, probe: bool) -> FittedModel:
        slot = (metric, probe)
        with self._locks[slot]:
            with self._database.reading() as connection:
                version_id = models.active_id(connection, metric, probe)
            if version_id is None:
                raise no_model(metric, probe)
            if slot not in self._fitted or self._fitted[slot].about.id != version_id:
                self._fitted[slot] = self.refit(version_id)
            return self._fitted[slot]

    def refit(self, version_id: str) -> FittedModel:
        with self._database.reading() as connection:
            model = models.load(connection, version_id)
        return FittedModel.refit(version_id, model, self._snapshot(model.snapshot_id))

    def refresh(self) -> None:
        """Refits the successors of the models in use now, rather than in some user's request."""
        for slot in list(self._fitted):
            self.get(*slot)

    def _load_snapshot(self, snapshot_id: str) -> Snapshot:
        with self._database.reading() as connection:
            return models.load_snapshot(connection, snapshot_id)
