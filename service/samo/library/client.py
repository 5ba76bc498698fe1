"""The Python API of a samo server."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import quote

from samo.app.answers import Recommendation
from samo.drafts import whole_or_nothing
from samo.errors import InputError, NotTrainedError, UnavailableError
from samo.library.connection import Connection
from samo.library.sending import as_fields, as_file, as_rows
from samo.predictors.report import Report
from samo.store.statuses import UNFINISHED
from samo.store.summaries import HistoryEntry, StoredPredictor

if TYPE_CHECKING:
    import numpy as np

_PAUSE_SECONDS = 0.25
_OUTAGE_SECONDS = 120
_PAGE = 100


class Client:
    """A table is a path, or a DataFrame or arrays as `samo.recommend` takes them.

    `y` is the target, or the name of its column. Other keywords are the fields of the HTTP call.
    """

    def __init__(self, url: str, key: str | None = None) -> None:
        self._server = Connection(url, key)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._server.close()

    def recommend(
        self, X: Any, y: Any = None, metric: str | None = None, *, wait: bool = True, **fields: Any
    ) -> Recommendation:
        """Ranks the candidates. With `verify_seconds`, it waits for the measurements too."""
        answer = self._upload("/recommendations", X, y, None, fields | {"metric": metric})
        if wait and answer["verification"]:
            path = f"/recommendations/{answer['id']}"
            answer = _await(self._server, path, lambda found: found["verification"]["status"])
        return Recommendation.model_validate(answer)

    def fit(
        self,
        X: Any,
        y: Any = None,
        metric: str | None = None,
        *,
        test: Any = None,
        wait: bool = True,
        **fields: Any,
    ) -> "RemotePredictor":
        """Trains a model, which stays on the server. `test` is a table, or a pair (X, y)."""
        started = self._upload("/predictors", X, y, test, fields | {"metric": metric})
        predictor = RemotePredictor(self._server, started)
        return predictor.wait() if wait else predictor

    def predict(self, predictor: "RemotePredictor | str", X: Any, **reading: Any) -> "np.ndarray":
        """A class or an amount for each row, from a trained model or its id."""
        return _labels(_ask(self._server, getattr(predictor, "id", predictor), X, reading))

    def predict_proba(
        self, predictor: "RemotePredictor | str", X: Any, **reading: Any
    ) -> "np.ndarray":
        return _shares(_ask(self._server, getattr(predictor, "id", predictor), X, reading))

    def predict_interval(
        self, predictor: "RemotePredictor | str", X: Any, **reading: Any
    ) -> "np.ndarray":
        return _ends(_ask(self._server, getattr(predictor, "id", predictor), X, reading))

    def predictor(self, id: str) -> "RemotePredictor":
        return RemotePredictor(self._server, self._server.call("GET", _path(id)))

    def predictors(self) -> "list[RemotePredictor]":
        """Your trained models, newest first."""
        return [RemotePredictor(self._server, item) for item in self._items("/predictors", {})]

    def history(self, limit: int | None = None, **filters: Any) -> list[HistoryEntry]:
        """Past recommendations, newest first."""
        items = islice(self._items("/recommendations", as_fields(filters)), limit)
        return [HistoryEntry.model_validate(item) for item in items]

    def __repr__(self) -> str:
        return f"Client({self._server.host!r})"

    def _upload(self, path: str, X: Any, y: Any, test: Any, fields: dict[str, Any]) -> Any:
        with ExitStack() as opened:
            file, target = as_file(opened, X, y)
            files = {"file": file}
            if isinstance(test, tuple):
                rows, labels = test
                files["test"], _ = as_file(opened, rows, labels, target or fields.get("target"))
            elif test is not None:
                files["test"], _ = as_file(opened, test)
            data = as_fields(fields | ({"target": target} if target else {}))
            return self._server.call("POST", path, files=files, data=data)

    def _items(self, path: str, filters: dict[str, Any]) -> Iterator[Any]:
        query = filters | {"limit": _PAGE}
        while True:
            page = self._server.call("GET", path, params=query)
            yield from page["items"]
            if not page["next_cursor"]:
                return
            query["cursor"] = page["next_cursor"]


class RemotePredictor:
    """A model on a server. It predicts as the one that `samo.load` gives."""

    def __init__(self, server: Connection, record: Any) -> None:
        self._server = server
        self.record = StoredPredictor.model_validate(record)
        """What the server last said of it."""
        self.id = self.record.id

    @property
    def status(self) -> str:
        if self.record.status in UNFINISHED:
            self.record = StoredPredictor.model_validate(self._server.call("GET", _path(self.id)))
        return self.record.status

    @property
    def report(self) -> Report:
        """Waits for the training to end."""
        if self.record.status in UNFINISHED:
            ended = _await(self._server, _path(self.id), lambda found: found["status"])
            self.record = StoredPredictor.model_validate(ended)
        if self.record.report is None:
            raise NotTrainedError(self.record.error or "The training was cancelled.")
        return self.record.report

    @property
    def classes_(self) -> "np.ndarray":
        """In the order of the probabilities."""
        import numpy as np

        return np.array(self.wait().record.classes or [])

    def wait(self) -> Self:
        """Raises, with the server's reason, unless the training succeeds."""
        _ = self.report
        return self

    def predict(self, X: Any, **reading: Any) -> "np.ndarray":
        return _labels(_ask(self._server, self.id, X, reading))

    def predict_proba(self, X: Any, **reading: Any) -> "np.ndarray":
        return _shares(_ask(self._server, self.id, X, reading))

    def predict_interval(self, X: Any, **reading: Any) -> "np.ndarray":
        return _ends(_ask(self._server, self.id, X, reading))

    def save(self, path: str | PathLike[str]) -> None:
        """Downloads the `.samo` file."""
        with (
            self._server.stream("GET", f"{_path(self.id)}/file") as response,
            whole_or_nothing(Path(path)) as file,
        ):
            file.writelines(response.iter_bytes())

    def delete(self) -> None:
        """Erases it on the server, and stops any training."""
        self._server.call("DELETE", _path(self.id))

    def __repr__(self) -> str:
        return f"RemotePredictor({self.id!r}, {self.record.dataset.name!r}, {self.record.status})"


