import runpy
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

from benchmarks.race import InlinePool
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.evaluation.race import race
from samo.evaluation.referee import Entrant, Referee
from samo.evaluation.trials import lay_out
from samo.evaluation.validation import cross_validate
from samo.predictors.script import write_script
from samo.tasks.folds import read_split
from samo.tasks.metrics import QUALITY_METRICS
from samo.tasks.options import SplitOptions

TARGET = 'it\'s """the"""\nclass $metric \\'
GROUP = "'); raise SystemExit('\nGröße"
OPTIONS = SplitOptions(target=TARGET, exclude=(GROUP,))

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.fixture
def table(tmp_path):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 3, 90)
    table = pd.DataFrame(
        {
            'width "cm"': np.where(rng.random(90) < 0.1, np.nan, labels + rng.normal(size=90)),
            "colour\nname": rng.choice(["red", "green", None], 90),
            "height": rng.normal(size=90),
            GROUP: rng.choice(list("abcdefghij"), 90),
            TARGET: np.array(["yes", "No", "maybe"])[labels],
        }
    )
    table.to_csv(tmp_path / "table.csv", index=False)
    return table


@pytest.fixture
def run(table, tmp_path, monkeypatch, capsys):
    def run(*arguments):
        (tmp_path / "script.py").write_text(write_script(*arguments), encoding="ascii")
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["script.py", "table.csv"])
        runpy.run_path("script.py", run_name="__main__")
        return float(capsys.readouterr().out.split(": ")[1])

    return run


@pytest.mark.parametrize(("algorithm", "metric"), [*zip(PAPER, QUALITY_METRICS * 2, strict=False)])
def test_a_script_reproduces_the_exhaustive_score(run, table, algorithm, metric):
    printed = run(algorithm, metric, OPTIONS)
    exhaustive = cross_validate(read_split("table.csv", OPTIONS).dataset, CATALOGUE[algorithm])
    assert printed == pytest.approx(exhaustive.mean(metric), abs=1e-6)
    predicted = joblib.load(f"{algorithm}.joblib").predict(pd.read_csv("table.csv"))
    assert (predicted == table[TARGET]).mean() > 0.4


@pytest.mark.parametrize("column", [{"group": GROUP}, {"time": "height"}])
def test_a_script_uses_the_folds_of_the_race(run, tmp_path, column):
    options = SplitOptions(target=TARGET, **column)
    course = lay_out(read_split(tmp_path / "table.csv", options), "f1", tmp_path)
    [raced] = race(
        InlinePool(), Referee(course, [Entrant(CATALOGUE["lr"], 1, 1)], exhaustive=True)
    ).results
    assert run("lr", "f1", options) == pytest.approx(raced.score, abs=1e-6)


def test_the_saved_pipeline_needs_no_samo(run):
    run("lr", "accuracy", OPTIONS)
    code = "import sys; sys.modules['samo'] = None; import joblib; print(joblib.load('lr.joblib'))"
    assert b"LogisticRegression(max_iter=1000)" in subprocess.check_output(
        [sys.executable, "-c", code]
    )


def test_the_saved_pipeline_knows_categories_that_pandas_reads_as_numbers(run, table, tmp_path):
    table.assign(code=table[TARGET].factorize()[0]).to_csv(tmp_path / "table.csv", index=False)
    run("id3", "accuracy", OPTIONS.model_copy(update={"categorical": ("code",)}))
    assert (joblib.load("id3.joblib").predict(pd.read_csv("table.csv")) == table[TARGET]).all()


def test_the_saved_pipeline_predicts_from_the_example_as_pandas_reads_it(run, tmp_path):
    churn = pd.read_csv(Path(__file__).parents[2] / "examples" / "churn.csv")
    churn.to_csv(tmp_path / "table.csv", index=False)
    run("id3", "accuracy", SplitOptions(target="churned"))
    pipeline, labels = joblib.load("id3.joblib"), churn.pop("churned")
    assert (pipeline.predict(churn) == labels).all()
    assert (pipeline.predict(churn.assign(contract=churn.contract.str.upper())) == labels).all()
    assert b"samo" not in Path("id3.joblib").read_bytes()
    with pytest.warns(UserWarning, match="unknown categories"):
        pipeline.predict(churn.assign(contract="montly"))
