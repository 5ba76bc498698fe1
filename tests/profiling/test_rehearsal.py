import numpy as np
import pytest

from samo.profiling.canonical import CanonicalTable
from samo.profiling.probe.names import effort_name, names_of, score_name, scouts_of
from samo.profiling.probe.rehearsal import rehearse

SCOUTS = scouts_of("classification", "rehearsal")


def crossed(rows):
    cells = np.random.default_rng(0).normal(size=(rows, 3))
    labels = (cells[:, 0] * cells[:, 1] > 0).astype(np.int64)
    return CanonicalTable(cells, np.zeros(3, bool), labels)


@pytest.fixture(scope="module")
def values():
    return rehearse(crossed(500), SCOUTS)


def test_it_tells_the_linear_candidate_from_the_flexible_ones(values):
    assert tuple(values) == names_of("classification", "rehearsal")
    accuracies = {scout: values[score_name(scout, "accuracy")] for scout in SCOUTS}
    assert accuracies.pop("regularised_linear") < 0.65
    assert min(accuracies.values()) > 0.8


def test_a_scout_scores_alike_in_any_team(values):
    alone = rehearse(crossed(500), ["lightgbm"])
    assert alone == {name: values[name] for name in alone}


def test_a_long_table_is_rehearsed_on_part_of_its_rows(values):
    effort = effort_name("matern_kernel")
    assert rehearse(crossed(9000), ["matern_kernel"])[effort] < 0.4 < values[effort]