def _path(predictor_id: object) -> str:
    return f"/predictors/{quote(str(predictor_id), safe='')}"


def _await(server: Connection, path: str, status: Callable[[Any], str]) -> Any:
    """A job outlasts a restart of its server, and so does the wait for it."""
    heard = time.monotonic()
    while True:
        try:
            if status(found := server.call("GET", path)) not in UNFINISHED:
                return found
            heard = time.monotonic()
        except UnavailableError as error:
            if time.monotonic() - heard > _OUTAGE_SECONDS:
                error.add_note(f"The job is not lost: ask for /v1{path} when the server is back.")
                raise
        time.sleep(_PAUSE_SECONDS)


def _ask(server: Connection, predictor_id: object, X: Any, reading: dict[str, Any]) -> Any:
    path = f"{_path(predictor_id)}/predictions"
    with ExitStack() as opened:
        if not reading and (rows := as_rows(X)):
            reply = server.call("POST", path, json={"rows": rows})
        else:
            file, _ = as_file(opened, X)
            reply = server.call("POST", path, files={"file": file}, data=as_fields(reading))
    for warning in reply["warnings"]:
        warnings.warn(warning["message"], stacklevel=3)
    return reply


def _labels(reply: Any) -> "np.ndarray":
    import numpy as np

    return np.array(reply["predictions"])


def _shares(reply: Any) -> "np.ndarray":
    import numpy as np

    if reply["probabilities"] is None:
        raise InputError("A regression model has no probabilities. Use `predict_interval`.")
    return np.array([list(row.values()) for row in reply["probabilities"]])


def _ends(reply: Any) -> "np.ndarray":
    import numpy as np

    if "intervals" not in reply:
        raise InputError("A classifier has no intervals. Use `predict_proba`.")
    return np.array(reply["intervals"]).reshape(-1, 2)
