import multiprocessing
import time
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from benchmarks.race import InlinePool
from samo.catalogue.registry import CATALOGUE
from samo.evaluation import race as racing
from samo.evaluation import trials
from samo.evaluation.evidence import Estimate
from samo.evaluation.race import race
from samo.evaluation.referee import Entrant, Referee
from samo.evaluation.trials import lay_out, run_trial
from samo.evaluation.validation import cross_validate
from samo.execution.pool import LocalPool
from samo.tables.dataset import Dataset
from samo.tasks.folds import grouped, shuffled, time_ordered


def rings(rows):
    """No line parts the classes."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(rows, 2))
    labels = (np.hypot(*points.T) + rng.normal(0, 0.1, rows) > 1.1).astype(np.int64)
    return Dataset(pd.DataFrame(points, columns=["x", "y"]), labels, ("in", "out"))


def referee_for(split, folder, names, metric="accuracy", **options):
    entrants = [Entrant(CATALOGUE[name], 0.8, 1) for name in names]
    return Referee(lay_out(split, metric, folder), entrants, **options)


def test_measurement_overrules_the_prediction_and_is_reported_as_it_comes(tmp_path):
    reports = []
    referee = referee_for(shuffled(rings(2000)), tmp_path, ["lr", "knn"])
    standings = race(InlinePool(), referee, report=reports.append)
    assert [(r.algorithm, r.status, r.rows) for r in standings.results] == [
        ("knn", "measured", 1600),
        ("lr", "dropped", 400),
    ]
    assert [row.score is None for row in reports[0].results] == [False, True]
    majority, lightgbm = standings.references
    assert majority.score < 0.6 < 0.9 < lightgbm.score


@pytest.mark.parametrize("metric", ["f1", "roc_auc", "log_loss", "average_precision"])
def test_an_exhaustive_race_gives_the_scores_of_the_metabase(tmp_path, metric):
    dataset = replace(rings(1600), positive=1)
    referee = referee_for(shuffled(dataset), tmp_path, ["lr", "id3"], metric, exhaustive=True)
    for row in race(InlinePool(), referee).results:
        expected = cross_validate(dataset, CATALOGUE[row.algorithm]).mean(metric)
        assert (row.score, row.folds) == (pytest.approx(expected, abs=1e-6), 5)
        assert row.interval[0] < row.score < row.interval[1]


def test_the_lowest_loss_wins(tmp_path):
    referee = referee_for(shuffled(rings(500)), tmp_path, ["id3", "lr", "nb"], "log_loss")
    nb, lr, id3 = race(InlinePool(), referee).results
    assert nb.score < lr.score < 1 < id3.score < id3.interval[1]
    assert (nb.algorithm, id3.behind) == ("nb", pytest.approx(id3.score - nb.score, abs=1e-5))


def test_folds_without_the_positive_class_are_left_out(tmp_path):
    dataset = replace(rings(100), labels=(np.arange(100) < 3).astype(np.int64), positive=1)
    assert lay_out(shuffled(dataset), "average_precision", tmp_path).folds == 3


def test_the_jackknife_finds_the_binomial_noise(tmp_path):
    course = lay_out(shuffled(rings(5000)), "accuracy", tmp_path)
    estimate = Estimate.of(
        course, [run_trial(course, CATALOGUE["lr"], n) for n in range(len(course.stages))]
    )
    assert estimate.variance == pytest.approx(estimate.mean * (1 - estimate.mean) / 1000, rel=0.5)


@pytest.mark.parametrize("groups", [None, 200])
def test_samples_grow_and_never_test_what_they_train_on(tmp_path, groups):
    dataset = rings(30_000)
    split = grouped(dataset, np.arange(30_000) % groups) if groups else shuffled(dataset)
    course = lay_out(split, "accuracy", tmp_path)
    assert [round(stage.train_rows / 375) for stage in course.stages[:4]] == [1, 4, 16, 64]
    for train, test in trials._load(course.path).folds:
        assert not np.isin(split.units[test], split.units[train]).any()


def test_a_few_groups_decide_nothing_early(tmp_path):
    assert not lay_out(grouped(rings(300), np.arange(300) % 6), "accuracy", tmp_path).decisive


def test_time_ordered_folds_test_everyone_in_every_period(tmp_path):
    referee = referee_for(time_ordered(rings(600), np.arange(600)), tmp_path, ["lr", "nb", "knn"])
    results = race(InlinePool(), referee).results
    assert [(row.status, row.folds) for row in results] == [("measured", 5)] * 3
    assert results[0].score > results[1].score > results[2].score


def test_a_failure_spoils_nothing_else(tmp_path):
    tiny = Dataset(pd.DataFrame({"x": [0.0, 1, 5, 6]}), np.array([0, 0, 1, 1]), ("a", "b"))
    id3, knn = race(InlinePool(), referee_for(shuffled(tiny), tmp_path, ["knn", "id3"])).results
    assert (id3.score, knn.status, knn.score) == (1, "failed", None)
    assert "n_neighbors" in knn.reason


def test_a_fit_that_cannot_finish_is_not_started(tmp_path, monkeypatch):
    def estimate(referee, runner):
        return 1e6 * (runner.name == "knn") * len(referee.trials[runner])

    monkeypatch.setattr(racing, "_next_seconds", estimate)
    referee = referee_for(shuffled(rings(2000)), tmp_path, ["knn", "lr"])
    knn, lr = race(InlinePool(), referee, seconds=1000).results
    assert (knn.status, knn.rows, lr.rows) == ("timed_out", 400, 1600)


class StuckPool(LocalPool):
    """Its forests never finish."""

    def submit(self, work, seconds=None):
        return (
            super().submit(time.sleep, 3600)
            if CATALOGUE["rf"] in work.args
            else super().submit(work)
        )


def test_the_deadline_stops_a_running_fit_and_the_best_so_far_stands(tmp_path, monkeypatch):
    def an_hour_passes(_):
        monkeypatch.setattr(racing, "time", SimpleNamespace(time=lambda: time.time() + 3600))

    before = set(multiprocessing.active_children())
    referee = referee_for(shuffled(rings(2000)), tmp_path, ["nb", "rf"])
    with StuckPool(1) as pool:
        standings = race(pool, referee, seconds=600, report=an_hour_passes)
    nb, rf = standings.results
    assert (standings.winner, nb.status, nb.rows) == ("nb", "timed_out", 400)
    assert (rf.status, rf.score) == ("timed_out", None)
    assert set(multiprocessing.active_children()) <= before
