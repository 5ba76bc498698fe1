import numpy as np
import pytest

from samo.catalogue.registry import CATALOGUES
from samo.evaluation.validation import run_fold
from samo.tables.options import ReadOptions
from samo.tables.reading import table_from_frame
from tests.synthetic import make_prices

REGRESSORS = CATALOGUES["regression"]
FOLD = np.arange(200), np.arange(200, 300)


@pytest.fixture(scope="module")
def prices():
    return table_from_frame(make_prices(300), ReadOptions(target="price")).dataset


def predicted(name, dataset, target):
    return run_fold(REGRESSORS[name], dataset.inputs, target, FOLD).prediction.predicted


@pytest.mark.parametrize("name", REGRESSORS)
def test_each_learns_in_the_users_unit_whatever_that_is(name, prices):
    truth, usual = prices.amounts[FOLD[1]], predicted(name, prices, prices.amounts)
    assert (usual - truth).std() < 0.45 * truth.std()
    shifted = predicted(name, prices, 1e6 * prices.amounts - 1e12)
    assert ((shifted + 1e12) / 1e6 - usual).std() < 0.03 * truth.std()


@pytest.mark.parametrize("name", ["lightgbm_median", "median_network"])
def test_those_for_the_median_shrug_off_outliers(name, prices):
    spoilt = prices.amounts * np.where(np.arange(300) % 25, 1, 20)
    truth = prices.amounts[FOLD[1]]
    assert np.median(np.abs(predicted(name, prices, spoilt) - truth)) < 0.3 * truth.std()


def test_the_one_for_counts_never_goes_below_the_least_count(prices):
    counts = np.random.default_rng(0).poisson((prices.amounts / 4000) ** 4).astype(float)
    said = predicted("lightgbm_poisson", prices, counts)
    assert said.min() >= 0
    assert np.corrcoef(said, counts[FOLD[1]])[0, 1] > 0.6
