from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import RidgeClassifier

from samo import bundled
from samo.app.answers import Question
from samo.catalogue.candidate import Candidate, Spec
from samo.catalogue.own import installed_candidates, own_candidate
from samo.catalogue.registry import CATALOGUE, chosen
from samo.errors import InputError
from samo.evaluation.results import CandidateResult
from samo.metabase.entries import Score, snapshot_of
from samo.metabase.folder import read_folder
from samo.metabase.ranker import Plan
from samo.metabase.scores import score_table
from samo.ranking.training import train_ranker
from tests.synthetic import TINY_SEARCH, make_entry

RIDGE = Candidate(
    "ridge", "linear", Spec("sklearn.linear_model.RidgeClassifier"), CATALOGUE["lr"].encoder
)


@pytest.fixture
def with_ridge(monkeypatch):
    monkeypatch.setitem(CATALOGUE, "ridge", RIDGE)


def scored_like(entry, model):
    result = entry.scores[model].result.model_copy(update={"algorithm": "ridge"})
    entry.scores["ridge"] = Score.entering(result)


def test_one_entry_adds_a_candidate_and_the_meta_base_loads_with_it_unmeasured(with_ridge):
    shipped = read_folder(bundled.METABASE, ["classification"])
    datasets = snapshot_of(shipped.entries).datasets
    assert len(datasets) == len(shipped.entries)
    assert score_table(datasets, "accuracy", ["ridge", "rf"]).unmeasured.mean(0).tolist() == [1, 0]
    assert "ridge" not in Plan().over(datasets).candidates
    assert Question(candidates="ridge, rf").candidates == ("ridge", "rf")


def test_it_is_ranked_once_enough_datasets_have_tried_it(with_ridge):
    entries = [make_entry(number) for number in range(30)]
    for entry in entries[:20]:
        scored_like(entry, "lr")
    snapshot = snapshot_of(entries)
    ranker = train_ranker(snapshot, Plan(**TINY_SEARCH).over(snapshot.datasets))
    assert ranker.plan.candidates[-1] == "ridge"
    assert len(ranker.reference_merits[0]) == len(ranker.plan.candidates)


def test_unmeasured_is_not_failed(with_ridge):
    entries = [make_entry(number) for number in range(3)]
    scored_like(entries[0], "lr")
    entries[1].scores["ridge"] = Score.entering(CandidateResult(algorithm="ridge", status="failed"))
    table = score_table(snapshot_of(entries).datasets, "accuracy", ["lr", "ridge"])
    assert table.unmeasured[:, 1].tolist() == [False, False, True]
    assert np.isnan(table.filled()[1, 1])
    assert table.filled()[2, 1] == pytest.approx(table.scores[2, 0])


def test_changing_a_candidate_outdates_only_its_own_scores(with_ridge):
    entry = make_entry(0)
    scored_like(entry, "lr")
    CATALOGUE["ridge"] = replace(RIDGE, estimator=Spec(RIDGE.estimator.path, alpha=3))
    assert entry.scores.keys() - entry.results().keys() == {"ridge"}


def test_names_groups_and_own_estimators_are_chosen_together():
    names = [each.name for each in chosen(["RF, paper", ("mine", RidgeClassifier(alpha=2))])]
    assert (names[0], names[-1], len(names)) == ("rf", "mine", 10)
    assert Question(candidates="all").names_for("classification") == tuple(CATALOGUE)


@pytest.mark.parametrize(
    ("item", "cause"),
    [
        (("rf", RidgeClassifier()), "is taken"),
        (("My Model", RidgeClassifier()), "small letters"),
        (("mine", RidgeClassifier), "an instance"),
        (RidgeClassifier(), "neither"),
        ("forest", "no candidate 'forest'"),
    ],
)
def test_a_bad_choice_is_refused_with_the_cause(item, cause):
    with pytest.raises(InputError, match=cause):
        chosen([item])


def test_an_entry_point_installs_a_candidate(tmp_path, monkeypatch):
    (tmp_path / "shop-1.dist-info").mkdir()
    (tmp_path / "shop-1.dist-info" / "METADATA").write_text("Name: shop\nVersion: 1\n")
    (tmp_path / "shop-1.dist-info" / "entry_points.txt").write_text(
        "[samo.candidates]\nhouse = sklearn.linear_model:RidgeClassifier\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    [house] = installed_candidates()
    assert (house.name, type(house.estimator())) == ("house", RidgeClassifier)
    assert house.fingerprint != own_candidate("house", RidgeClassifier(alpha=2)).fingerprint
