"""Models that release 0.1.0 stored keep their ids and their answers."""

import re
from pathlib import Path

import pytest

from samo import bundled
from samo.advisor.advisor import Advisor
from samo.advisor.model import Model
from samo.store.folder import read_folder
from samo.tables.report import TableReport

DUMP = Path(__file__).parents[1] / "store" / "released" / "0001.sql"
MODELS = Path(__file__).with_name("released")


@pytest.fixture(scope="module")
def shipped():
    return read_folder(bundled.METABASE)


def test_a_database_row_is_written_back_as_it_was():
    [row] = re.findall(r"^INSERT INTO models .*", DUMP.read_text(), re.MULTILINE)
    stored = re.findall(r"'(\{.*?\})'", row)
    model = Model.model_validate_json(stored[-1])
    assert [part.model_dump_json() for part in (model.plan, model.held_out, model)] == stored


@pytest.mark.parametrize(
    ("model_id", "leaders", "fourth_nearest"),
    [
        ("c624ee57a7e3", {"svm": 0.2689, "mlp": 0.25384, "cnn": 0.2521}, "turkiye-student"),
        ("13c0fd714118", {"lr": 0.26678, "svm": 0.2654, "mlp": 0.25985}, "abalone-3class"),
    ],
)
def test_they_answer_as_they_did(shipped, model_id, leaders, fourth_nearest):
    stored = [Model.model_validate_json(path.read_bytes()) for path in MODELS.iterdir()]
    [model] = [model for model in stored if model.id == model_id]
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
