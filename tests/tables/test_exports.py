"""What surveys, statistics packages and warehouses export reads as its clean twin does."""

import io
import json
import tarfile
from contextlib import suppress
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pydantic import ValidationError

from samo.errors import InputError, LimitError
from samo.tables.formats import regular
from samo.tables.options import Limits, ReadOptions
from samo.tables.preview import preview
from samo.tables.reading import table_from_frame
from tests.tables import exports
from tests.tables.exports import EXPORTS, WORDS, csv, parquet, saved_by, survey, xlsx, zipped

PACKED = ["zip", "zipped parquet", "bz2", "xz", "zstd", "json lines", "ods"]
BINARY = [*PACKED, "json", "feather", "arrow stream", "xls", "spss", "stata", "sas"]


def codes(table):
    return [warning.code for warning in table.warnings]


def dropped(table):
    return {rows.reason: rows.first for rows in table.report.dropped_rows}


@pytest.mark.parametrize("form", EXPORTS)
def test_same_as_the_clean_file(read, form):
    dataset, clean = read(EXPORTS[form](survey())).dataset, read(survey()).dataset
    pd.testing.assert_frame_equal(dataset.features, clean.features)
    assert (dataset.classes, dataset.digest()) == (clean.classes, clean.digest())


@pytest.mark.parametrize("form", BINARY)
def test_damage_is_read_or_refused(read, form, tmp_path):
    whole = EXPORTS[form](survey())
    for place in np.random.default_rng(0).integers(0, len(whole), 6):
        for damaged in whole[:place], whole[:place] + b"\xfe\x01" + whole[place + 2 :]:
            with suppress(InputError):
                assert read(damaged).report.rows <= 60
    with pytest.raises(LimitError, match="max_rows"):
        read(whole, limits=Limits(max_rows=59))
    assert [path.name for path in tmp_path.iterdir()] == ["upload"]


@pytest.mark.parametrize("form", PACKED)
def test_unpacked_size_counts(read, form):
    packed = EXPORTS[form](survey().assign(city=[f"{n:0999}x" for n in range(60)]))
    with pytest.raises(LimitError, match="max_bytes"):
        read(packed, limits=Limits(max_bytes=len(packed) + 100))


def test_a_file_of_many_blocks(read, monkeypatch):
    content = csv(survey(600)) + b'1,2,"Bern\nOst",no\nSource: us\n'
    whole = read(content)
    monkeypatch.setattr(regular, "_BLOCK", 1)
    monkeypatch.setattr(regular, "_BLOCK_PER_COLUMN", 200)
    assert read(content).dataset.digest() == whole.dataset.digest()
    assert dropped(read(content)) == {"comment or footnote": (604,)}


class TestRows:
    @pytest.mark.parametrize(
        ("form", "skipped"),
        [
            ("qualtrics", {"units or notes on the columns": (2, 3)}),
            ("types above", {"above the table": (1,)}),
            ("last note", {"note below the table": (62,)}),
            ("note among rows", {"title or note": (31,)}),
            ("title among rows", {"comment or footnote": (31,)}),
        ],
    )
    def test_what_is_skipped_is_reported(self, read, form, skipped):
        assert dropped(read(EXPORTS[form](survey()))) == skipped

    @pytest.mark.parametrize("answers", [("1", "2", "5"), ("agree", "neutral", "disagree")])
    def test_questions_and_notes_around_any_answers(self, read, answers):
        top = 'Q1,Q2,y\nHow much?,How often?,y\n{"Id":"QID1"},{"Id":"QID2"},{"Id":"y"}\n'
        rows = "".join(f"{answers[n % 3]},{answers[n // 20]},{'pq'[n % 2]}\n" for n in range(60))
        table = read(top + rows + "See the,notes in,sheet 2\n")
        assert table.report.class_counts == {"p": 30, "q": 30}
        assert list(table.dataset.features) == ["Q1", "Q2"]

    @pytest.mark.parametrize("target", ["Gender", None])
    @pytest.mark.parametrize("ticks", [False, True])
    def test_two_rows_make_one_header(self, read, ticks, target):
        top = "RespondentID,Rank these,,,Gender\n,Tea,Coffee,Juice,Response\n"
        cells = ["Tea,,Juice", ",Coffee,", "Tea,Coffee,"] if ticks else ["1,2,3", "3,1,2", "2,3,1"]
        rows = "".join(f"{2_700_009_000 - n**2},{cells[n % 3]},{'FM'[n % 2]}\n" for n in range(60))
        table = read(top + rows, target or "5")
        assert (table.report.target, table.report.rows) == ("Gender", 60)
        assert list(table.dataset.features) == ["Tea", "Coffee", "Juice"]

    def test_repeated_title_in_the_target_column(self, read):
        page = "Results by region,,\n" + csv(survey(30)[["y", "a", "b"]], header=False).decode()
        assert read("y,a,b\nno,1,2\n" + page * 2).report.class_counts == {"no": 31, "yes": 30}

    @pytest.mark.parametrize("at", [1, 30, 61])
    @pytest.mark.parametrize(
        "row",
        [
            "not asked,not asked,Bern,rare",
            "not asked,4,Los Angeles,rare",
            ",,Oslo,rare",
            "x,y,z,no",
        ],
    )
    def test_odd_rows_of_data_stay(self, read, at, row):
        assert read(exports.with_line(survey(), at, row)).report.rows == 61

    def test_a_nameless_column_takes_no_row_for_its_name(self, read):
        rows = csv(survey()[["city", "city", "y"]], header=False).decode()
        assert read("city,,y\nOslo,Bern,rare\n" + rows).report.rows == 61


