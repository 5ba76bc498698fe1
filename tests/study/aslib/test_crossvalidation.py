import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import scale
from typer.testing import CliRunner

from samo.cli.application import app
from samo.ensemble.selection import SearchSettings
from samo.study.aslib import crossvalidation, selectors
from samo.study.aslib.contrasts import fit_contrasts
from samo.study.aslib.crossvalidation import FoldPicks, pick
from samo.study.aslib.inputs import Describer
from samo.study.aslib.report import report
from samo.study.aslib.scenario import read_scenario
from tests.study.aslib.scenarios import RUNTIME, name_of, write_arff, write_planted

TINY = SearchSettings(ants=4, iterations=2)
FIRST_FOLD = FoldPicks(selector="ensemble", settings=TINY, repetition=0, fold=1)


def aslib(*arguments):
    tiny = ("--ants", "4", "--iterations", "2")
    return CliRunner().invoke(app, ["study", "aslib", *map(str, arguments), *tiny])


def test_a_runtime_scenario_from_the_command_line(tmp_path):
    folder = write_planted(tmp_path / "scenario", 60, (10, 90, 50), **RUNTIME)
    costs = [(name_of(row), 1, 4) for row in range(60)]
    write_arff(folder / "feature_costs.arff", {"basic": "numeric"}, costs)
    arguments = (folder, "--seed", 3, "--seeds", 2, "--out", tmp_path / "kept")

    result = json.loads(aslib(*arguments, "--json").stdout)
    assert (result["virtual_best"], result["single_best"]) == (10, 50)
    assert 0.6 < result["gap_closed"] <= result["random_forest"]["gap_closed"] == 0.9
    assert result["seeds"] == [3, 4]
    assert result["p_value"] < 0.001

    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "kept").iterdir()}
    assert "90.0%, 90.0%" in aslib(*arguments).stdout
    assert [path.stat().st_mtime_ns for path in kept] == [*kept.values()]


def test_a_folder_without_a_scenario_is_bad_input(tmp_path):
    result = aslib(tmp_path)
    assert result.exit_code == 2
    assert "description.txt" in result.stderr


def test_held_out_scores_never_reach_training(tmp_path):
    scenario = read_scenario(write_planted(tmp_path, 60, (10, 20, 11)))
    held_out = scenario.folds[0] == 1
    misleading = np.where(held_out[:, None], [0, 0, 1e6], scenario.performance)
    picks = pick(replace(scenario, performance=misleading), FIRST_FOLD).algorithms
    assert picks == pick(scenario, FIRST_FOLD).algorithms
    assert {0, 1} <= set(picks)


def test_a_large_scenario_is_sampled(tmp_path, monkeypatch):
    monkeypatch.setattr(crossvalidation, "MOST_FITTED", 40)
    monkeypatch.setattr(selectors, "MOST_SEARCHED", 25)
    sizes = []
    for name in ("search", "Selector"):

        def counting(scored, other, real=getattr(selectors, name)):  # noqa: B008
            sizes.append(len(scored.cases))
            return real(scored, other)

        monkeypatch.setattr(selectors, name, counting)
    assert len(pick(read_scenario(write_planted(tmp_path, 120)), FIRST_FOLD).algorithms) == 60
    assert sizes == [25, 40]


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_nothing_to_learn_from_is_no_error(recipe):
    features = np.tile([1.0, np.nan], (10, 1))
    settings = TINY.model_copy(update={"recipe": recipe})
    assert np.isfinite(selectors.ensemble(features, np.ones((10, 2)), features, settings)).all()


def test_the_gap_is_measured_from_the_single_best_of_all_instances(tmp_path):
    scenario = read_scenario(write_planted(tmp_path, values=(10, 20, 16)))
    perfect, steady = scenario.scores.argmax(axis=1), np.full(24, 2)
    result = report(
        scenario, np.array([[perfect], [steady]]), np.zeros((2, 1, 24), int), "", [], []
    )
    assert (result.single_best_algorithm, result.single_best) == ("steady", 16)
    assert (result.gap_closed, result.gap_closed_by_seed) == (0.5, [1, 0])
    low, high = result.random_forest.gap_closed_interval
    assert low < result.random_forest.gap_closed == -0.25 < 0 < high
    assert result.p_value < 0.001 < 0.05 < result.random_forest.p_value


def test_without_a_gap_none_is_closed(tmp_path):
    scenario = read_scenario(write_planted(tmp_path, values=(1, 2, 3)))
    picks = np.full((1, 1, 24), 2)
    result = report(scenario, picks, picks, "default", [0], [])
    assert (result.gap_closed, result.gap_closed_interval, result.p_value) == (None, None, 1)


def test_the_first_contrast_is_the_one_that_decides_and_copies_are_left_out():
    best, suits, *others = np.random.default_rng(0).normal(size=(4, 200))
    landmarks = [best + suits / 2, -best, best + others[0], -3 * best]
    features = scale(np.column_stack([*landmarks, others[1]]))
    regret = 0.05 * np.column_stack([suits > 0, suits < 0])
    contrasts = fit_contrasts(features, best, regret, np.full(200, 0.04))(features)
    assert abs(np.corrcoef(contrasts[:, 0], suits)[0, 1]) > 0.9
    assert contrasts.shape[1] == 2
    assert fit_contrasts(features[:, 4:], best, regret, np.ones(200))(features[:, 4:]).size == 0


def test_the_unit_of_the_scores_does_not_matter():
    features, scores = np.random.default_rng(0).normal(size=(2, 30, 4))
    small, large = (Describer(features, own).scored for own in (scores / 1e9, 1e9 * scores + 5))
    np.testing.assert_allclose(small.merit, large.merit, atol=1e-9)
    np.testing.assert_allclose(small.cases.features, large.cases.features, atol=1e-9)
