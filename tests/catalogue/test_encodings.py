from datetime import datetime, timedelta

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from samo.catalogue.encodings import Dense, ForBoosters, Sparse
from samo.catalogue.scales import calendar
from samo.catalogue.texts import Terms
from samo.tables.inputs import UNSEEN, Inputs


def inputs(cells, categorical=False, texts=None):
    cells = np.array(cells, float).reshape(len(cells), -1)
    flags = np.zeros(cells.shape[1], bool)
    texts = np.empty((len(cells), 0), object) if texts is None else column(texts)
    return Inputs(cells, flags | categorical, flags, texts)


def column(texts):
    return np.array(texts, object)[:, None]


def test_calendar_parts():
    moment = datetime(2024, 2, 29, 18, 30)
    days = (moment - datetime(1899, 12, 30)) / timedelta(days=1)
    known, gap = np.hstack(calendar(np.array([[days], [np.nan]])))
    assert list(known) == [18.5, moment.weekday(), 29, 2]
    assert np.isnan(gap).all()


def test_no_training_row_sees_its_own_label():
    random = np.random.default_rng(0)
    y, level = random.integers(2, size=2000), random.integers(700, size=2000)
    X = inputs(level, categorical=True, texts=[f"item {each}" for each in level])
    encoder = ForBoosters()

    def most_telling(rows):
        return max(abs(roc_auc_score(y, values) - 0.5) for values in np.asarray(rows).T)

    assert most_telling(encoder.fit_transform(X, y)) < 0.06
    assert most_telling(encoder.transform(X)) > 0.25


def test_boosters_get_categories_first_and_marked():
    X = inputs([[9.5, 0], [7, 1], [np.nan, 2]] * 4, categorical=np.array([False, True]))
    rows = ForBoosters().fit_transform(X, np.arange(12) % 2)
    assert rows[np.array([0, 1, 2])].categories == 1
    assert list(rows[:3, 0]) == [0, 1, 2]
    assert np.isnan(rows[2, 1])


@pytest.mark.parametrize("kind", [Dense, Sparse])
def test_levels_that_training_lacks_are_alike_and_differ_from_gaps(kind):
    encoder = kind().fit(inputs([0, 2, 3, np.nan] * 3, categorical=True), np.arange(12) % 2)
    rows = encoder.transform(inputs([UNSEEN, 1, 99, np.nan], categorical=True))
    unseen, skipped, beyond, gap = (rows @ np.eye(rows.shape[1])).tolist()
    assert unseen == skipped == beyond != gap


def test_a_wide_table_keeps_its_telling_columns():
    random = np.random.default_rng(0)
    cells, y = random.normal(size=(200, 50)), np.arange(200) % 2
    cells[:, [7, 41]] += y[:, None]
    assert list(Dense(most_columns=2).fit(inputs(cells), y).kept_) == [7, 41]


def test_close_large_numbers_stay_apart_in_single_precision():
    rows = ForBoosters().fit_transform(inputs(1.7e12 + np.arange(10)), np.arange(10) % 2)
    assert len(np.unique(rows)) == 10


def test_texts_are_alike_by_words_and_by_spelling():
    terms = Terms()
    terms.fit_transform(column(["Green tea", "black coffee", "緑茶です", ""] * 2))
    rows = terms.transform(
        column(["green tea", " GREEN\tTea ", "greenish", "coffee", "", "\ud800"])
    )
    likeness = (rows @ rows.T).toarray()[0]
    assert likeness[:2] == pytest.approx(2)
    assert 0.3 < likeness[2] < 1
    assert list(likeness[3:]) == [0, 0, 0]


def test_a_text_is_encoded_the_same_in_any_company():
    texts = column([f"part {number % 90} of {number % 7}" for number in range(5100)])
    terms = Terms()
    together = terms.fit_transform(texts)
    for row in (0, 4999, 5099):
        assert np.array_equal(terms.transform(texts[[row]]).toarray(), together[[row]].toarray())


def test_empty_texts_are_no_obstacle():
    X = inputs(np.arange(4), texts=[""] * 4)
    assert np.isfinite(Dense().fit_transform(X, [0, 1, 0, 1])).all()
