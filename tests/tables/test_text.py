"""Which columns are offered as free text, and that the text stays with its rows."""

from hashlib import sha256
from uuid import UUID

import numpy as np
import pytest

from samo.metabase.samples import read_sample, write_sample

ROW = range(60)
WORDS = ["senior", "junior", "night", "field", "sales", "data", "head", "deputy"]
TITLES = [f"{WORDS[n % 8]} {WORDS[n // 8]}" for n in ROW]


def test_phrases_are_text_and_change_nothing_for_the_nine(read, base):
    table = read(base.assign(note=["", "N/A", *TITLES[2:]]))
    assert table.dataset.inputs.texts[:, 0].tolist() == ["", "", *TITLES[2:]]
    assert table.dataset.digest() == read(base).dataset.digest()
    assert table.report.columns[-1].used
    assert "free_text" in {warning.code for warning in table.warnings}


def test_many_levels_of_phrases_are_a_category_and_text(read, base):
    dataset = read(base.assign(title=TITLES).loc[[*ROW] * 3]).dataset
    assert len(dataset.features.title.cat.categories) == 60
    assert dataset.inputs.texts[:, 0].tolist() == TITLES * 3


@pytest.mark.parametrize(
    "name",
    [
        "r{}".format,
        "Patient number {}".format,
        lambda n: str(UUID(int=7**40 * n)),
        lambda n: sha256(bytes(n)).hexdigest(),
    ],
)
def test_identifiers_are_no_text(read, base, name):
    table = read(base.assign(id=[*map(name, ROW)]))
    assert (table.report.columns[-1].kind, table.dataset.inputs.shape) == ("identifier", (60, 2))


def test_text_on_request(read, base):
    dataset = read(base.assign(tag=["007", "x y", "z"] * 20), text=("tag",)).dataset
    assert (list(dataset.features), dataset.inputs.texts[0, 0]) == (["a", "b"], "007")


def test_a_table_of_text_alone_reads_new_text_without_doubts(read, base):
    inputs, doubts = read(base[["y"]].assign(note=TITLES)).schema.read([{"note": "new words"}])
    assert (inputs.texts.tolist(), doubts) == ([["new words"]], [])


def test_a_saved_sample_keeps_texts_and_dates(read, base, tmp_path):
    days = [f"2024-01-{n % 28 + 1:02}" for n in ROW]
    dataset, rows = read(base.assign(note=TITLES, day=days)).dataset, np.array([9, 2, 5])
    write_sample(dataset.take(rows), tmp_path / "sample")
    np.testing.assert_equal(
        vars(read_sample(tmp_path / "sample").inputs), vars(dataset.inputs[rows])
    )
