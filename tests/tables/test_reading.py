"""Targets, columns, rows and warnings, on variations of one small table."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from samo.errors import InputError
from samo.tables.options import ReadOptions
from samo.tables.reading import read_table, table_from_arrays, table_from_frame

ROW = np.arange(60)
EXAMPLES = Path(__file__).parents[2] / "examples"


def warnings(table):
    return {warning.code: warning.message for warning in table.warnings}


def column(table, name):
    return next(column for column in table.report.columns if column.name == name)


def dropped(table):
    return {rows.reason: rows.first for rows in table.report.dropped_rows}


def with_cell(frame, row, name, value):
    frame = frame.astype(object)
    frame.loc[row, name] = value
    return frame


def test_clean_table(read, base):
    table = read(base)
    pd.testing.assert_frame_equal(table.dataset.features, base[["a", "b"]].astype(float))
    assert table.dataset.labels.tolist() == base.y.tolist()
    assert table.report.class_counts == {"0": 30, "1": 30}
    assert list(warnings(table)) == ["few_rows"]


def test_examples():
    churn = read_table(EXAMPLES / "churn.csv", ReadOptions(target="churned"))
    assert (churn.report.name, churn.dataset.features.shape) == ("churn.csv", (800, 9))
    assert set(warnings(churn)) == {"identifier", "time_column"}
    assert read_table(EXAMPLES / "seedlings.arff").dataset.classes == ("alder", "birch", "hazel")


class TestTarget:
    @pytest.mark.parametrize(
        "classes",
        [("no", "yes"), ("1", "2"), ("NA", "None"), ("+", "-"), ("01", "1"), ("hId", "hid")],
    )
    def test_labels_come_back_as_written(self, read, base, classes):
        table = read(base.assign(y=np.take(classes, base.y)))
        assert table.dataset.classes == classes
        assert table.dataset.digest() == read(base).dataset.digest()

    @pytest.mark.parametrize("blank", ["", "?", " "])
    def test_unlabelled_row_is_dropped(self, read, base, blank):
        table = read(with_cell(base, 5, "y", blank))
        assert (table.report.rows, table.report.classes) == (59, 2)
        assert dropped(table) == {"no label": (7,)}
        assert "1 row (no label" in warnings(table)["dropped_rows"]

    def test_class_of_one_row_is_kept(self, read, base):
        table = read(with_cell(base, 59, "y", 2))
        assert table.report.class_counts["2"] == 1
        assert "one row ('2')" in warnings(table)["rare_classes"]

    @pytest.mark.parametrize("slip", ["YES", "yes.", "\uff59\uff45\uff53"])
    def test_rare_spelling_is_merged(self, read, base, slip):
        table = read(with_cell(base.assign(y=np.take(["no", "yes"], base.y)), 1, "y", slip))
        assert table.report.class_counts == {"no": 30, "yes": 30}
        assert slip in warnings(table)["merged_spellings"]

    @pytest.mark.parametrize(
        "labels",
        [["0", "1", "0.0", "1.0"], ["0.0", "+1", "0.00", "1"], ["FALSE", "True", "false", "TRUE"]],
    )
    def test_one_value_is_one_class(self, read, base, labels):
        assert read(base.assign(y=labels * 15)).dataset.digest() == read(base).dataset.digest()

    def test_class_that_may_be_a_gap(self, read, base):
        table = read(with_cell(base, 5, "y", "NULL"))
        assert table.report.class_counts["NULL"] == 1
        assert "'NULL'" in warnings(table)["doubtful_labels"]

    def test_case_is_kept_where_it_tells_classes_apart(self, read, base):
        chords = ["CM"] * 20 + ["Cm"] * 19 + ["EM"] * 20 + ["Em"]
        assert read(base.assign(y=chords)).report.classes == 4

    def test_usual_names_in_order(self, read, base):
        frame = base.assign(Class=ROW % 3, LABEL=ROW % 4)
        assert read(frame, None).report.target == "LABEL"
        assert read(frame.assign(target=ROW % 5), None).report.target == "target"

    def test_only_plausible_column(self, read, base):
        assert read(base[["a", "y"]], None).report.target == "y"

    @pytest.mark.parametrize("spelling", ["Has Left", "has_left", "3"])
    def test_by_loose_name_or_number(self, read, base, spelling):
        assert read(base.rename(columns={"y": "Has Left"}), spelling).report.target == "Has Left"

    @pytest.mark.parametrize(
        ("change", "target", "cause"),
        [
            (lambda b: b, None, "It could be 'y', 'b', 'a'"),
            (lambda b: b.rename(columns={"y": "churned"}), "churnd", "Did you mean 'churned'"),
            (lambda b: b.set_axis(["y", "b", "y"], axis=1), "y", "Columns 1 and 3"),
            (lambda b: b.assign(b=ROW / 7, y=ROW * 31), None, "It could be 'y', 'b', 'a'"),
            (lambda b: b.map(str).add([f"k{n}" for n in ROW], axis=0), None, "No column looks"),
            (lambda b: b.assign(y=1), "y", "only one class"),
            (lambda b: b.assign(y="?"), "y", "No row has a label"),
            (lambda b: b.assign(y=[f"k{n}" for n in ROW]), "y", "has two rows"),
            (lambda b: b.assign(a=1, b="x"), "y", "'a': constant; 'b': constant"),
            (lambda b: b[:0], "y", "header but no rows"),
        ],
    )
    def test_refusals_name_the_cause(self, read, base, change, target, cause):
        with pytest.raises(InputError, match=re.escape(cause)):
            read(change(base), target)

    def test_numbers_are_classes_on_request(self, read, base):
        assert read(base, "a", categorical=("a",)).report.classes == 14

    def test_many_numbered_classes(self, read):
        rows = np.arange(600)
        assert read(pd.DataFrame({"a": rows / 7, "y": rows % 100})).report.classes == 100


class TestColumns:
    def test_twin_is_renamed(self, read, base):
        table = read(base.set_axis(["a", "a", "y"], axis=1))
        assert list(table.dataset.features) == ["a", "a.1"]
        assert "'a.1'" in warnings(table)["renamed_columns"]

    def test_names_change_nothing(self, read, base):
        names = ["=1+1", '<b a="1">, x', "结果"]
        table = read(base.set_axis(names, axis=1), "结果")
        assert list(table.dataset.features) == names[:2]
        assert table.dataset.digest() == read(base).dataset.digest()

    @pytest.mark.parametrize(("cell", "code"), [("inf", "infinite"), ("ca. 5", "unreadable")])
    def test_odd_number_is_missing(self, read, base, cell, code):
        table = read(with_cell(base, 5, "b", cell))
        assert np.flatnonzero(table.dataset.features.b.isna()).tolist() == [5]
        assert "'b'" in warnings(table)[f"{code}_values"]

    @pytest.mark.parametrize("ids", [[f"r{n}" for n in ROW], ROW, 7 * ROW % 60 + 1000])
    def test_identifier_is_left_out_unless_kept(self, read, base, ids):
        frame = base.assign(id=ids)
        assert (column(read(frame), "id").kind, column(read(frame), "id").used) == (
            "identifier",
            False,
        )
        assert "id" in read(frame, keep=("id",)).dataset.features

    @pytest.mark.parametrize("order", [ROW, 7 * ROW % 60])
    def test_row_number_that_gives_the_class_away(self, read, base, order):
        frame = with_cell(base.assign(id=ROW, y=ROW >= 30), 5, "y", "").iloc[order]
        assert list(read(frame).dataset.features) == ["a", "b"]

    @pytest.mark.parametrize("values", [ROW / 7, 1000 + 37 * ROW, ROW**2, 37 * ROW % 101])
    def test_distinct_measurements_stay(self, read, base, values):
        assert "m" in read(base.assign(m=values)).dataset.features

    @pytest.mark.parametrize("order", ["a", "m"])
    def test_ranked_measurement_stays_in_any_order(self, read, base, order):
        noisy = base.y + np.random.default_rng(0).normal(0, 0.6, 60)
        table = read(base.assign(m=noisy.rank()).sort_values(order))
        assert "m" in table.dataset.features
        assert "'m'" in warnings(table)["possible_identifier"]

    @pytest.mark.parametrize("ids", [ROW + ROW // 7, np.where(ROW == 5, np.nan, ROW)])
    def test_row_number_with_gaps(self, read, base, ids):
        assert list(read(base.assign(id=ids, y=ROW >= 30)).dataset.features) == ["a", "b"]

    def test_lone_column_of_an_array_is_no_index(self):
        assert table_from_arrays(ROW[:, None] ** 2, ROW % 2).report.columns[0].used

    def test_leading_zero_far_down_makes_codes(self, read):
        table = read("zip,y\n" + "94110,p\n10001,q\n" * 200 + "02134,p\n")
        assert list(table.dataset.features.zip.cat.categories) == ["02134", "10001", "94110"]

    def test_telephone_numbers_are_identifiers(self, read, base):
        table = read(base.assign(phone=[f"+44{7_000_000_000 + n**5}" for n in ROW]))
        assert column(table, "phone").kind == "identifier"

    def test_free_text(self, read, base):
        table = read(base.assign(note=[f"called about\ninvoice {n}, twice" for n in ROW]))
        assert (column(table, "note").kind, table.report.rows) == ("text", 60)

    def test_many_levels_are_kept_for_pooling(self, read):
        i = np.arange(20_000)
        table = read(pd.DataFrame({"a": i % 7, "c": [f"k{n % 10_000}" for n in i], "y": i % 2}))
        assert column(table, "c").used
        assert "pooled" in column(table, "c").reason

    def test_one_value_is_useful_only_with_real_gaps(self, read, base):
        assert column(read(with_cell(base.assign(b=1), 5, "b", "")), "b").reason == "constant"
        ticked = read(base.assign(b=np.where(ROW % 3, "", "t"))).dataset.features.b
        assert (list(ticked.cat.categories), ticked.isna().sum()) == (["t"], 40)

    @pytest.mark.parametrize(
        ("cells", "levels"),
        [
            (["0", "1", "2", "3+"], ["0", "1", "2", "3+"]),
            (["1st", "2nd", "3rd", "?"], ["1st", "2nd", "3rd"]),
            (["None", "some", "many", ""], ["None", "many", "some"]),
            (["red", "blue", "NA", "NULL"], ["blue", "red"]),
            (["EU", "NA", "AS", "AF"], ["AF", "AS", "EU", "NA"]),
            (["0-9", "10-19", "20-29", " 0-9 "], ["0-9", "10-19", "20-29"]),
            (["1.2.10", "1.3.11", "2.1.12", "1.2.10"], ["1.2.10", "1.3.11", "2.1.12"]),
        ],
    )
    def test_categories(self, read, base, cells, levels):
        assert list(read(base.assign(c=cells * 15)).dataset.features.c.cat.categories) == levels

    def test_overrides(self, read, base):
        table = read(base.assign(b=["007", "7", "8"] * 20), exclude=("a",), categorical=("b",))
        assert column(table, "a").reason == "excluded on request"
        assert list(table.dataset.features.b.cat.categories) == ["007", "7", "8"]
        with pytest.raises(InputError, match="no column 'c'"):
            read(base, exclude=("c",))
        with pytest.raises(InputError, match="both used and excluded"):
            read(base, exclude=("y",))


class TestRows:
    @pytest.mark.parametrize("caption", ["Total", "TOTAL:", ""])
    def test_totals_are_no_class(self, read, base, caption):
        frame = base.assign(kind=["p", "q", "r"] * 20)
        table = read(frame.to_csv(index=False) + f"{base.a.sum():.1f},{base.b.sum()},30,{caption}")
        assert dropped(table) == {"totals": (62,)}
        assert table.dataset.digest() == read(frame).dataset.digest()

    def test_footer_in_the_target_column(self, read, base):
        footer = (
            f"Total,{base.a.sum()},{base.b.sum()}\nMean,{base.a.mean()},{base.b.mean()}\nby me,,"
        )
        table = read(base[["y", "a", "b"]].to_csv(index=False) + footer)
        assert dropped(table) == {"totals": (62, 63), "note below the table": (64,)}

    @pytest.mark.parametrize("last", ["3.1,4,Average,p", "3.1,4,1,Total", "107.4,4,2,p"])
    def test_real_last_row_stays(self, read, base, last):
        assert read(base.assign(firm="p").to_csv(index=False) + last).report.rows == 61

    @pytest.mark.parametrize("first", ["n/a,?,1", "high,low,no", "?,?,rare"])
    def test_real_first_row_stays(self, read, base, first):
        rows = base.assign(y=["no", "1"] * 30).to_csv(index=False, header=False)
        assert read(f"a,b,y\n{first}\n{rows}").report.rows == 61

    @pytest.mark.parametrize("summary", ["sum", "mean"])
    def test_summary_without_a_caption(self, read, base, summary):
        frame = base[["a", "y"]]
        footer = ",".join(map(str, frame.agg(summary)))
        assert dropped(read(frame.to_csv(index=False) + footer)) == {"totals": (62,)}

    def test_block_of_statistics(self, read, base):
        table = read(base.to_csv() + base.describe().to_csv(header=False))
        assert table.dataset.digest() == read(base).dataset.digest()

    def test_real_row_above_the_total_stays(self, read):
        table = read("name,a,y\n" + "Ann,1,p\nBo,2,q\n" * 5 + "Max,3,p\nTotal,18,all\n")
        assert dropped(table) == {"totals": (13,)}

    def test_tiny_numbers_do_not_pass_for_totals(self, read, base):
        frame = with_cell(base.assign(a=base.a / 1e6, b=base.b / 1e6), 59, "y", 2)
        assert read(frame).report.rows == 60

    @pytest.mark.filterwarnings("error")
    def test_sums_that_overflow(self, read):
        table = read("g,a,y\n" + "p,1e308,0\nq,1.5e308,1\n" * 5 + "Total,1,all\n")
        assert dropped(table) == {"totals": (12,)}

    def test_first_row_below_the_detection_limit_stays(self, read, base):
        assert (
            read("a,b,y\n<5,<5,rare\n" + base.to_csv(index=False, header=False)).report.rows == 61
        )

    def test_subtotals_with_ordinary_labels(self, read):
        group = "p,1.5,0\nq,2,1\nr,4,0\nSubtotal,7.5,1\n"
        table = read("g,a,y\nTotal,22.5,3\n" + group * 3)
        assert dropped(table) == {"totals": (2, 6, 10, 14)}

    def test_category_called_total_stays(self, read):
        assert read("g,a,y\n" + "part,1,0\npart,2,1\ntotal,3,1\ntotal,5,0\n" * 3).report.rows == 12

    @pytest.mark.parametrize("mark", ["", "\ufeff"])
    def test_joined_files(self, read, base, mark):
        table = read("".join(mark + part.to_csv(index=False) for part in (base[:30], base[30:])))
        assert dropped(table) == {"repeats the header": (32,)}
        assert table.dataset.digest() == read(base).dataset.digest()

    def test_report_stays_small(self, read):
        table = read("a,y\n" + "1,p\n2,q\n3,\n" * 5000)
        assert table.report.dropped_rows[0].count == 5000
        assert len(table.report.model_dump_json()) < 500


class TestChecks:
    @pytest.mark.parametrize(
        "copy", [np.take(["p", "q"], ROW % 2), 5 - ROW % 2, np.where(ROW % 2, ROW / 7, np.nan)]
    )
    def test_leak_is_named_but_used(self, read, base, copy):
        table = read(base.assign(copy=copy))
        assert "read off 'copy'." in warnings(table)["leak"]
        assert column(table, "copy").used

    def test_dates_are_time(self, read, base):
        table = read(base.assign(a=pd.Timestamp("2020") + pd.to_timedelta(400 * base.y + ROW, "D")))
        assert column(table, "a").kind == "date"
        assert table.dataset.features.a[:2].tolist() == [43831, 44232]
        assert set(warnings(table)) == {"time_column", "few_rows"}

    def test_duplicates(self, read, base):
        assert "60 of 120" in warnings(read(pd.concat([base, base])))["duplicate_rows"]

    def test_imbalance(self, read, base):
        assert "90.0%" in warnings(read(base.assign(y=ROW % 10 == 0)))["imbalance"]

    def test_row_order_changes_no_warning(self):
        rng = np.random.default_rng(0)
        y = rng.integers(0, 2, 12_000)
        frame = pd.DataFrame({"a": rng.random(len(y)), "c": y ^ (rng.random(len(y)) < 0.025)})
        frame["target"] = y
        tables = [table_from_frame(frame.sample(frac=1, random_state=seed)) for seed in range(6)]
        assert len({table.warnings for table in tables}) == 1


class TestPythonObjects:
    @pytest.mark.parametrize(
        "convert", [lambda X: X, np.asarray, lambda X: X.to_numpy().tolist(), sparse.csr_matrix]
    )
    def test_same_as_the_file(self, read, base, convert):
        table = table_from_arrays(convert(base[["a", "b"]]), base.y.tolist())
        assert table.dataset.digest() == read(base).dataset.digest()

    def test_rows_pair_by_position_and_nothing_is_changed(self, base):
        X, y = base[["a", "b"]].set_axis(ROW[::-1]).replace(0.0, np.inf), base.y
        before = X.copy()
        table = table_from_arrays(X, y)
        assert (table.report.target, table.dataset.labels.tolist()) == ("y", y.tolist())
        pd.testing.assert_frame_equal(X, before)

    def test_every_dtype(self, base):
        frame = base.assign(
            codes=pd.Categorical([1, 2, None] * 20, [9, 2, 1]),
            flag=ROW % 3 == 0,
            gaps=pd.array([1, None, 3] * 20, "Int8"),
            spelt=["1.5", " ", "2"] * 20,
            mixed=[1, "x", None] * 20,
            when=pd.date_range("2020", periods=60, tz="Asia/Tokyo"),
            lasted=pd.to_timedelta(ROW % 5, "h"),
            binned=pd.cut(ROW, 3),
            lists=[[n] for n in ROW],
            nothing=None,
        )
        table = table_from_frame(frame, ReadOptions(target="y"))
        kinds = [column.kind[:3] if column.used else None for column in table.report.columns]
        assert kinds[2:] == ["cat", "cat", "num", "num", "cat", "dat", "num", "cat", None, None]
        assert list(table.dataset.features.codes.cat.categories) == ["1", "2"]

    @pytest.mark.parametrize(
        ("X", "y", "cause"),
        [
            ([[1], [2]], [0], "X has 2 rows but y has 1"),
            ([[1, 2], [3]], [0, 1], "differ in length"),
            ([[1], [2]], [[0, 1], [1, 0]], "one label for each row"),
            (np.zeros((2, 2, 2)), [0, 1], "X must be"),
            ("data.csv", [0, 1], "X must be"),
            ([[1], [2]], None, "one label for each row"),
            (np.zeros((0, 2)), np.zeros(0), "no rows"),
        ],
    )
    def test_refusals(self, X, y, cause):
        with pytest.raises(InputError, match=cause):
            table_from_arrays(X, y)


def test_a_lone_column_needs_no_list():
    assert ReadOptions(exclude="region").exclude == ("region",)


@pytest.mark.parametrize(("typed", "label"), [("1", "1"), (1.0, "1"), (0, "0")])
def test_the_positive_class_is_found_as_people_type_it(typed, label):
    frame = pd.DataFrame({"a": np.arange(40) % 7 / 3, "target": np.arange(40) % 2})
    table = table_from_frame(frame, ReadOptions(positive=typed))
    assert table.report.positive == table.dataset.classes[table.dataset.positive] == label
    with pytest.raises(InputError, match="no class 'yes'"):
        table_from_frame(frame, ReadOptions(positive="yes"))
