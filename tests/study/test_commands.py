import csv
import json

import pytest
from typer.testing import CliRunner

from samo.cli.application import app
from samo.metabase.entries import snapshot_of
from samo.study.design import Design
from samo.study.rerun import studied
from tests.synthetic import make_entry

TINY = ("--ants", "2", "--iterations", "2", "--metric", "accuracy", "--all-datasets")


@pytest.fixture(autouse=True)
def _in_a_new_home(monkeypatch, tmp_path, trained_folder):
    monkeypatch.setenv("SAMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))
    monkeypatch.chdir(tmp_path)


def study(*arguments, code=0):
    result = CliRunner().invoke(app, ["study", *arguments], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def tables_of(*arguments):
    report = json.loads(study(*arguments, *TINY, "--json").stdout)
    return {table["name"]: table for table in report["tables"]}


def test_optimizers_writes_tables_and_a_plot_and_runs_nothing_twice(tmp_path):
    tables, out = tables_of("optimizers", "--seeds", "2"), tmp_path / "samo-study"
    volumes = tables["hypervolume"]["rows"]
    assert len(volumes) == 6
    assert tables["hypervolume"]["published"]["hybrid"]["accuracy"] == 0.209
    ratio = volumes["hybrid"]["mean"] / volumes["random"]["mean"]
    assert tables["leads"]["rows"]["random"]["HV ratio"] == pytest.approx(ratio)
    assert sum(row["mean"] for row in tables["non_dominance_ratio"]["rows"].values()) > 0.999

    saved = next(csv.DictReader((out / "optimizers-hypervolume.csv").read_text().splitlines()))
    assert float(saved["accuracy"]) == volumes["hybrid"]["accuracy"]
    cell = f"{volumes['hybrid']['accuracy']:.3f} (0.209)"
    assert cell in (out / "optimizers.md").read_text()
    assert tables["leads"]["note"] in (out / "optimizers.md").read_text()
    assert (out / "fronts.png").read_bytes().startswith(b"\x89PNG")

    written = {path: path.stat().st_mtime_ns for path in (out / "runs").iterdir()}
    assert cell in study("optimizers", "--seeds", "2", *TINY).stdout
    assert {path: path.stat().st_mtime_ns for path in (out / "runs").iterdir()} == written


def test_learners_reports_samo_on_both_kinds_of_fold():
    tables = tables_of("learners", "--seeds", "1")
    errors = {name: row["accuracy"] for name, row in tables["error"]["rows"].items()}
    assert {"samo_own_folds", "samo_outer_folds", "default", "most_frequent"} < errors.keys()
    assert len(errors) == 13
    assert "flatters" in tables["error"]["note"]
    assert sum(row["accuracy"] for row in tables["wins"]["rows"].values()) == 30
    lead = tables["leads"]["rows"]["cart"]["over most_frequent"]
    assert lead == pytest.approx(errors["most_frequent"] - errors["cart"])


def test_sensitivity_varies_one_thing_at_a_time():
    tables = tables_of("sensitivity", "--seeds", "1")
    usual = tables["ablations"]["rows"]["whole"]
    assert tables["indicators"]["rows"]["q"] == tables["pool"]["rows"]["30"] == usual
    assert len(tables["indicators"]["rows"]) == 5
    assert tables["ablations"]["rows"]["no ensemble_selection"]["members"] == 30


@pytest.mark.parametrize("name", ["optimizers.md", "learners-error.csv", "fronts.png"])
def test_a_users_file_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert name in study("optimizers", *TINY, "--out", ".", code=2).stderr
    assert (tmp_path / name).read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((), "--all-datasets"),
        (("--seeds", "0"), "seeds"),
        (("--metric", "speed"), "no metric 'speed'"),
        (("--all-datasets", "--out", "home/samo.db/results"), "results"),
    ],
)
def test_bad_input_is_refused_before_any_work(arguments, cause):
    assert cause in study("optimizers", *arguments, code=2).stderr


def test_split_families_makes_strangers_of_relatives():
    relatives = snapshot_of([make_entry(number, family=f"{number // 2}") for number in range(30)])
    for split, families in ((False, 15), (True, 30)):
        design = Design(metrics=["accuracy"], all_datasets=True, split_families=split)
        assert len({each.family for each in studied(relatives, design).datasets}) == families
