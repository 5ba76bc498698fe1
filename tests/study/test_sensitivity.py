import math

import pytest
from scipy.stats import ttest_1samp

from samo.study import sensitivity
from samo.study.design import Design
from samo.study.searches import Front


class PlantedRuns:
    """A seed adds a point of error and F1 twenty; a change adds 1, 2 and 4 points, by seed."""

    def results(self, work, searches, kind):
        return {search: self.front(search) for search in searches}

    def front(self, search):
        changed = search.diversity != "q" or search.without or search.optimizer == "spea2"
        points = 30 + search.seed + 20 * (search.metric == "f1") + bool(changed) * 2**search.seed
        points += 7 * (search.pool_size == 9)
        return Front(points=[(points / 100, 0.5)], features=9, members=3, picks=[])


def tables_of(*metrics, seeds=3):
    tables, _ = sensitivity.study([], Design(metrics=metrics, seeds=seeds), PlantedRuns())
    return {table.name: table.rows for table in tables}


def test_the_spread_is_between_seeds_and_not_between_targets():
    whole = tables_of("accuracy", "f1")["ablations"]["whole"]
    assert (whole["error, %"], whole["error sd"]) == pytest.approx((41, 1))
    assert math.isnan(tables_of("accuracy", seeds=1)["ablations"]["whole"]["error sd"])


def test_each_change_is_tested_against_its_own_reference_and_corrected():
    tables, alone = tables_of("accuracy"), ttest_1samp([1, 2, 4], 0).pvalue
    assert tables["spea2_encodings"]["relaxed"]["p of HV"] == pytest.approx(alone)
    assert tables["ablations"]["no enhanced_walk"]["p of error"] == pytest.approx(5 * alone)


def test_hypervolumes_on_different_scales_are_not_tested():
    kappa = tables_of("accuracy")["indicators"]["kappa"]
    assert math.isnan(kappa["p of HV"])
    assert 0 < kappa["p of error"] < 1


def test_a_lead_that_never_varies_has_no_t_test():
    assert math.isnan(tables_of("accuracy")["pool"]["9"]["p of error"])
