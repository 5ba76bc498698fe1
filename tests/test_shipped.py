"""A fresh clone, end to end: the real server on the meta-base and the models that ship."""

import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import httpx2
import pytest

from samo import bundled
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE, CATALOGUES
from samo.metabase.entries import snapshot_of
from samo.metabase.folder import read_folder, write_folder
from samo.tasks.metrics import MEASURED, METRICS
from tests.waiting import eventually

EXAMPLE = Path(__file__).parents[1] / "examples" / "churn.csv"


@pytest.fixture(scope="module")
def shipped():
    return read_folder(bundled.METABASE)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMO_HOME", str(tmp_path))
    log = tmp_path / "log"
    command = [sys.executable, "-m", "samo", "serve", "--port", "0"]
    with log.open("w") as sink, subprocess.Popen(command, stdout=sink, stderr=sink) as process:
        try:
            address = eventually(lambda: re.search(r"http://127\.0\.0\.1:\d+", log.read_text()))
            with httpx2.Client(base_url=address[0], timeout=180, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


@pytest.mark.parametrize(("task", "datasets"), [("classification", 420), ("regression", 160)])
def test_nearly_all_of_the_meta_base_is_measured_by_todays_code(shipped, task, datasets):
    known = snapshot_of(shipped.entries, task=task).datasets
    assert len(known) >= datasets
    for metric in MEASURED[task]:
        scores = sum(len(each.scores[metric]) for each in known)
        assert scores >= 0.97 * len(CATALOGUES[task]) * len(known)


def test_every_metric_has_both_models_trained_on_the_shipped_tables(shipped):
    slots = {(model.plan.metric, model.plan.probe) for model in shipped.models}
    assert slots == set(product(METRICS, (True, False)))
    snapshots = {task: snapshot_of(shipped.entries, task=task).id for task in CATALOGUES}
    assert {(m.plan.task, m.snapshot_id) for m in shipped.models} == set(snapshots.items())


def test_the_folder_is_exactly_an_export_in_files_of_modest_size(shipped, tmp_path):
    write_folder(tmp_path, shipped)
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        assert path.read_bytes() == (bundled.METABASE / path.relative_to(tmp_path)).read_bytes()
        assert path.stat().st_size < 3_000_000


def test_a_first_start_ranks_the_example(server, shipped):
    assert shipped.models
    eventually(lambda: server.get("/readyz").status_code == 200)
    upload = {"file": (EXAMPLE.name, EXAMPLE.read_bytes())}
    response = server.post("/v1/recommendations", files=upload, data={"target": "churned"})
    answer = response.json()
    assert response.status_code == 201
    assert {ranked["algorithm"] for ranked in answer["ranking"]} == set(PAPER)
    assert {ranked["algorithm"] for ranked in answer["beyond"]} == CATALOGUE.keys() - set(PAPER)
    assert answer["model"]["id"] in {model.id for model in shipped.models}
