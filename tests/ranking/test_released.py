"""Models that release 0.1.0 stored keep their ids and their answers."""

import re
from pathlib import Path

import pytest

from samo import bundled
from samo.metabase.folder import read_folder
from samo.metabase.ranker import Ranker
from samo.ranking.advisor import Advisor
from samo.tables.report import TableReport

DUMP = Path(__file__).parents[1] / "store" / "released" / "0001.sql"
IDS = """13c0fd714118 c624ee57a7e3 daa1cc9f763e e1f8dfbd0527 dc44c53fa8d0 6490fe1d97ae 067bb7c73d64
    349925cfb999 163768ff221c 6205159d96e0 7985a554507f dfd60611aeb7 f6bc8f69def0 36fb09fad777
    d5a1b5180157 52ee1f239cd5"""


@pytest.fixture(scope="module")
def shipped():
    return read_folder(bundled.METABASE)


def test_a_database_row_is_written_back_as_it_was():
    [row] = re.findall(r"^INSERT INTO models .*", DUMP.read_text(), re.MULTILINE)
    stored = re.findall(r"'(\{.*?\})'", row)
    model = Ranker.model_validate_json(stored[-1])
    assert [part.model_dump_json() for part in (model.plan, model.held_out, model)] == stored


def test_the_shipped_models_keep_their_ids(shipped):
    assert {model.id for model in shipped.models} == set(IDS.split())


@pytest.mark.parametrize(
    ("model_id", "leaders", "fourth_nearest"),
    [
        ("c624ee57a7e3", {"svm": 0.2689, "mlp": 0.25384, "cnn": 0.2521}, "turkiye-student"),
        ("13c0fd714118", {"lr": 0.26678, "svm": 0.2654, "mlp": 0.25985}, "abalone-3class"),
    ],
)
def test_they_answer_as_they_did(shipped, model_id, leaders, fourth_nearest):
    [model] = [model for model in shipped.models if model.id == model_id]
    snapshot = shipped.snapshots[model.snapshot_id]
    advisor, abalone = Advisor(model, snapshot), snapshot.datasets[0]
    report = TableReport(
        name="t", target="y", rows=200, classes=2, class_counts={"a": 100, "b": 100}, columns=()
    )
    advice = advisor.advise(abalone.features, abalone.probe if model.plan.probe else None, report)
    scores = {entry.algorithm: entry.expected_score for entry in advice.ranking[:3]}
    assert scores == pytest.approx(leaders, abs=5e-4)
    assert advice.similar_datasets[3].name == fourth_nearest
    assert not advisor.drifted
