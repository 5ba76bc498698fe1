import math

import pytest

from samo.errors import NotFoundError
from samo.evaluation.results import CandidateResult
from samo.metabase.entries import Entry, Measurement, Score, snapshot_of
from samo.store import datasets
from tests.synthetic import make_entry


@pytest.fixture
def connection(database):
    with database.writing() as connection:
        datasets.save(connection, [make_entry(0), make_entry(1)])
        yield connection


def test_entries_come_back_as_they_were_saved(connection):
    assert list(datasets.load(connection).values()) == [make_entry(0), make_entry(1)]


@pytest.mark.parametrize(
    ("change", "measurements", "scores"),
    [({"family": "new"}, 2, 9), ({"sample_digest": "new"}, 2, 0), ({"table_digest": "new"}, 0, 9)],
)
def test_a_new_digest_drops_only_what_rested_on_it(connection, change, measurements, scores):
    datasets.save(connection, [Entry(make_entry(0, **change).info)])
    changed, other = datasets.load(connection).values()
    assert (len(changed.measurements), len(changed.scores)) == (measurements, scores)
    assert other == make_entry(1)


def test_removing_is_all_or_nothing(connection):
    with pytest.raises(NotFoundError, match="'set-7'"):
        datasets.remove(connection, ["set-00", "set-7"])
    datasets.remove(connection, ["set-01"])
    assert list(datasets.load(connection)) == ["set-00"]
    datasets.save(connection, [Entry(make_entry(1).info)])
    assert datasets.load(connection)["set-01"].scores == {}


def test_numbers_enter_with_six_digits_and_undefined_ones_as_none():
    entered = Measurement.entering("probe", {"a": 1234.56789, "b": math.nan, "c": -math.inf})
    assert entered.values == {"a": 1234.57, "b": None, "c": None}


def test_a_snapshot_leaves_out_stale_and_unfinished_datasets_but_not_failures():
    stale, unfinished, with_failure = map(make_entry, range(3))
    stale.measurements["probe"] = Measurement("older", stale.values("probe"))
    del unfinished.scores["cnn"]
    with_failure.scores["svm"] = Score.entering(CandidateResult(algorithm="svm", status="failed"))
    (known,) = snapshot_of([stale, unfinished, with_failure]).datasets
    assert known.name == "set-02"
    assert "svm" not in known.scores["accuracy"]
