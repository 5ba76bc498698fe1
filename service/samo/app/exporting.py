"""The history as CSV, and a past recommendation as a script."""

import csv
import io
from collections.abc import Iterable, Iterator

from pydantic import BaseModel, Field

from samo.app.service import Service
from samo.catalogue.registry import KnownAlgorithm
from samo.spreadsheet import inert
from samo.store import history
from samo.store.history import HistoryFilters, HistoryQuery
from samo.store.summaries import HistoryEntry
from samo.tasks.metrics import METRICS

_COMPARED = ("winner", "winner_score", "first_choice_score", "regret", "not_shown_worse")
_COLUMNS = (
    *("id", "created_at", "dataset", "target", "rows", "classes", "metric", "model"),
    *("top_algorithm", "expected_score", "verification", *_COMPARED),
)


class ScriptQuery(BaseModel, frozen=True, extra="forbid"):
    algorithm: KnownAlgorithm | None = Field(
        default=None, description="By default the measured winner, or else the predicted one"
    )


def history_csv(
    service: Service, filters: HistoryFilters, key_id: str | None = None
) -> Iterator[bytes]:
    """Every entry that passes the filters, a page at a time."""
    # Without the byte order mark, Excel would not take the names for UTF-8.
    yield _lines([_COLUMNS]).encode("utf-8-sig")
    query = HistoryQuery(**dict(filters), limit=1000)
    while True:
        page = service.list_history(query, key_id)
        yield _lines(map(_row, page.items)).encode()
        if not page.next_cursor:
            return
        query = query.model_copy(update={"cursor": page.next_cursor})


def _row(entry: HistoryEntry) -> tuple[object, ...]:
    table, compared = entry.dataset, dict(entry.verification or {})
    return (
        *(entry.id, entry.created_at.isoformat(), table.name, table.target, table.rows),
        *(table.classes, entry.metric, entry.model.id, entry.top_algorithm),
        entry.ranking[0].expected_score,
        *map(compared.get, ("status", *_COMPARED)),
    )


def _lines(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(inert, row) for row in rows)
    return text.getvalue()


def pipeline_script(
    service: Service, entry_id: str, query: ScriptQuery, key_id: str | None = None
) -> str:
    from samo.predictors.script import write_script

    with service.database.reading() as connection:
        entry, options = history.entry_and_options(connection, entry_id, key_id)
    winner = entry.verification.winner if entry.verification else None
    named = options.model_copy(update={"target": options.target or entry.dataset.target})
    if METRICS[entry.metric].task == "regression":
        named = named.model_copy(update={"task": "regression"})
    algorithm = query.algorithm or winner or entry.top_algorithm
    return write_script(algorithm, METRICS[entry.metric].measured_as, named)
