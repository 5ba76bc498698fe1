"""One table, saved in every way, reads the same; damaged and oversized files are refused."""

import csv
import gzip
import io
import os
import re
import sys
from contextlib import suppress
from zipfile import ZipFile

import arff
import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from samo.errors import InputError, LimitError
from samo.tables.options import Limits
from samo.tables.reading import read_table

quick = settings(
    max_examples=15,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)


def as_csv(frame, **style):
    return frame.to_csv(**{"index": False} | style)


def as_arff(frame):
    kinds = [
        (name, "NUMERIC" if cells.dtype.kind in "if" else sorted(cells.dropna().unique()))
        for name, cells in frame.items()
    ]
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return arff.dumps({"relation": "r", "attributes": kinds, "data": rows}).encode()


def as_xlsx(frame, **style):
    frame.to_excel(saved := io.BytesIO(), index=False, **style)
    return saved.getvalue()


def with_line(text, at, line):
    lines = text.splitlines()
    return "\n".join([*lines[:at], line, *lines[at:]]) + "\n"


FORMATS = {
    "csv": lambda frame: as_csv(frame).encode(),
    "european": lambda frame: as_csv(frame, sep=";", decimal=",").encode(),
    "utf-16": lambda frame: as_csv(frame, sep="\t").encode("utf-16"),
    "gzip": lambda frame: gzip.compress(as_csv(frame).encode(), mtime=0),
    "arff": as_arff,
    "parquet": lambda frame: frame.to_parquet(),
    "xlsx": as_xlsx,
}
HABITS = {
    "bars": lambda f: as_csv(f, sep="|"),
    "byte order mark": lambda f: as_csv(f).encode("utf-8-sig"),
    "windows": lambda f: as_csv(f, lineterminator="\r\n").encode("cp1252"),
    "old mac": lambda f: as_csv(f, lineterminator="\r"),
    "all quoted": lambda f: as_csv(f, quoting=csv.QUOTE_ALL),
    "spaces before quotes": lambda f: as_csv(f, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "aligned": lambda f: f.to_string(index=False),
    "aligned, with spaces in values": lambda f: f.replace("Bern", "Bern Ost").to_string(
        index=False, col_space=12
    ),
    "uneven tabs": lambda f: as_csv(f, sep="\t").replace("\tBern", "\t\tBern"),
    "markdown": lambda f: with_line(
        re.sub("(?m)^(.+)$", r"|\1|", as_csv(f, sep="|")), 1, "|--" * 4 + "|"
    ),
    "title": lambda f: "Survey, spring 2024\n\n" + as_csv(f),
    "padded title": lambda f: "Survey,,,\nExported,2024-05-01,,\n,,,\n" + as_csv(f),
    "comments": lambda f: "# made by us\n" + with_line(as_csv(f), 9, "# checked, twice"),
    "long preamble": lambda f: "# a remark\n\n" * 150 + as_csv(f),
    "numpy header": lambda f: "# " + as_csv(f, sep=" "),
    "sep line": lambda f: "sep=;\n" + as_csv(f, sep=";"),
    "sep line with a rare separator": lambda f: "sep=^\n" + as_csv(f, sep="^"),
    "filtered index": lambda f: as_csv(f.set_axis(f.index**2), index=True),
    "joined index": lambda f: as_csv(f.set_axis(f.index % 20), index=True),
    "index read back": lambda f: as_csv(
        f.set_axis(f.index**2), index=True, index_label="Unnamed: 0"
    ),
    "group names": lambda f: "Size,Size,Place,Result\n" + as_csv(f),
    "units": lambda f: with_line(as_csv(f), 1, "cm,count,,"),
    "dashes for units": lambda f: with_line(as_csv(f), 1, "-,-,-,-"),
    "empty rows": lambda f: with_line(with_line(as_csv(f), 5, "  "), 9, "") + ",,,\n\n",
    "footnote": lambda f: as_csv(f) + "\nSource: our survey, 2024\nProvisional\n",
    "trailing separators": lambda f: as_csv(f).replace("\n", ",\n"),
    "trailing separators below the header": lambda f: re.sub(r"(no|yes)\n", r"\1,\n", as_csv(f)),
    "some trailing separators": lambda f: as_csv(f).replace("yes\n", "yes,,\n"),
    "pandas index": lambda f: as_csv(f, index=True),
    "R row names": lambda f: as_csv(f, index=True, index_label=False),
    "sheet with margins": lambda f: as_xlsx(f, startrow=3, startcol=2),
}
ARFF = """% A comment
@RELATION things
@attribute 'size in cm' INTEGER
@attribute grade {1, 2, 3}
@attribute seen date "dd/MM/yyyy"
@attribute y {'not ok', ok}
@data
"""


@pytest.fixture
def sample(base):
    cities = ["Zürich", "Bern", "Genève"] * 20
    return base[["a", "b"]].assign(city=cities, y=["no", "yes"] * 30)


@pytest.mark.parametrize("save", HABITS.values(), ids=HABITS)
def test_habits_change_nothing(read, sample, save):
    table = read(save(sample))
    assert table.dataset.digest() == read(sample).dataset.digest()
    assert list(table.dataset.features) == ["a", "b", "city"]
    assert "Zürich" in table.dataset.features.city.cat.categories


@st.composite
def tables(draw):
    rows = draw(st.integers(12, 30))
    numbers = st.none() | st.integers(-(10**8), 10**8).map(lambda n: n / 100)
    word = st.text("abcéß中 ,;'\"%{", min_size=1, max_size=5).map(lambda text: f"x{text}x")
    columns = {}
    for position in range(draw(st.integers(1, 4))):
        if draw(st.booleans()):
            fixed, cell = [0.5, 1.25], numbers
        else:
            fixed = draw(st.lists(word, min_size=2, max_size=3, unique_by=str.casefold))
            cell = st.sampled_from([*fixed, None])
        rest = rows - len(fixed)
        columns[f"c{position}"] = fixed + draw(st.lists(cell, min_size=rest, max_size=rest))
    return pd.DataFrame(columns).assign(y=np.resize(["no", "yes"], rows))


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
@quick
@given(frame=tables())
def test_random_tables_read_back_equal(read, save, frame):
    dataset = read(save(frame)).dataset
    expected = frame.astype(dict.fromkeys(frame.select_dtypes("str"), "category"))
    pd.testing.assert_frame_equal(dataset.features, expected.drop(columns="y"))
    assert np.take(dataset.classes, dataset.labels).tolist() == frame.y.tolist()


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
def test_damage_is_read_or_refused(read, sample, save, tmp_path):
    whole, rng, answers = save(sample), np.random.default_rng(0), 0
    for place in rng.integers(0, len(whole), 25):
        for damaged in whole[:place], whole[:place] + rng.bytes(3) + whole[place + 3 :]:
            with suppress(InputError):
                assert read(damaged).report.rows <= 61
                answers += 1
    assert answers < 50
    assert [path.name for path in tmp_path.iterdir()] == ["upload"]


class TestHeader:
    @pytest.mark.parametrize("columns", [["a", "b", "y"], ["city", "y"], ["b", "city", "y"]])
    def test_absent(self, read, sample, columns):
        table = read(as_csv(sample[columns], header=False), str(len(columns)))
        assert (table.report.rows, table.report.target) == (60, f"column {len(columns)}")
        assert "no_header" in [warning.code for warning in table.warnings]

    def test_absent_above_a_column_of_numbers_and_words(self, read):
        assert read("more,p\n2,q\n3,p\n4,q\n5,p\n" * 5, "2").report.rows == 25

    @pytest.mark.parametrize("names", [[0, 1, 2], [2019, 2020, "y"], ["1st", "2nd", "y"]])
    def test_numbers_as_names(self, read, base, names):
        table = read(base.set_axis(names, axis=1), str(names[2]))
        assert table.dataset.digest() == read(base).dataset.digest()

    def test_wavelengths_as_names(self, read, sample):
        frame = sample.assign(city=sample.a**2).set_axis([400.5, 402.1, 404.9, "kind"], axis=1)
        assert read(frame, "4").report.target == "kind"

    @pytest.mark.parametrize(
        "top", ["Made by,Ann\n\na,y\n", "a,y\ncm,flag\n", "Size,Result\na,y\n"]
    )
    def test_among_rows_of_the_same_width(self, read, base, top):
        assert list(read(top + as_csv(base[["a", "y"]], header=False)).dataset.features) == ["a"]

    def test_absent_above_identifiers(self, read):
        rows = "".join(f"id{n},name{n},{'pq'[n % 2]}\n" for n in range(40))
        assert read(rows, "3", keep=("1",)).report.rows == 40

    def test_above_words_only(self, read, sample):
        assert read(sample[["city", "y"]]).report.rows == 60

    @pytest.mark.parametrize("top", ["q1,q2,y\nFast?,Cheap?,Again?\n", "Us,Us,You\nq1,q2,y\n"])
    def test_two_rows_above_words_only(self, read, top):
        table = read(top + "agree,neutral,no\nneutral,disagree,yes\nagree,agree,yes\n" * 10)
        assert (list(table.dataset.features), table.report.rows) == (["q1", "q2"], 30)

    def test_user_decides(self, read, base):
        assert read(base.set_axis([7, 3, 1], axis=1), "1", header=True).report.rows == 60
        assert read(base, "3", header=False).report.rows == 61


class TestArff:
    @pytest.mark.parametrize(
        "rows",
        [
            "1.5,1,01/02/2024,'not ok'\n0,3,?,ok\n?,3,02/02/2024,ok\n",
            "1.5, 1, '01/02/2024', \"not ok\"\n% a,b,c,d\n0,\t3,?,ok,\n\n?,3,02/02/2024,ok",
            "{0 1.5, 2 01/02/2024}\n{1 3, 2 ?, 3 ok}\n{0 ?, 1 3, 2 02/02/2024, 3 ok}\n",
        ],
        ids=["dense", "untidy", "sparse"],
    )
    def test_declared_types(self, read, rows):
        dataset = read(ARFF + rows).dataset
        assert dataset.classes == ("not ok", "ok")
        assert list(dataset.features["grade"].cat.categories) == ["1", "3"]
        np.testing.assert_equal(
            dataset.matrix(), [[1.5, 0, 45323], [0, 1, np.nan], [np.nan, 1, 45324]]
        )

    def test_keel_names_its_target(self, read):
        header = "@relation r\n@attribute Chd{0,1}\n@attribute class real [0.0, 9.5]\n"
        table = read(header + "@inputs class\n@outputs Chd\n@data\n0, 1.5\n1, <null>\n0, 2\n", None)
        assert table.report.target == "Chd"
        np.testing.assert_equal(table.dataset.matrix()[:, 0], [1.5, np.nan, 2])


@pytest.mark.parametrize("cells", [['"Weird', "plain", 'disc 12"'], ['"Weird', "plain", "other"]])
def test_lone_quotes_between_tabs_swallow_no_rows(read, cells):
    rows = "".join(f"{n % 7}\t{cells[n % 3]}\t{n % 2}\n" for n in range(60))
    assert read("a\ttitle\ty\n" + rows).dataset.features.title.tolist() == cells * 20


def test_quoted_lines_between_tabs(read, sample):
    frame = sample.replace("Bern", "Bern\nOst")
    assert read(as_csv(frame, sep="\t")).dataset.features.city.tolist() == frame.city.tolist()


@pytest.mark.parametrize("form", ["csv", "parquet", "xlsx"])
def test_times_of_day(read, base, form):
    frame = base.assign(start=pd.date_range("2024", periods=60, freq="7min").time)
    assert read(FORMATS[form](frame)).dataset.features.start.tolist() == list(420 * base.index)


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"'absent\.csv' cannot be opened"):
        read_table(tmp_path / "absent.csv")


