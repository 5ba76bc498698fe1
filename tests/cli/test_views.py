import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from samo.cli import views_printout
from samo.cli.application import app
from samo.fusion.command.report import Report

ROOT = Path(__file__).parents[2]
[EXAMPLE] = re.findall(r"```sh\nsamo (.*?)```", (ROOT / "docs/views.md").read_text(), re.DOTALL)
TWO_VIEWS = "views examples/pumps.csv --target fault --view log=2-4 --view oil=oil_*"


@pytest.fixture(autouse=True)
def _in_a_checkout(monkeypatch, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def samo(command, code=0):
    arguments = shlex.split(command.replace("\\\n", ""))
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_the_manuals_example_finds_the_pumps_whose_oil_tells(capsys):
    result = samo(f"{EXAMPLE} --method embrace --folds 3 --json")
    report = Report.model_validate(json.loads(result.stdout))
    assert "Comparing: 100%" in result.stderr
    assert Path(report.plot).read_bytes().startswith(b"\x89PNG")

    scores = {score.method: score for score in report.comparison.scores}
    assert scores["embrace"].lead > 0.05 > scores["embrace"].p_value
    assert scores["view:oil"].accuracy > scores["majority"].interval[1]
    curves = report.acquisition.curves
    assert curves["benefit"][6].accuracy > curves["random"][6].accuracy + 0.03

    pumps = pd.read_csv("examples/pumps.csv")
    ranked = pd.read_csv("next.csv")
    found = pumps.iloc[ranked["row"] - 2]
    assert found["pump"].tolist() == ranked["identifier"].tolist()
    assert found["oil_iron"].isna().tolist() == [True] * 60 + [False] * 500
    assert (found["design"][:10] != "canned").sum() >= 9

    views_printout.show(report, named=False)
    printed = capsys.readouterr().out
    assert "Not used (in no view): 'pump'." in printed
    assert "The costly view is 'oil', the most often empty" in printed
    assert re.search(rf"^ *{ranked['row'][0]} +{ranked['identifier'][0]} ", printed, re.MULTILINE)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--view shake=vib_axel", "Did you mean 'vib_axial'"),
        ("--costly lab", "The views are 'log', 'oil'"),
        ("--method mgf,best", "There is no method 'best'"),
        ("--rows examples/../examples/pumps.csv", "would overwrite the table"),
        ("--rows rows.xlsx", "ends in .csv"),
        ("--plot nowhere/plot.png", "cannot be written"),
        ("--plot plot.png --no-plot", "not both"),
    ],
)
def test_bad_input_is_refused_before_any_work(more, message):
    result = samo(f"{TWO_VIEWS} {more}", code=2)
    assert message in result.stderr
    assert (result.stdout, "Comparing" in result.stderr) == ("", False)
    assert [path.name for path in Path().iterdir()] == ["examples"]
