import numpy as np
import pandas as pd
import pytest

from samo.errors import InputError
from samo.tasks.folds import read_split
from samo.tasks.options import SplitOptions


def frame(rows=120):
    rng = np.random.default_rng(0)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 40, rows), "D")
    return pd.DataFrame(
        {
            "x": rng.normal(size=rows),
            "Patient": [f"p{number // 2}" for number in range(rows)],
            "day": days.strftime("%d.%m.%Y"),
            "serial": range(rows),
            "target": rng.choice(["a", "b"], rows),
        }
    )


def split_of(table, folder, **options):
    table.to_csv(folder / "table.csv", index=False)
    return read_split(folder / "table.csv", SplitOptions(**options))


@pytest.mark.parametrize(("rows", "name"), [(120, "patient"), (120, "2"), (2400, "Patient")])
def test_a_group_stays_in_one_fold_and_is_no_feature(tmp_path, rows, name):
    table = frame(rows)
    table.loc[::11, "Patient"] = ""
    split = split_of(table, tmp_path, group=name)
    assert list(split.X) == ["x", "day"]
    assert sorted(np.concatenate([test for _, test in split.folds])) == list(range(rows))
    for train, test in split.folds:
        assert not set(table.Patient[train]) & set(table.Patient[test])


@pytest.mark.parametrize("name", ["day", "serial"])
def test_time_ordered_folds_train_on_the_past_alone(tmp_path, name):
    table = frame()
    split = split_of(table, tmp_path, time=name, exclude=[name])
    times = pd.to_datetime(table.day, dayfirst=True) if name == "day" else table.serial
    assert name not in split.X
    assert len(split.folds) == 5
    assert times[split.folds[0][1]].max() == times.max()
    for train, test in split.folds:
        assert times[train].max() < times[test].min()


def test_a_stray_group_is_not_a_fold(tmp_path):
    table = frame(121).assign(site=[*"abcd" * 30, "typo"])
    assert [len(test) for _, test in split_of(table, tmp_path, group="site").folds] == [30] * 4


def test_two_moments_make_one_fold(tmp_path):
    table = frame().assign(year=[2023] * 10 + [2024] * 110)
    [(train, test)] = split_of(table, tmp_path, time="year").folds
    assert (len(train), len(test)) == (10, 110)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"time": "Patient"}, "neither dates nor numbers"),
        ({}, {"group": "patiend"}, "Did you mean"),
        ({"serial": [None, *range(119)]}, {"time": "serial"}, "no time in 1 row"),
        ({"Patient": "same"}, {"group": "Patient"}, "constant"),
        ({"Patient": lambda table: table.target}, {"group": "Patient"}, "two different targets"),
    ],
)
def test_a_column_that_cannot_make_folds_is_refused(tmp_path, change, options, message):
    with pytest.raises(InputError, match=message):
        split_of(frame().assign(**change), tmp_path, **options)


def test_group_and_time_exclude_each_other():
    with pytest.raises(ValueError, match="either grouped or time-ordered"):
        SplitOptions(group="a", time="b")