class TestColumns:
    @pytest.mark.parametrize("name", ["RespondentID", "number"])
    def test_long_identifier_that_falls_unevenly(self, read, name):
        ids = 2_700_000_000 - np.cumsum(np.random.default_rng(0).integers(1, 90_000, 60))
        frame = survey().sort_values("y").assign(**{name: ids})
        assert list(read(frame).dataset.features) == ["a", "b", "city"]
        assert name in read(frame, keep=(name,)).dataset.features

    @pytest.mark.parametrize(("name", "used"), [("Id", False), ("rank", True)])
    def test_a_preview_judges_identifiers_as_a_run_does(self, read, tmp_path, name, used):
        frame = survey()
        frame[name] = (frame.index % 2 + np.random.default_rng(0).normal(0, 0.6, 60)).argsort()
        frame[name] = frame[name].argsort() + 1
        run = read(frame).report.columns[-1]
        shown = preview(tmp_path / "upload", ReadOptions(target="y"), Limits()).columns[-1]
        assert (shown.kind, shown.used) == (run.kind, used) == (run.kind, run.used)

    @pytest.mark.parametrize("name", ["paid", "ACID"])
    def test_large_amounts_stay(self, read, name):
        amounts = np.sort(np.random.default_rng(0).integers(10**7, 10**10, 60))
        assert name in read(survey().sort_values("y").assign(**{name: amounts})).dataset.features

    @pytest.mark.parametrize("others", [["open", "late", "new"], np.arange(977) / 7])
    @pytest.mark.parametrize(("positives", "leaks"), [(165, True), (100, False)])
    def test_one_value_that_holds_a_rare_class(self, read, others, positives, leaks):
        i = np.arange(4000)
        marked = (i < positives) | (i >= 3996)
        status = np.where(marked, "999", np.resize(others, 4000))
        table = read(pd.DataFrame({"a": i / 7, "status": status, "y": i < 176}))
        assert ("leak" in codes(table)) == leaks

    def test_libsvm(self, read):
        dataset = read(exports.libsvm(survey()), None).dataset
        assert (list(dataset.features), dataset.classes) == (["f1", "f2"], ("0", "1"))
        assert dataset.digest() == read(survey()[["a", "b", "y"]]).dataset.digest()
        assert read("0 1:3 2:7\n1 1:4 2:8\n" * 2, None).dataset.features.f2.tolist() == [7, 8, 7, 8]
        with pytest.raises(LimitError, match="max_columns"):
            read("0 1:3\n1 999999999:1\n")

    def test_times_of_day_are_not_libsvm(self, read):
        table = read("0 9:30\n1 10:15\n" * 9, "1")
        assert table.dataset.features["column 2"][0] == 34_200

    @pytest.mark.parametrize(
        ("pattern", "spelling"),
        [
            ("yyyyMMdd", "%Y%m%d"),
            ("EEEE, d MMMM yy 'at' h:mm a", "%A, %d %B %y at %I:%M %p"),
            ("yyyy-DDD HH:mm:ss.SSSZ", "%Y-%j 01:00:00.000+0100"),
        ],
    )
    def test_arff_dates_as_declared(self, read, pattern, spelling):
        days = pd.date_range("2024-02-01", periods=4).strftime(spelling)
        rows = "".join(f"'{day}',{'pq'[n % 2]}\n" for n, day in enumerate(days))
        header = f'@relation r\n@attribute d date "{pattern}" % UTC\n@attribute y {{p,q}}\n@data\n'
        assert read(header + rows).dataset.features.d.tolist() == [45323, 45324, 45325, 45326]

    @pytest.mark.parametrize("quote", ["'", ""])
    def test_arff_percentages_are_no_comments(self, read, quote):
        low, high = f"{quote}5%{quote}", f"{quote}9%{quote}"
        header = f"@relation r\n@attribute a real\n@attribute y {{{low},{high}}}\n@data\n"
        table = read(header + f"1,{low} % it's fine\n2,{high},{{3}}\n" * 2)
        assert table.dataset.classes == ("5%", "9%")
        assert "ignored_weights" in codes(table)

    @pytest.mark.parametrize("save", ["to_parquet", "to_feather"])
    def test_as_the_frame_itself(self, read, save):
        frame = survey().assign(
            grade=pd.Categorical([1, 2, None] * 20),
            share=pd.Categorical([0.5, 1.0] * 30),
            month=pd.period_range("2020-01", periods=60, freq="M"),
            span=pd.interval_range(0, 60),
        )
        frame = frame.set_axis(pd.Index(frame.index**2 % 7, name="key"))
        own = table_from_frame(frame, ReadOptions(target="y")).dataset
        saved = read(saved_by(getattr(frame, save))).dataset
        assert list(own.features) == ["a", "b", "city", "grade", "share", "month"]
        assert saved.digest() == own.digest()

    def test_extension_types_are_read_as_they_are_stored(self, read):
        notes = pa.array(['{"a": 1}', "[]"] * 30, pa.json_())
        tensors = pa.FixedShapeTensorArray.from_numpy_ndarray(np.ones((60, 2)))
        table = read(parquet(survey(), {"notes": notes, "tensors": tensors}))
        assert list(table.dataset.features) == ["a", "notes", "b", "city"]

    def test_lists_are_not_loaded_and_count_for_no_limit(self, read):
        lists = pa.array([np.arange(2000.0) + n * 2000 for n in range(60)])
        content = parquet(survey(), {"lists": lists}, compression="zstd", use_dictionary=False)
        table = read(content, limits=Limits(max_bytes=len(content)))
        assert "unusable_column" in codes(table)

    def test_json_keys_may_nest_and_come_late(self, read):
        records = [{"y": n % 2, "at": {"x": n / 7} if n else None, "tags": [n]} for n in range(20)]
        records[-2]["late"] = records[-1]["late"] = "yes"
        features = read("\n".join(map(json.dumps, records))).dataset.features
        assert (list(features), features["at.x"][7]) == (["at.x", "late"], 1)

    def test_sas_takes_labels_from_the_catalogue_in_its_archive(self, read, monkeypatch):
        # No library writes a catalogue.
        catalogue = SimpleNamespace(value_labels={"ANSWER": {0.0: "no", 1.0: "yes"}})
        monkeypatch.setattr(pyreadstat, "read_sas7bcat", lambda *_, **__: (None, catalogue))
        frame, formats = survey().assign(y=[0, 1] * 30), {"y": "ANSWER"}
        data = saved_by(lambda to: pyreadstat.write_sas7bdat(frame, to, variable_format=formats))
        archive = zipped(**{"t.sas7bdat": data, "formats.sas7bcat": "labels"})
        assert read(archive).dataset.classes == ("no", "yes")


