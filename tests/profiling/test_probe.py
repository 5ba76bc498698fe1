from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from samo.profiling.canonical import CanonicalTable
from samo.profiling.probe.folds import draw_folds
from samo.profiling.probe.names import PROBE_NAMES, SCOUTED, TEAMS, score_name, tuned_name
from samo.profiling.probe.network import Network
from samo.profiling.probe.running import run_probe
from samo.ranking.readings import signal


def table_of(cells, labels, categorical=()):
    kinds = np.isin(np.arange(cells.shape[1]), categorical)
    return CanonicalTable(cells.astype(float), kinds, np.asarray(labels, np.int64))


def crossed(rows=700):
    cells = np.random.default_rng(0).normal(size=(rows, 3))
    return table_of(cells, cells[:, 0] * cells[:, 1] > 0)


def accuracies(values, algorithms=SCOUTED):
    return np.array([values[score_name(algorithm, "accuracy")] for algorithm in algorithms])


def test_the_probe_tells_linear_candidates_from_flexible_ones():
    values = run_probe(crossed())
    assert set(values) == set(PROBE_NAMES)
    assert (accuracies(values, ("lr", "lda", "nb")) < 0.65).all()
    assert (accuracies(values, ("rf", "svm", "mlp", "knn", "id3")) > 0.85).all()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("classes", "epochs"), [(2, 8), (2, 60), (5, 8), (5, 60)])
def test_the_network_learns_as_fast_and_as_well_as_scikit_learns(classes, epochs):
    rows, labels = make_classification(2500, 12, n_informative=8, n_classes=classes, random_state=0)
    train, test = np.split(rows.astype(np.float32), [900])
    ours, theirs = [], []
    for seed in range(4):
        network = Network(12, classes, seed)
        network.fit(train, labels[:900], epochs, learning_rate=0.001)
        ours.append(log_loss(labels[900:], network.probabilities(test)))
        real = MLPClassifier(max_iter=epochs, random_state=seed).fit(train, labels[:900])
        theirs.append(log_loss(labels[900:], real.predict_proba(test)))
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.06)


def test_each_scout_is_in_one_team():
    assert sorted(scout for team in TEAMS for scout in team) == sorted(SCOUTED)


def test_values_depend_on_neither_the_other_scouts_nor_the_units():
    table = crossed()
    together = run_probe(table, ("lr", "rf", "mlp"))
    assert run_probe(table, ("mlp",)) | run_probe(table, ("rf", "lr")) == together
    rescaled = table_of(table.cells * [2.0**600, 2.0**-600, 1], table.labels)
    assert run_probe(rescaled, ("lr", "rf", "mlp")) == together


@pytest.mark.parametrize("rows", [40, 700, 4000])
def test_no_test_row_is_trained_on(rows):
    for split in draw_folds(table_of(np.arange(rows)[:, None], np.arange(rows) % 3)):
        assert set(split.train[:, 0]).isdisjoint(split.test[:, 0])
        assert np.ptp(np.bincount(split.test_labels)) <= 1


def test_a_scout_that_cannot_run_is_undefined_and_the_rest_go_on():
    values = run_probe(table_of(np.array([[0], [1], [5]]), [0, 0, 1]))
    assert np.isnan(values[score_name("knn", "accuracy")])
    assert values[score_name("id3", "accuracy")] == pytest.approx(2 / 3)


def test_gaps_and_rare_levels_are_usable():
    labels = np.arange(1300) % 2
    cells = np.column_stack(
        [np.where(labels, np.nan, 0), np.arange(1300) // 2, np.where(labels, np.nan, np.nan)]
    )
    assert accuracies(run_probe(table_of(cells, labels, categorical=(0, 1)), ("rf",)), ("rf",)) == 1


def test_the_boosting_scout_finds_steps_among_many_columns():
    cells = np.random.default_rng(0).normal(size=(1500, 120))
    table = table_of(cells, (cells[:, 7] > 0.5) | (cells[:, 90] < -0.8))
    linear, boosting = accuracies(run_probe(table, ("lr", "boosting")), ("lr", "boosting"))
    assert boosting > 0.95 > 0.85 > linear


def test_the_text_scout_reads_words_and_sits_out_a_table_without_any():
    table = crossed(400)
    texts = tuple(
        f"a {('dull', 'fine')[label]} film {row}" for row, label in enumerate(table.labels)
    )
    assert accuracies(run_probe(replace(table, texts=texts), ("text",)), ("text",)) > 0.95
    assert np.isnan(accuracies(run_probe(table, ("text",)), ("text",)))


@pytest.mark.parametrize(("rows", "share"), [(300, 0.5), (2000, 0.03), (10_000, 0.5)])
def test_luck_on_noise_is_no_signal_and_calibrates_to_chance(rows, share):
    rng = np.random.default_rng(rows)
    values = run_probe(table_of(rng.normal(size=(rows, 5)), rng.random(rows) < share))
    on_noise, on_signal = signal(
        [values, run_probe(crossed(), ("knn", "chance"))], "classification"
    )
    assert on_noise < 3 < 10 < on_signal
    assert values[tuned_name("id3", "log_loss")] < 1.1 * values[score_name("chance", "log_loss")]
