"""New rows: each row of data comes out once and in order, however the file was saved."""

import gzip

import numpy as np
import pandas as pd
import pytest

from samo.errors import InputError
from samo.tables.formats import columnar, raw, regular
from samo.tables.formats.batches import read_batches
from samo.tables.names import distinct_names
from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import table_from_frame
from tests.tables.exports import EXPORTS, WORDS, csv, libsvm, survey, xlsx


@pytest.fixture
def batches(tmp_path):
    def batches(content, known=("a", "b", "city", "y"), numeric=("a", "b"), limits=None):
        path = tmp_path / "new"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_batches(path, ReadOptions(target="y"), limits or Limits(), known, numeric))

    return batches


@pytest.fixture(scope="module")
def clean():
    return table_from_frame(survey(), ReadOptions(target="y"))


def column(parts, name):
    at = distinct_names(parts[0].names).index(name)
    return [cell for part in parts for cell in part.columns[at].to_pylist()]


@pytest.mark.parametrize("form", EXPORTS)
@pytest.mark.parametrize(("rows", "labelled"), [(60, True), (60, False), (1, False)])
def test_every_export(batches, clean, form, rows, labelled):
    frame = survey(rows) if labelled else survey(rows).drop(columns="y")
    cells = [clean.schema.transform(part).cells for part in batches(EXPORTS[form](frame))]
    np.testing.assert_equal(np.concatenate(cells), clean.dataset.inputs.cells[:rows])


@pytest.mark.parametrize("encoding", WORDS)
def test_encodings(batches, encoding):
    frame = survey(3).assign(city=WORDS[encoding])
    assert column(batches(csv(frame, encoding)), "city") == WORDS[encoding]


def test_an_empty_row_of_a_sheet_is_a_blank_line(batches):
    (part,) = batches(xlsx(survey(3), lambda sheet: sheet.insert_rows(3)))
    assert (part.row_numbers.tolist(), part.skipped["empty"]) == ([2, 4, 5], [3])


def test_merged_cells(batches):
    content = xlsx(survey(3), lambda sheet: sheet.merge_cells("C2:C4"))
    assert column(batches(content), "city") == ["Bern"] * 3


@pytest.mark.parametrize("labels", [["y"], []])
def test_libsvm_gets_every_known_column(batches, labels):
    parts = batches(libsvm(survey(3)[["a", "b", *labels]][1:]), ["label", "f1", "f2", "f3"])
    assert (column(parts, "f2"), column(parts, "f3")) == ([7, 3], [0, 0])


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("a,b,city\n", []),
        ("city,a,b,y\nOslo,,,\nRome,1,2,?\n", [2, 3]),
        ("a,b,city\n,,\n1,2,Bern\n\n,,\n3,4,Oslo\n,,\n", [2, 3, 5, 6, 7]),
        ("a,b,city\n1,2,Bern\n,,\n,,\nSource: us\n\n", [2]),
        ("Spring survey\n\nA;B;City\n1,5;2;Bern\n", [4]),
        ("a,b,city\n1,2,Bern\na,b,city\n3,4,Oslo\n", [2, 4]),
        ("a,b,city\n1,2,Bern\n3,4,Oslo\nTotal,6,\n", [2, 3]),
        ("a,b,city\n1,2,Bern\nnot asked,not asked,Oslo\n,,New York\nn/a,x,Rome\n", [2, 3, 4, 5]),
        ("0.5,2,Bern\n", [1]),
    ],
)
def test_rows_of_data(batches, text, numbers):
    assert np.concatenate([part.row_numbers for part in batches(text)]).tolist() == numbers


def test_one_column(batches):
    parts = batches('city\nSan José\n""\nBern, Ost\n', ["city", "y"], [])
    assert column(parts, "city") == ["San José", "", "Bern, Ost"]


def test_words_are_no_header_if_training_had_none(batches):
    parts = batches("red,round\nblue,\n", ["", "", ""], [])
    assert column(parts, "column 2") == ["round", ""]


def test_numbers_as_names(batches):
    assert column(batches("0,1\n0,1\n1,0\n", ["0", "1", "y"], ["0", "1"]), "1") == ["1", "0"]


def test_a_broken_row_is_refused_and_not_skipped(batches):
    with pytest.raises(InputError, match="Line 3 has 2 values"):
        batches("a,b,city\n1,2,Bern\n3,4\n5,6,Oslo\n")


@pytest.mark.parametrize(
    "save",
    [
        csv,
        lambda frame: gzip.compress(csv(frame) + b"Source: us\n"),
        pd.DataFrame.to_parquet,
        *map(EXPORTS.get, ["arrow stream", "json lines", "arff comments"]),
    ],
)
def test_streams_past_the_limits(batches, monkeypatch, save):
    monkeypatch.setattr(regular, "_BLOCK", 1)
    monkeypatch.setattr(regular, "_BLOCK_PER_COLUMN", 500)
    monkeypatch.setattr(raw, "_BATCH_CELLS", 1)
    monkeypatch.setattr(columnar, "_BATCH_ROWS", 200)
    frame = survey(700)
    parts = batches(save(frame), limits=Limits(max_rows=10, max_bytes=10, max_cells=10))
    assert max(len(part.row_numbers) for part in parts) <= 200
    assert list(map(float, column(parts, "b"))) == frame.b.tolist()
    assert (np.diff(np.concatenate([part.row_numbers for part in parts])) == 1).all()