class TestEncodings:
    @pytest.mark.parametrize("encoding", WORDS)
    def test_detected_and_named(self, read, encoding):
        table = read(csv(survey().assign(y=WORDS[encoding] * 20, city="x"), encoding))
        assert (list(table.dataset.classes), table.report.encoding) == (WORDS[encoding], encoding)
        assert ("guessed_encoding" in codes(table)) == (encoding != "utf-16")

    def test_pounds_from_a_spreadsheet(self, read):
        frame = survey().assign(b=[f"£{n}.50" for n in range(60)], city="x")
        assert read(csv(frame, "cp1252")).dataset.features.b[3] == 3.5

    def test_overridden(self, read):
        content = csv(survey().assign(y=["£5", "½"] * 30), "cp850")
        table = read(content, encoding="IBM850")
        assert (table.dataset.classes, table.report.encoding) == (("£5", "½"), "cp850")
        with pytest.raises(InputError, match="not all in utf-8"):
            read(content, encoding="utf-8")

    @pytest.mark.parametrize("name", ["klingon", "zlib", "punycode", "\0"])
    def test_unknown(self, name):
        with pytest.raises(ValidationError, match="no such encoding"):
            ReadOptions(encoding=name)

    @pytest.mark.parametrize("shift", range(3))
    def test_character_across_the_end_of_the_sample(self, read, shift):
        rows = f"1,{'東京' * 5000},p\n2,😀,q\n" * 40
        assert read(f"a{'a' * shift},b,y\n{rows}").report.encoding == "utf-8"


