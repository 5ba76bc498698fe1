import numpy as np
import pandas as pd
import pytest

from samo.errors import InputError
from samo.tables.formats.frames import read_arrays, read_frame
from samo.tables.options import Limits
from samo.tables.reading import table_from_arrays
from samo.tables.replay import Replay


def replayed(training, new, day_first=None):
    X = pd.DataFrame({"x": training * 12})
    y = np.arange(len(X)) % 2
    table = table_from_arrays(X, y)
    replay = Replay.of(read_arrays(X, y, Limits()), table, day_first)

    def read(frame):
        return replay.features(read_frame(frame, Limits()))["x"]

    pd.testing.assert_series_equal(
        read(X).astype(object), table.dataset.features["x"].astype(object)
    )
    return [None if pd.isna(value) else value for value in read(pd.DataFrame({"x": new}))]


def day(text):
    return (pd.Timestamp(text) - pd.Timestamp("1899-12-30")).days


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [
        (["13/01/2024", "02/03/2024"], ["04/05/2024"], [day("2024-05-04")]),
        (["01/13/2024", "02/03/2024", "n/a"], ["04/05/2024"], [day("2024-04-05")]),
        (["2024-01-13", "2024-03-02"], [pd.Timestamp("2024-05-04")], [day("2024-05-04")]),
        (["1,5", "2,25", "1.000,5"], ["1,250", "2.500"], [1.25, 2500]),
        (["$1,200.50", "$3.10"], ["$1,250", None], [1250, None]),
        (["50%", "0.25", "0.75"], ["20%"], [0.2]),
        ([1.5, 2.5, np.inf], ["3.5", "NA", "inf"], [3.5, None, None]),
        ([1.5, 2.5], [None, None], [None, None]),
        (["0", "1", "2", "3+"], [1, 2], ["1", "2"]),
        (["red", "blue", "N/A"], [" RED", "NULL", "green"], ["red", None, "green"]),
        (["C_M", "C_m"], ["C_m", "c_m"], ["C_m", "c_m"]),
        ([1.0, None], [1, None], ["1", None]),
    ],
)
def test_new_cells_are_read_by_the_tables_conventions(training, new, expected):
    assert replayed(training, new) == expected


def test_many_cells_in_another_unit_do_not_overrule_the_tables():
    with pytest.warns(UserWarning, match="'1 lb'.* read as missing"):
        values = replayed(["5 kg", "7 kg"], [*(f"{n} lb" for n in range(1, 6)), "6 kg"])
    assert values == [None] * 5 + [6]


@pytest.mark.filterwarnings("ignore:In the column")
@pytest.mark.parametrize("training", [[1.5, 2.5], ["1,5", "2,5"], ["5 kg", "7 kg"], ["5%", "0.2"]])
def test_a_cell_means_the_same_alone_and_in_a_batch(training):
    new = ["1,234", "1,5", "2,5", "3.5", "3 lb", "4 lb", "5 lb", "6 lb", "7 lb", "8 lb", "0.3", "x"]
    assert replayed(training, new) == [replayed(training, [cell])[0] for cell in new]


def test_a_day_order_that_the_table_never_showed_is_not_guessed():
    with pytest.raises(InputError, match=r"'x'.*day or the month"):
        replayed(["2024-01-13", "2024-03-02"], ["04/05/2024"])
    assert replayed(["2024-01-13", "2024-03-02"], ["04/05/2024"], True) == [day("2024-05-04")]


DATES, NUMBERS = [pd.Timestamp("2024-01-13"), pd.Timestamp("2024-03-02")], [1.5, 20240302]


@pytest.mark.parametrize(
    ("training", "new", "gap"), [(DATES, NUMBERS, np.nan), (NUMBERS, DATES, pd.NaT)]
)
def test_dates_and_numbers_do_not_pass_for_each_other_but_their_gaps_do(training, new, gap):
    with pytest.raises(InputError, match=r"'x', there are .* the training rows had"):
        replayed(training, new)
    assert replayed(training, [gap]) == [None]
