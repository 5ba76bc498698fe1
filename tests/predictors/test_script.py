import re
import runpy
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

from benchmarks.race import InlinePool
from samo import export
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.evaluation.race import race
from samo.evaluation.referee import Entrant, Referee
from samo.evaluation.trials import lay_out
from samo.evaluation.validation import cross_validate
from samo.predictors.script import write_script
from samo.tasks.folds import read_split
from samo.tasks.metrics import MEASURED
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


@pytest.mark.parametrize(
    ("algorithm", "metric"),
    [*zip([*PAPER, "regularised_linear"], MEASURED["classification"] * 2, strict=False)],
)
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


def test_saved_pipelines_predict_without_samo_even_after_a_second_save(table, tmp_path):
    path, names = tmp_path / "table.csv", ["lr", "cnn", "lightgbm", "text_linear"]
    table.assign(note=[f"all is {c} at {n}" for n, c in enumerate(table[TARGET])]).to_csv(path)
    rows, expected = pd.read_csv(path), []
    for name in names:
        parts = export.encoder_of(name), export.estimator_of(name)
        pipeline = export.train(*parts, path, target=TARGET)
        expected.append(pipeline.predict(rows).tolist())
        joblib.dump(pipeline, tmp_path / name)
    joblib.dump(joblib.load(tmp_path / "lr"), tmp_path / "lr")
    code = (
        "import sys; sys.modules['samo'] = sys.modules['pydantic'] = None; "
        "import joblib, pandas; rows = pandas.read_csv('table.csv'); "
        "print([joblib.load(name).predict(rows).tolist() for name in sys.argv[1:]])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, *names], cwd=tmp_path, text=True)
    assert printed.strip() == repr(expected)


@pytest.mark.parametrize(
    ("algorithm", "needs"),
    [
        ("lr", "numpy, pandas, pyarrow, scikit-learn."),
        ("cnn", "equinox, jax,"),
        ("lightgbm", "lightgbm, numpy,"),
    ],
)
def test_a_script_says_what_it_needs_and_imports_only_the_documented(algorithm, needs):
    script = write_script(algorithm, "f1", OPTIONS)
    assert f"installed, and {needs}" in script
    assert re.findall(r"^(?:from|import) samo.*", script, re.M) == ["from samo import export"]


def test_a_script_applies_the_decision_rule_of_its_metric(run, table, tmp_path):
    rare = table[TARGET].where((table[TARGET] != "yes") | (table.index % 3 == 0), "No")
    table.assign(**{TARGET: rare}).to_csv(tmp_path / "table.csv", index=False)
    printed, dataset = (
        run("spline_linear", "recall", OPTIONS),
        read_split("table.csv", OPTIONS).dataset,
    )
    exhaustive = cross_validate(dataset, CATALOGUE["spline_linear"])
    assert printed == pytest.approx(exhaustive.mean("recall"), abs=1e-6)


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
    arrow_backed = pd.read_csv("table.csv", dtype_backend="pyarrow")
    assert (pipeline.predict(arrow_backed) == labels).all()
    assert pipeline.predict(churn[:1].assign(contract=np.nan))[0] in set(labels)
    with pytest.warns(UserWarning, match="unknown categories"):
        pipeline.predict(churn.assign(contract="montly"))
