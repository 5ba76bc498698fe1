"""The active models, refitted once and kept."""

import threading
from collections import defaultdict
from functools import lru_cache

from samo.app.answers import ServingRanker, no_model
from samo.metabase.ranker import Ranker
from samo.metabase.snapshot import Snapshot
from samo.store import rankers
from samo.store.database import Database
from samo.tasks.metrics import MetricName

_Slot = tuple[MetricName, bool]


class ActiveRankers:
    """Asks the database each time which version is active, so any process may switch it."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._serving: dict[_Slot, ServingRanker] = {}
        self._standing_by: dict[_Slot, ServingRanker] = {}
        self._locks: defaultdict[_Slot, threading.Lock] = defaultdict(threading.Lock)
        self._snapshot = lru_cache(maxsize=2)(self._load_snapshot)

    def get(self, metric: MetricName, probe: bool) -> ServingRanker:
        slot = (metric, probe)
        with self._locks[slot]:
            with self._database.reading() as connection:
                version_id = rankers.active_id(connection, metric, probe)
            if version_id is None:
                raise no_model(metric, probe)
            fitted = self._serving.get(slot)
            if not fitted or fitted.about.id != version_id:
                fitted = self._standing_by.pop(slot, None)
            if not fitted or fitted.about.id != version_id:
                fitted = ServingRanker.refit(version_id, *self.stored(version_id))
            self._serving[slot] = fitted
            return fitted

    def is_serving(self, metric: MetricName, probe: bool) -> bool:
        return (metric, probe) in self._serving

    def stand_by(self, version_id: str, model: Ranker, snapshot: Snapshot) -> None:
        """Refits a version ahead of its activation, so that no request waits for that."""
        slot = (model.plan.metric, model.plan.probe)
        self._standing_by[slot] = ServingRanker.refit(version_id, model, snapshot)

    def stored(self, version_id: str) -> tuple[Ranker, Snapshot]:
        with self._database.reading() as connection:
            model = rankers.load(connection, version_id)
        return model, self._snapshot(model.snapshot_id)

    def _load_snapshot(self, snapshot_id: str) -> Snapshot:
        with self._database.reading() as connection:
            return rankers.load_snapshot(connection, snapshot_id)
