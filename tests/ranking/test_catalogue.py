"""One ranker for the nine and the rest."""

import numpy as np
import pytest

from samo.app.answers import Question, ServingRanker
from samo.app.measuring import Profile
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.errors import InputError
from samo.metabase.entries import Score, snapshot_of
from samo.metabase.ranker import Plan
from samo.metabase.scores import metric_scores
from samo.ranking.training import regret_on, train_ranker, training_datasets
from samo.tables.report import TableReport
from tests.synthetic import TINY_SEARCH, make_entry, make_result

REPORT = TableReport(
    name="t", target="y", rows=900, classes=2, class_counts={"a": 450, "b": 450}, columns=()
)
NEW = [name for name in CATALOGUE if name not in PAPER]


@pytest.fixture(scope="module")
def snapshot():
    """lightgbm is best everywhere by every metric. A few datasets have only the nine."""
    entries, rng = [make_entry(number) for number in range(24)], np.random.default_rng(0)
    for entry in entries[:20]:
        for name in NEW:
            entry.scores[name] = Score.entering(
                make_result(name, 0.97 if name == "lightgbm" else 0.7, rng)
            )
    return snapshot_of(entries)


def serving(snapshot, metric):
    plan = Plan(metric=metric, **TINY_SEARCH).over(snapshot.datasets)
    return ServingRanker.refit("id", train_ranker(snapshot, plan), snapshot)


@pytest.fixture(scope="module")
def by_loss(snapshot):
    return serving(snapshot, "log_loss")


def ask(ranker, report=REPORT, **question):
    values = {kind: each.values for kind, each in make_entry(99).measurements.items()}
    numbers = {
        kind: {k: np.nan if v is None else v for k, v in each.items()}
        for kind, each in values.items()
    }
    metric = ranker.advisor.model.plan.metric
    return ranker.answer(Question(metric=metric, **question), Profile(report, (), numbers))


def test_the_nine_are_ranked_by_default_and_the_verdict_names_a_leader_beyond(by_loss):
    answer = ask(by_loss)
    assert sorted(row.algorithm for row in answer.ranking) == sorted(PAPER)
    assert sorted(row.algorithm for row in answer.beyond) == sorted(NEW)
    assert answer.verdict.startswith("Start with lightgbm.")
    lead = answer.beyond[0]
    assert lead.expected_fit_seconds > lead.expected_predict_seconds > 0


def test_a_loss_is_shown_in_its_usual_sign_with_the_lowest_first(by_loss):
    answer = ask(by_loss, candidates="all")
    losses = [row.expected_score for row in answer.ranking]
    assert (answer.ranking[0].algorithm, answer.beyond) == ("lightgbm", [])
    assert (len(losses), losses) == (len(CATALOGUE), sorted(losses))
    assert losses[0] == pytest.approx(-np.log(0.97), abs=0.08)
    assert all(row.interval[0] <= row.expected_score <= row.interval[1] for row in answer.ranking)
    assert sum(row.probability_best for row in answer.ranking) == pytest.approx(1, abs=1e-4)


def test_a_ranker_of_the_nine_says_which_candidates_it_has_not_learnt(trained):
    model = trained.models[0]
    old = ServingRanker.refit("id", model, trained.snapshots[model.snapshot_id])
    answer = ask(old, candidates="rf, lightgbm")
    assert ([row.algorithm for row in answer.ranking], answer.unranked) == (["rf"], ["lightgbm"])
    assert "unranked_candidates" in [warning.code for warning in answer.warnings]
    assert ask(old).beyond == []
    with pytest.raises(InputError, match="has not learnt 'lightgbm'"):
        ask(old, candidates="lightgbm")


def test_a_ranker_of_the_nine_is_charged_for_what_it_cannot_pick(snapshot):
    nine = train_ranker(snapshot, Plan(**TINY_SEARCH))
    wide = nine.plan.over(snapshot.datasets)
    assert regret_on(snapshot, nine, nine.plan) == nine.held_out.mean_regret
    assert regret_on(snapshot, nine, wide) > nine.held_out.mean_regret + 0.05


def test_new_candidates_change_no_arr_of_the_nine(snapshot):
    entry = make_entry(0)
    alone = metric_scores(snapshot_of([entry]).datasets[0], "arr1")
    beside = metric_scores(snapshot.datasets[0], "arr1")
    assert {name: beside[name] for name in PAPER} == pytest.approx(alone)


def test_a_ranker_of_the_nine_learns_only_where_they_have_its_metric(snapshot):
    first, *others = snapshot.datasets
    losses = {name: first.scores["log_loss"][name] for name in NEW}
    sparse = first.model_copy(update={"scores": first.scores | {"log_loss": losses}})
    mixed = snapshot.with_datasets([sparse, *others])
    assert training_datasets(mixed, "log_loss", PAPER) == others
    assert len(training_datasets(mixed, "log_loss")) == len(snapshot.datasets)