def test_parquet_strings_stay_categories(read, base):
    labels = ["yes"] * 30 + ["no"] * 29 + ["YES"]
    table = read(
        base.assign(b=base.b.astype(str), y=labels).set_axis(base.index**2 + 0).to_parquet()
    )
    assert table.dataset.categorical.tolist() == [False, True]
    assert table.dataset.classes == ("YES", "no", "yes")


def test_workbook_with_several_sheets(read, base):
    with pd.ExcelWriter(saved := io.BytesIO()) as book:
        pd.DataFrame({"notes": range(500), "by": "me"}).to_excel(
            book, sheet_name="Notes", index=False
        )
        base.to_excel(book, sheet_name="Data", index=False)
        base[:20].to_excel(book, sheet_name="Part", index=False)
    table = read(saved.getvalue())
    assert table.report.rows == 60
    assert "Read the sheet 'Data'" in table.warnings[0].message
    assert read(saved.getvalue(), sheet="Part").report.rows == 20


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        ("[[1, 2], [3, 4]]", "JSON"),
        ("INSERT INTO t VALUES (1, 'p');\n", "SQL"),
        ("y\n1\n0\n", "only one column"),
        ("a,b,y\n1,2,p\n1,2,3,q\n4,5,p\n", "Line 3 has 4 values"),
        ("a,b,y\n1,2,p\n1;2;q\n4,5,p\n", "Line 3 has 1 value "),
        ("a,b,y\n1,2,p\n3,4,q\n4,5", "Line 4 has 2 values"),
        ("a,b,y\n1,2\n3,4,q\n4,5,p\n", "Line 2 has 2 values"),
        ("a,y\n" + "1,p\n2,q\n" * 100 + '3,"p\n4,q\n', "Line 202 cannot be split"),
        (ARFF + "1,1,?,ok\n1,ok\n", "Line 9 is not a row"),
        (ARFF + "{0 1}\n{7 1}\n", "Line 9 is not a row"),
        (ARFF + "{0 1}\n{4 1}\n", "Line 9 is not a row"),
        ("@relation r\n@attribute y {" + "'a', " * 99, "Line 2 does not declare"),
        (gzip.compress(b"a,y\n1,p\n" * 99, mtime=0)[:-9], "damaged or incomplete"),
    ],
)
def test_malformed_files(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@pytest.mark.parametrize("save", FORMATS.values(), ids=FORMATS)
@pytest.mark.parametrize(
    ("limit", "size"), [("rows", 60), ("columns", 4), ("cells", 240), ("classes", 2)]
)
def test_limits_are_exact(read, sample, save, limit, size):
    assert read(save(sample), limits=Limits(**{f"max_{limit}": size})).report.rows == 60
    with pytest.raises(LimitError, match=f"max_{limit}"):
        read(save(sample), limits=Limits(**{f"max_{limit}": size - 1}))


@pytest.mark.parametrize("form", ["gzip", "parquet", "xlsx"])
def test_unpacked_size_counts(read, form):
    packed = FORMATS[form](pd.DataFrame({"a": [f"{n:0999}x" for n in range(200)], "y": "p"}))
    with pytest.raises(LimitError, match="max_bytes"):
        read(packed, limits=Limits(max_bytes=2 * len(packed)))


def test_tiny_files_of_huge_tables(read):
    attributes = "".join(f"@attribute a{n} real\n" for n in range(10_000))
    with pytest.raises(LimitError, match="max_cells"):
        read(f"@relation r\n{attributes}@data\n" + "{}\n" * 100_000)
    with pytest.raises(LimitError, match="line is longer"):
        read(gzip.compress(b"a,y\n1,p\n" + b"," * 2**25, 1))
    book = Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(saved := io.BytesIO())
    with pytest.raises(LimitError):
        read(saved.getvalue())


def test_shared_string_counts_for_each_use(read):
    saved = as_xlsx(pd.DataFrame({"a": ["x"] * 500, "y": ["p", "q"] * 250}))
    with ZipFile(io.BytesIO(saved)) as source, ZipFile(shared := io.BytesIO(), "w") as book:
        for name in set(source.namelist()) - {"xl/sharedStrings.xml"}:
            book.writestr(
                name, re.sub(rb' t="\w+"><is>.*?</is>', b' t="s"><v>0</v>', source.read(name))
            )
        book.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 30_000}</t></si></sst>")
    with pytest.raises(LimitError, match="max_bytes"):
        read(shared.getvalue(), limits=Limits(max_bytes=10**6))


@pytest.mark.skipif(sys.platform != "linux", reason="Elsewhere a file's name must be text")
@pytest.mark.parametrize("suffix", ["csv", "csv.gz", "parquet"])
def test_a_path_need_not_be_utf_8(tmp_path, suffix):
    frame = pd.DataFrame({"size": [n * 7 % 11 + 0.5 for n in range(40)], "target": ["a", "b"] * 20})
    save = frame.to_parquet if suffix == "parquet" else frame.to_csv
    save(plain := tmp_path / f"plain.{suffix}", index=False)
    odd = plain.rename(tmp_path / os.fsdecode(b"caf\xe9"))
    assert read_table(odd, name="table").report.rows == 40