class TestSheets:
    @pytest.mark.parametrize("form", ["xlsx", "ods"])
    def test_merged_value_stands_in_each_cell(self, read, form):
        frame = survey().sort_values(["y", "city"]).set_index(["y", "city"])
        engine = {"xlsx": "openpyxl", "ods": "odf"}[form]
        frame.to_excel(saved := io.BytesIO(), engine=engine, startrow=2, startcol=1)
        clean = read(frame.reset_index()).dataset
        assert read(saved.getvalue()).dataset.digest() == clean.digest()

    def test_merged_title_and_note_are_no_rows(self, read):
        def decorate(sheet):
            sheet.insert_rows(1)
            sheet["A1"], sheet["A63"] = "Survey", "Provisional"
            sheet.merge_cells("A1:B1")
            sheet.merge_cells("A63:B63")

        assert read(xlsx(survey()[["city", "y"]], decorate)).report.rows == 60

    @pytest.mark.parametrize(("cell", "value"), [("B1", None), ("G9", "check this")])
    def test_the_sheet_that_is_shown_is_read(self, read, tmp_path, cell, value):
        def add_sheet(sheet):
            sheet[cell] = value
            second = sheet.parent.create_sheet("Pilot")
            for row in [["a", "b", "city", "y"], *survey(20).to_numpy().tolist()]:
                second.append(row)
            exports.with_hidden_sheet(sheet)

        report = read(xlsx(survey(), add_sheet)).report
        shown = preview(tmp_path / "upload", ReadOptions(), Limits())
        assert (shown.sheet, shown.rows) == (report.sheet, report.rows) == ("Sheet", 60)
        assert shown.sheets == ["Sheet", "Pilot"]

    def test_hidden_sheet_on_request(self, read):
        assert read(EXPORTS["hidden sheet"](survey()), sheet="Old").report.rows == 90

    def test_far_value_is_named(self, read):
        with pytest.raises(LimitError, match="row 1,048,576 and column 40"):
            read(xlsx(survey(), lambda sheet: sheet.cell(1_048_576, 40, "x")))

    def test_ods_rows_count_as_often_as_they_repeat(self, read):
        with ZipFile(io.BytesIO(exports.ods(survey(4)))) as book:
            parts = {name: book.read(name) for name in book.namelist()}
        repeated = b'<table:table-row table:number-rows-repeated="9000000"'
        parts["content.xml"] = parts["content.xml"].replace(b"<table:table-row", repeated)
        with pytest.raises(LimitError, match="as far as row"):
            read(zipped(**parts))

    def test_archive_of_several_tables(self, read):
        archive = zipped(**{"train.csv": csv(survey()), "data/test.csv": csv(survey(20))})
        with pytest.raises(InputError, match=r"'train\.csv'.*'data/test\.csv'.*`sheet`"):
            read(archive)
        report = read(archive, sheet="data/test.csv").report
        assert (report.sheet, report.rows) == ("data/test.csv", 20)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"a": 1, "y": 2}, {"a": 2, "y": 1}', "Is the file complete"),
        ('{"a": 1, "y": 2}\n{"a": 2, y}\n', "Record 2 is not valid"),
        (survey().to_json(), "one record for each row"),
        (zipped(), "archive is empty"),
        (tarfile.TarInfo("t.csv").tobuf(), "tar archive"),
        ("0,1 1:0.5\n1 1:0.25\n", "several labels"),
    ],
    ids=lambda value: value if len(value) < 24 else "",
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)
