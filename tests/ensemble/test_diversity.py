import numpy as np
import pytest

from samo.ensemble.diversity import similarity

# Both right 4 times, only the second once, only the first twice, both wrong 3 times.
PAIR = np.repeat([[1, 0, 1, 0], [1, 1, 0, 0]], [4, 1, 2, 3], axis=1).astype(bool)


@pytest.mark.parametrize(
    ("indicator", "expected"),
    [
        ("q", 5 / 7),
        ("kappa", 0.4),
        ("correlation", 0.4082),
        ("disagreement", 1 - 0.3),
        ("double_fault", 0.3),
    ],
)
def test_indicators_of_a_known_pair(indicator, expected):
    assert similarity(PAIR, indicator) == pytest.approx(expected, abs=1e-4)


def test_an_undefined_indicator_is_one_for_twins_and_zero_otherwise():
    always, once_wrong = [True, True], [True, False]
    assert similarity(np.array([always, always]), "q") == 1
    assert similarity(np.array([always, once_wrong]), "q") == 0


def test_pairs_are_averaged():
    assert similarity(PAIR[[0, 0, 1]], "q") == pytest.approx((1 + 5 / 7 + 5 / 7) / 3)
