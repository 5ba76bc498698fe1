import inspect
import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from samo.api.access import is_loopback
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.cli import advising, metabase, training
from samo.cli.application import app
from samo.ensemble.selection import SearchSettings
from samo.metabase.ranker import TrainingSettings
from samo.tables.options import ReadOptions
from tests.synthetic import make_csv

TINY = ("--ants", "4", "--iterations", "2")


@pytest.fixture(autouse=True)
def _in_a_new_home(monkeypatch, tmp_path, trained_folder):
    monkeypatch.setenv("SAMO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "table.csv").write_bytes(make_csv())


def samo(*arguments, code=0):
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def samo_json(*arguments):
    return json.loads(samo(*arguments, "--json").stdout)


def test_a_recommendation_enters_the_history():
    answer = samo_json("recommend", "table.csv", "--metric", "f1", "--exclude", "width")
    assert answer["meta_features"]["nr_attr"] == 2
    assert samo_json("history", answer["id"]) == answer
    assert answer["id"] in samo("history", "--metric", "f1").stdout
    assert samo_json("history", "--metric", "accuracy") == {"items": [], "next_cursor": None}


def test_one_bad_file_among_several_does_not_stop_the_others(tmp_path):
    (tmp_path / "other.csv").write_bytes(make_csv(1))
    result = samo("recommend", "table.csv", "absent.csv", "other.csv", "--json", code=2)
    answers = map(json.loads, result.stdout.splitlines())
    assert [answer["dataset"]["name"] for answer in answers] == ["table.csv", "other.csv"]
    assert "absent.csv: " in result.stderr


def test_tables_show_users_text_as_text(tmp_path):
    name = "[red]x\x1b[2J:smile:.csv"
    (tmp_path / name).write_bytes(make_csv())
    ranking = samo("recommend", name).stdout
    assert all(f" {algorithm} " in ranking for algorithm in PAPER)
    for shown in (ranking, samo("history").stdout, samo("features", name).stdout):
        assert r"[red]x\x1b[2J:smile:.csv" in shown
        assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("recommend absent.csv", "No such file"),
        ("metabase export table.csv", "table.csv"),
        ("recommend table.csv --metric speed", "no metric 'speed'"),
        ("features table.csv --decimal x", "decimal"),
        ("history --since yesterday", "since"),
        ("history --dataset \udce9", "not utf-8"),
        ("history nothing", "no recommendation 'nothing'"),
        ("train --ants 1", "ants"),
        ("models --activate nothing", "no model 'nothing'"),
        ("metabase remove nothing", "no dataset 'nothing'"),
        ("metabase import .", "holds no meta-base"),
    ],
)
def test_bad_input_exits_2_with_one_message(command, cause):
    result = samo(*command.split(), code=2)
    (message,) = result.stderr.splitlines()
    assert cause in message
    assert result.stdout == ""


def test_with_no_model_the_remedy_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMO_METABASE", str(tmp_path))
    assert "samo train" in samo("recommend", "table.csv", code=1).stderr


def test_a_dataset_is_added_learnt_from_exported_and_removed():
    (outcome,) = samo_json("metabase", "add", "table.csv", "--family", "mine")
    assert (len(outcome["computed"]), outcome["unscored"]) == (3 + len(CATALOGUE), {})
    added = samo_json("metabase", "list")["items"][-1]
    assert (added["name"], added["family"], len(added["scores"])) == (
        "table",
        "mine",
        len(CATALOGUE),
    )

    (new,) = samo_json("train", "--metric", "f1", "--probe", "--force", *TINY)["models"]
    assert new["previous_regret"] is not None
    newest = samo_json("models")["items"][0]
    assert (newest["id"], newest["active"], newest["held_out"]["datasets"]) == (new["id"], True, 31)
    assert new["id"] in samo("models").stdout

    assert samo_json("metabase", "export", "out") == {"datasets": 31, "models": 3}
    samo("metabase", "remove", "table")
    assert "table" not in samo("metabase", "list").stdout
    assert "Imported 1 datasets" in samo("metabase", "import", "out").stdout


def test_evaluation_prints_json_alone():
    evaluation = samo_json("evaluate", *TINY)
    assert len(evaluation["datasets"]) == 30
    assert {"samo", "samo_no_probe"} <= set(evaluation["datasets"][0]["picks"])


@pytest.mark.parametrize(
    ("command", "options"),
    [
        (advising.recommend, ReadOptions),
        (advising.features, ReadOptions),
        (metabase.add, ReadOptions),
        (training.train, TrainingSettings),
        (training.evaluate, SearchSettings),
    ],
)
def test_every_option_is_on_the_command_line(command, options):
    assert set(options.model_fields) <= set(inspect.signature(command).parameters)


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("--help", {"pydantic", "sqlalchemy", "numpy", "rich"}),
        ("history", {"alembic", "numpy", "fastapi"}),
        ("recommend table.csv", {"jax", "jmetal", "fastapi", "alembic"}),
    ],
)
def test_commands_import_only_what_they_need(command, unwanted):
    samo("history")
    arguments = [sys.executable, "-X", "importtime", "-m", "samo", *command.split()]
    log = subprocess.run(arguments, check=True, capture_output=True, text=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in imported
    assert not unwanted & imported


def test_only_addresses_of_this_machine_count_as_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(is_loopback, ["0.0.0.0", "::", "", "localhost.example"]))


def test_a_verification_is_shown_kept_and_exported():
    asked = ("--candidates", "nb,lda", "--exhaustive", "--group", "colour", "--metric", "f1")
    answer = samo_json("recommend", "table.csv", *asked)
    race = answer["verification"]
    assert (race["status"], race["scheme"]) == ("succeeded", "grouped")
    assert [(row["status"], row["folds"]) for row in race["results"]] == [("measured", 3)] * 2
    assert samo_json("history", answer["id"]) == answer
    assert f"Measured best: {race['winner']}" in samo("history", answer["id"]).stdout
    assert f'"succeeded","{race["winner"]}"' in samo("history", "--csv").stdout
    assert "group='colour'" in samo("pipeline", answer["id"]).stdout


def test_a_key_is_printed_once_listed_by_name_and_revoked():
    key = samo("keys", "create", "alice").stdout.strip()
    assert key.startswith("samo_")
    assert "already" in samo("keys", "create", "alice", code=2).stderr
    samo("keys", "revoke", "alice")
    [listed] = samo_json("keys", "list")
    assert listed["revoked_at"]
    assert "alice" in samo("keys", "list").stdout
    assert key not in samo("keys", "list").stdout + str(listed)
