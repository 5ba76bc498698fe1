from datetime import UTC, datetime, timedelta
from itertools import combinations

import pytest

from samo.errors import InputError
from samo.store import history
from samo.store.history import HistoryQuery
from samo.store.summaries import HistoryEntry
from samo.tasks.options import SplitOptions

START = datetime(2025, 1, 1, tzinfo=UTC)
FILTERS = {"metric": "recall", "top_algorithm": "rf", "dataset": "0.csv"}
FILTER_SETS = [dict(pairs) for count in range(4) for pairs in combinations(FILTERS.items(), count)]


def make_entry(number):
    return HistoryEntry(
        id=f"{number:05}",
        created_at=START + timedelta(hours=number // 3),  # so that pages end inside ties
        metric=("recall", "f1")[number % 2],
        top_algorithm=("rf", "nb", "lr")[number % 3],
        model={"id": "m"},
        dataset={"name": f"{number % 5}.csv", "target": "y", "rows": 9, "classes": 2},
        ranking=[],
    )


def add(connection, numbers):
    for number in numbers:
        history.add(connection, make_entry(number), "{}", SplitOptions())


def walk(connection, **filters):
    cursor, numbers = None, []
    while True:
        page = history.page(connection, HistoryQuery(limit=2, cursor=cursor, **filters))
        numbers += [int(entry.id) for entry in page.items]
        if not (cursor := page.next_cursor):
            return numbers


@pytest.fixture
def connection(database):
    with database.writing() as connection:
        add(connection, range(100))
        yield connection


def test_pages_show_every_entry_once_and_newest_first(connection):
    assert walk(connection) == list(range(99, -1, -1))


def test_filters_combine(connection):
    assert walk(connection, **FILTERS) == [90, 60, 30, 0]
    assert walk(connection, metric="balanced_accuracy") == list(range(98, -1, -2))


def test_a_period_has_its_start_but_not_its_end_in_any_time_zone(connection):
    period = {"since": "2025-01-01T03:00+02:00", "before": "2025-01-01T03:00"}
    assert walk(connection, **period) == [8, 7, 6, 5, 4, 3]
    assert walk(connection, since="2025-01-02") == list(range(99, 71, -1))


def test_new_entries_do_not_shift_the_next_page(connection):
    cursor = history.page(connection, HistoryQuery(limit=2)).next_cursor
    add(connection, [100])
    assert history.page(connection, HistoryQuery(cursor=cursor)).items[0] == make_entry(97)


@pytest.mark.parametrize("cursor", ["nonsense", "é", "IjEi"])
def test_a_foreign_cursor_is_refused(connection, cursor):
    with pytest.raises(InputError, match="next_cursor"):
        history.page(connection, HistoryQuery(cursor=cursor))


def test_the_work_for_a_page_does_not_grow_with_the_history(connection):
    if connection.dialect.name != "sqlite":
        pytest.skip("Only SQLite counts its instructions")

    def instructions(**query):
        steps, sqlite = [], connection.connection.driver_connection
        history.page(connection, HistoryQuery(limit=2, **query))  # prepares the statement
        sqlite.set_progress_handler(lambda: steps.append(1), 1)
        history.page(connection, HistoryQuery(limit=2, **query))
        sqlite.set_progress_handler(None, 1)
        return len(steps)

    deep = {"cursor": history.page(connection, HistoryQuery(limit=5)).next_cursor}
    deep |= {"since": START, "before": START + timedelta(days=999)}
    queries = [filters | place for filters in FILTER_SETS for place in ({}, deep)]
    queries.append({"metric": "f1", "top_algorithm": "svm"})
    short = [instructions(**query) for query in queries]
    add(connection, range(100, 2000))
    assert all(instructions(**q) <= 1.2 * few for q, few in zip(queries, short, strict=True))


@pytest.mark.parametrize(
    ("search", "found"), [("SALES", [1, 0]), ("%", [1]), ("_", [2]), ("/", [3]), ("\\", [])]
)
def test_a_search_takes_any_part_of_a_name_as_plain_text(database, search, found):
    with database.writing() as connection:
        for number, name in enumerate(("sales.csv", "Sales 5%.csv", "a_b.csv", "a/b.csv")):
            entry = make_entry(number)
            entry = entry.model_copy(
                update={"dataset": entry.dataset.model_copy(update={"name": name})}
            )
            history.add(connection, entry, "{}", SplitOptions())
        assert walk(connection, search=search) == found
        assert walk(connection, dataset="sales") == []
