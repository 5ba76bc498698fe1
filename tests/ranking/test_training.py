import numpy as np
import pytest

from samo.errors import InputError
from samo.metabase.ranker import Plan
from samo.metabase.snapshot import Snapshot
from samo.ranking.training import fit_fold, outer_folds, regret_on, train_ranker
from tests.synthetic import TINY_SEARCH


@pytest.fixture(scope="module")
def snapshot(trained):
    return trained.snapshots[trained.models[0].snapshot_id]


def test_a_test_fold_cannot_affect_its_own_forecast(snapshot):
    datasets, plan = list(snapshot.datasets), Plan(metric="arr1", **TINY_SEARCH)
    fold = outer_folds(datasets)[0]
    tested = [datasets[row] for row in fold[1]]
    before = fit_fold(datasets, fold, plan).forecast_known(tested)

    for row in fold[1]:
        other = snapshot.datasets[fold[0][0]]
        datasets[row] = datasets[row].model_copy(
            update={"scores": other.scores, "seconds": dict.fromkeys(other.seconds, 1e3)}
        )
    after = fit_fold(datasets, fold, plan).forecast_known([datasets[row] for row in fold[1]])
    assert np.array_equal([*vars(before).values()], [*vars(after).values()])


def test_a_refit_on_the_same_folds_repeats_the_record(trained, snapshot):
    model = trained.models[0].model_copy(update={"snapshot_id": "another"})
    assert regret_on(snapshot, model, model.plan) == model.held_out.mean_regret


def test_too_small_a_meta_base_is_refused(snapshot):
    with pytest.raises(InputError, match="needs 15 measured datasets"):
        train_ranker(Snapshot.of(snapshot.datasets[:5]), Plan())
