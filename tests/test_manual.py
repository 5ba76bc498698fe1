"""The manual's commands and code run as they are printed, and the three doors agree."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from samo.app.service import Service
from samo.metabase.folder import write_folder
from samo.settings import Settings
from tests.synthetic import make_metabase
from tests.web.browsing import serving

ROOT = Path(__file__).parents[1]
USE = (ROOT / "README.md").read_text().partition("\n## Use\n")[2].partition("\n## ")[0]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text()
PYTHON_PAGE = (ROOT / "docs/python.md").read_text()


@pytest.fixture(scope="module")
def metabase(tmp_path_factory):
    metrics = ("accuracy", "f1", "roc_auc", "rmse", "mae")
    folder = tmp_path_factory.mktemp("metabase")
    write_folder(folder, make_metabase(*((metric, True) for metric in metrics)))
    return folder


@pytest.fixture(autouse=True)
def _in_a_checkout(monkeypatch, tmp_path, metabase):
    """Its ./run uses the environment that runs the tests."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "run").write_text('#!/bin/sh\nexec "$@"\n')
    (tmp_path / "run").chmod(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("SAMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SAMO_METABASE", str(metabase))
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)


def shell(commands):
    done = subprocess.run(["sh", "-ec", commands], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def python(page):
    names = {}
    exec("\n".join(blocks(page, "python")), names)
    return names


def test_the_readmes_three_doors_give_one_ranking():
    lines = "".join(blocks(USE, "sh")).splitlines()
    [curl] = [line for line in lines if line.startswith("curl ")]
    [command] = [line for line in lines if line.startswith("./run samo recommend ")]
    assert "http://127.0.0.1:8000/" in curl
    with Service(Settings()) as service, serving(service) as address:
        over_http = json.loads(shell(curl.replace("http://127.0.0.1:8000", address)))
        printed = shell(command)
        history = httpx.get(f"{address}/v1/recommendations").json()["items"]
    [on_the_command_line] = [entry for entry in history if entry["id"] != over_http["id"]]
    in_python = python(USE)["answer"].model_dump(mode="json")

    assert over_http["ranking"] == on_the_command_line["ranking"] == in_python["ranking"]
    assert over_http["meta_features"] == in_python["meta_features"]
    order = [ranked["algorithm"] for ranked in over_http["ranking"]]
    assert re.findall(r"^ +\d +(\w+) ", printed, re.MULTILINE) == order


def test_the_tutorials_commands_end_in_a_saved_pipeline():
    printed = shell("".join(blocks(TUTORIAL, "sh")))
    assert "Measured best" in printed
    assert float(re.search(r"^roc_auc: (.+)", printed, re.MULTILINE)[1]) > 0.7
    assert Path("churn.joblib").is_file()
    assert len(Path("predictions.csv").read_text().splitlines()) == 801
    assert Path("priced.csv").read_text().startswith("prediction,lower,upper\n")


def test_the_tutorials_code_fits_a_model():
    names = python(TUTORIAL)
    assert set(names["model"].classes_) == {"no", "yes"}
    assert names["pricer"].report_.estimate.score < names["pricer"].report_.estimate.baseline / 2


def test_the_python_page_runs():
    names = python(PYTHON_PAGE)
    assert (len(names["frame"]), len(names["features"])) == (9, 150)
    assert names["model"].score(names["X"], names["y"]) > 0.7
