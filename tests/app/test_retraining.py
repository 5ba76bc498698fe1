from contextlib import suppress

import pytest

from samo.app import retraining
from samo.app.answers import ServingRanker
from samo.app.retraining import RetrainRequest, retrain
from samo.errors import InputError, NotFoundError
from samo.ranking import training
from samo.store.paging import PageQuery
from samo.tasks.metrics import MEASURED
from tests.synthetic import TINY_SEARCH
from tests.threads import ThreadPool

ACCURACY = RetrainRequest(metrics=["accuracy"], probe=True)


@pytest.fixture
def shipped(trained):
    return trained.models[0]


@pytest.fixture(autouse=True)
def _in_a_thread(monkeypatch):
    monkeypatch.setattr(retraining, "background_pool", lambda _: ThreadPool())


@pytest.fixture
def incumbent_margin(monkeypatch, trained):
    """Training yields the shipped models again, and the active one trails by the given margin."""
    by_slot = {(model.plan.metric, model.plan.probe): model for model in trained.models}
    monkeypatch.setattr(training, "train_ranker", lambda _, p, __: by_slot[p.metric, p.probe])

    def fix(margin):
        monkeypatch.setattr(
            training, "regret_on", lambda _, m, *__: m.held_out.mean_regret + margin
        )

    fix(0)
    return fix


def run(service, request=ACCURACY, **options):
    return retrain(service, request, lambda _: None, **options)


def answering(service):
    return service.active_rankers.get("accuracy", True).about.id


def test_by_default_every_metric_is_trained_with_and_without_the_probe():
    assert len({(plan.metric, plan.probe) for plan in RetrainRequest().plans(MEASURED)}) == 26
    (plan,) = RetrainRequest(metrics=["recall", "balanced_accuracy"], probe=False, seed=3).plans(())
    assert (plan.metric, plan.probe, plan.seed) == ("recall", False, 3)


@pytest.mark.parametrize(
    ("margin", "force", "promoted"),
    [(0.01, False, True), (0, False, True), (-0.01, False, False), (-0.01, True, True)],
)
def test_promotion_needs_no_more_regret_or_force(
    service, shipped, incumbent_margin, margin, force, promoted
):
    incumbent_margin(margin)
    (new,) = run(service, ACCURACY.model_copy(update={"force": force})).models
    assert new.promoted == promoted
    assert new.previous_regret - new.regret == pytest.approx(margin)
    assert new.previous_id == shipped.id != new.id
    assert answering(service) == (new.id if promoted else shipped.id)
    assert service.list_models(PageQuery()).items[0].id == new.id


def test_the_active_plan_is_not_measured_a_second_time(service, incumbent_margin):
    incumbent_margin(-1)
    (new,) = run(service, RetrainRequest(metrics=["accuracy"], probe=True, **TINY_SEARCH)).models
    assert (new.promoted, new.previous_regret) == (True, new.regret)


def test_no_request_waits_for_a_promoted_model_to_be_refitted(
    service, incumbent_margin, monkeypatch
):
    answering(service)
    (new,) = run(service).models
    monkeypatch.delattr(ServingRanker, "refit")
    assert answering(service) == new.id


def test_an_activation_during_training_is_not_overruled(service, shipped, incumbent_margin):
    run(service)
    compete = training.train_ranker

    def roll_back_meanwhile(*arguments):
        service.activate(shipped.id)
        return compete(*arguments)

    training.train_ranker = roll_back_meanwhile  # `incumbent_margin` restores the real one
    assert not run(service).models[0].promoted
    assert answering(service) == shipped.id


def test_a_resumed_retrain_skips_what_it_has_stored(service, incumbent_margin):
    earlier = run(service)
    result = run(service, RetrainRequest(metrics=["accuracy"]), earlier=earlier)
    assert [model.probe for model in result.models] == [True, False]
    assert result.models[0] == earlier.models[0]


def test_a_refused_checkpoint_undoes_the_promotion(service, shipped, incumbent_margin):
    def refuse(*_):
        raise KeyError

    with suppress(KeyError):
        run(service, checkpoint=refuse)
    assert answering(service) == shipped.id
    assert len(service.list_models(PageQuery()).items) == 3


def test_models_answer_on_after_their_datasets_are_removed(service, trained, shipped):
    service.remove_datasets([entry.info.name for entry in trained.entries])
    with pytest.raises(InputError, match="datasets"):
        run(service)
    assert answering(service) == shipped.id


def test_an_unknown_version_cannot_be_activated(service):
    with pytest.raises(NotFoundError, match="'nothing'"):
        service.activate("nothing")
