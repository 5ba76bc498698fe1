import numpy as np
import pytest
from scipy.special import softmax

from samo.predictors.classification import ClassGoal, Decision, TrueClasses
from samo.predictors.estimating import cross_fitted, estimate
from samo.predictors.mixing import mix
from samo.predictors.regression import Scale, TrueAmounts
from samo.tasks.task import Stakes

GOAL = ClassGoal("accuracy", Decision(np.ones(2)), np.array([0.5, 0.5]), ("no", "yes"), Stakes())


def sample(rows, seed=0):
    """The true logits, and labels drawn from them."""
    rng = np.random.default_rng(seed)
    logits = rng.normal(size=(rows, 1)) * [0, 2]
    labels = rng.random(rows) < softmax(logits, axis=1)[:, 1]
    return logits, TrueClasses(labels.astype(int), np.ones(rows))


@pytest.mark.parametrize("factor", [0.25, 1, 4])
def test_calibration_undoes_too_much_or_too_little_confidence(factor):
    logits, truth = sample(5000)
    assert mix({"a": factor * logits}, truth).factors["a"] == pytest.approx(1 / factor, rel=0.1)


def test_a_candidate_that_knows_nothing_is_left_out():
    logits, truth = sample(2000)
    assert mix({"guess": sample(2000, 1)[0], "knows": logits}, truth).weights == {"knows": 1}


def test_candidates_with_independent_errors_share_the_weight_and_beat_each_alone():
    logits, truth = sample(2000)
    noisy = {name: logits + sample(2000, seed)[0] / 2 for seed, name in enumerate("ab", 1)}
    mixture = mix(noisy, truth)
    assert mixture.weights == pytest.approx({"a": 0.5, "b": 0.5}, abs=0.15)
    alone = mix({"a": noisy["a"]}, truth)
    assert truth.loss_and_slope(mixture(noisy))[0] < truth.loss_and_slope(alone(noisy))[0]


def test_one_outlier_does_not_set_the_scale_of_every_prediction():
    rng = np.random.default_rng(0)
    said = rng.normal(size=(300, 1)) / 20
    amounts = said[:, 0] + rng.normal(size=300) / 20
    said[0], amounts[0] = 2, 17
    truth = TrueAmounts(amounts, np.ones(300), Scale(0, 1), absolute=False)
    least_squares = amounts @ said[:, 0] / np.square(said).sum()
    assert mix({"a": said}, truth).factors["a"] < 1.6 < 7 < least_squares


def test_choosing_among_many_guesses_is_not_taken_for_skill():
    chosen, judged = [], []
    for seed in range(6):
        truth = sample(60, seed)[1]
        guesses = {str(at): sample(60, 100 * seed + at + 10)[0] for at in range(20)}
        probabilities = softmax(mix(guesses, truth)(guesses), axis=1)
        chosen.append(GOAL.score(probabilities, probabilities.argmax(axis=1), truth))
        judged.append(cross_fitted(guesses, truth, np.arange(60), GOAL).score(GOAL))
    assert np.mean(judged) < 0.56 < np.mean(chosen)


def test_the_interval_is_that_of_a_binomial_share_and_wider_for_groups():
    logits, truth = sample(1000)

    def margin(rows, units):
        verdicts = cross_fitted({"a": logits[rows]}, truth[rows], units, GOAL)
        found = estimate(verdicts, GOAL, len(rows))
        return found.interval[1] - found.score

    rows = np.arange(1000)
    assert margin(rows, rows) == pytest.approx(1.645 * np.sqrt(0.78 * 0.22 / 1000), rel=0.35)
    assert margin(rows // 10, rows // 10) > 2 * margin(rows, rows)
