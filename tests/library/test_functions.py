import io
import subprocess
import sys

import pandas as pd
import pytest
from matplotlib.figure import Figure

import samo
from samo.app.verifying import VerifyRequest
from samo.errors import InputError
from samo.profiling.metafeatures.glossary import in_plain_words
from samo.profiling.metafeatures.names import NAMES
from samo.tasks.options import SplitOptions
from tests.synthetic import make_csv

SCRIPT_WITHOUT_A_GUARD = """
import logging, random, sys, warnings
import numpy as np
import samo

def state():
    root = logging.getLogger()
    return [*warnings.filters], [*root.handlers], root.level, random.getstate(), (
        np.random.get_state()[1].tolist(), np.random.get_state()[2], np.geterr())

X = np.random.normal(size=(60, 3))
before = state()
assert len(samo.recommend(X, X[:, 0] > X[:, 1]).ranking) == 9
assert len(samo.SamoClassifier(candidates=["mlp"]).fit(X, X[:, 0] > 0).predict(X)) == 60
assert state() == before
assert not {"sqlalchemy", "fastapi", "jax", "jmetal"} & set(sys.modules)
"""
RACING_SCRIPT = """
import multiprocessing
import numpy as np, pandas as pd
from sklearn.linear_model import LogisticRegression
import samo

print("started", flush=True)
X = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 2)), columns=["a", "b"])
X["shop"] = X.index % 40

class Mine(LogisticRegression):
    pass

both = ["nb", ("mine", Mine())]
answer = samo.recommend(X, X.a > X.b, "f1", candidates=both, verify_seconds=600, group="shop")
race = answer.verification
assert (race.status, race.scheme, race.folds) == ("succeeded", "grouped", 5)
assert {row.algorithm: row.folds for row in race.results} == {"nb": 5, "mine": 5}
assert answer._repr_html_().count("<svg") == 1 + 4
assert not multiprocessing.active_children()
print(answer)
"""


@pytest.fixture(autouse=True)
def _synthetic_metabase(monkeypatch, trained_folder):
    monkeypatch.setenv("SAMO_METABASE", str(trained_folder))


@pytest.fixture
def table():
    frame = pd.read_csv(io.BytesIO(make_csv()))
    return frame.drop(columns="target"), frame["target"]


def test_a_script_gets_an_answer_and_keeps_its_global_state(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMO_HOME", str(tmp_path / "home"))
    subprocess.run([sys.executable, "-c", SCRIPT_WITHOUT_A_GUARD], check=True)
    assert not (tmp_path / "home").exists()


def test_a_script_without_a_guard_races_once_and_leaves_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMO_WORKERS", "1")
    (tmp_path / "script.py").write_text(RACING_SCRIPT)
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("started") == 1
    assert "measured macro F1" in done.stdout
    assert "on all 5 folds" in done.stdout


def test_a_race_that_cannot_start_in_time_says_so(table):
    race = samo.recommend(*table, verify_seconds=0.001).verification
    assert (race.status, race.winner) == ("failed", None)
    assert race.verdict.startswith("Time ran out")


def test_candidates_beyond_the_nine_are_shown_and_the_first_is_raced(table):
    answer = samo.recommend(*table)
    beyond = [answer.ranking[0].model_copy(update={"algorithm": name}) for name in ("one", "two")]
    answer = answer.model_copy(update={"beyond": beyond})
    assert [line.split()[:2] for line in str(answer).splitlines()[11:13]] == [
        ["beyond", "one"],
        ["beyond", "two"],
    ]
    assert answer._repr_html_().count("<svg") == 11
    assert VerifyRequest.of(answer, SplitOptions(), 1, exhaustive=False).beyond == ["one"]


def test_a_group_column_is_named_as_such_however_it_was_given(table):
    answer = samo.recommend(
        *table, group=str(table[0].columns.get_loc("colour") + 1), exclude="width"
    )
    assert {each.name: each.reason for each in answer.dataset.columns if not each.used} == {
        "colour": "the group column, which decides the folds",
        "width": "excluded on request",
    }


def test_a_metric_of_one_class_names_it(table):
    positive = table[1][0]
    answer = samo.recommend(*table, "f1", positive=positive)
    assert answer.metric_label == f"F1 of '{positive}'"


def test_influences_are_in_plain_words(table):
    answer = samo.recommend(*table)
    assert all(each.meaning in str(answer) for each in answer.influences)
    assert all(" " in in_plain_words(name) for name in NAMES)
    assert in_plain_words("l2.mean") == "average error rate of a linear model"


def test_the_ranking_becomes_a_frame(table):
    frame = samo.recommend(*table, metric="f1", candidates=["rf", "nb"]).to_frame()
    assert frame["rank"].tolist() == [1, 2]
    assert set(frame["algorithm"]) == {"rf", "nb"}
    assert {"expected_score", "interval", "probability_best"} < set(frame)


def test_meta_features_follow_the_column_options(table):
    features = samo.meta_features(*table, exclude=["colour"])
    assert tuple(features) == NAMES
    assert (features["nr_inst"], features["nr_attr"]) == (80, 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"metric": "speed"}, "no metric 'speed'"),
        ({"kep": []}, "'kep'"),
        ({"verify_seconds": -1}, "verify_seconds"),
        ({"time": "colour"}, "neither dates nor numbers"),
    ],
)
def test_bad_arguments_are_named(table, arguments, cause):
    with pytest.raises(InputError, match=cause):
        samo.recommend(*table, **arguments)


def test_a_notebook_shows_names_as_text(table):
    X, y = table
    answer = samo.recommend(X.assign(**{"<i>": 1}), y.rename("<script>"))
    html = answer._repr_html_()
    assert html.count("<svg") == 9
    assert "&lt;script&gt;" in html
    assert "&lt;i&gt;" in html
    assert "<script>" not in html


def test_the_plot_and_the_text_follow_the_ranking(table):
    answer = samo.recommend(*table)
    order = [ranked.algorithm for ranked in answer.ranking]
    axes = answer.plot(Figure().subplots())
    assert [label.get_text().split()[0] for label in axes.get_yticklabels()] == order
    assert [line.get_xdata()[0] for line in axes.lines] == [*answer.to_frame()["expected_score"]]
    assert [line.split()[1] for line in str(answer).splitlines()[2:11]] == order
