"""Evaluations a second in the search, against `cross_val_predict` over the same members."""

from pathlib import Path

import numpy as np
from lightgbm import LGBMRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from threadpoolctl import threadpool_limits
from xgboost import XGBRegressor

from benchmarks.speed.harness import seconds
from samo import bundled
from samo.advisor.inputs import Describer
from samo.advisor.model import Plan
from samo.ensemble.blueprint import MemberSpec
from samo.ensemble.panel import Panel
from samo.ensemble.problem import INNER_FOLDS, SelectionProblem, weights_of
from samo.ensemble.search import search
from samo.store.entries import snapshot_of
from samo.store.folder import read_folder

PLAIN_EVALUATIONS = 12


def compare(_corpus: Path) -> None:
    plan, rng = Plan(), np.random.default_rng(0)
    datasets = snapshot_of(read_folder(bundled.METABASE).entries).datasets
    experience = Describer(datasets, plan).experience
    problem = SelectionProblem(experience, plan, rng)
    panel = Panel(experience, problem.recipe, problem.pool)

    def plain_loop() -> None:
        for solution in (problem.create_solution(rng) for _ in range(PLAIN_EVALUATIONS)):
            for seat in np.flatnonzero(weights_of(solution.code)):
                predict_plainly(problem.pool[seat], panel, solution.mask)

    with threadpool_limits(1):
        whole = seconds(lambda: search(experience, plan))
        ours, plain = plan.ants * plan.iterations / whole, PLAIN_EVALUATIONS / seconds(plain_loop)
    print(f"One search takes {whole:.1f} s on one core, calibration included: {ours:.1f}", end=" ")
    print(f"evaluations a second against {plain:.2f}, or {ours / plain:.0f}x.")


def predict_plainly(spec: MemberSpec, panel: Panel, mask: np.ndarray) -> None:
    """Scaling and the baseline are handed over ready, which favours the plain loop."""
    experience = panel.experience
    mask = {"mask": mask, "key": experience.key_features, "all": np.ones_like(mask)}[spec.sees]
    view = panel.view(experience.cases).under(mask)
    inputs, targets = view.selected, experience.merit - view.baseline
    groups = experience.families
    if spec.shared:
        groups = np.repeat(groups, targets.shape[1])
        inputs, targets = view.by_algorithm, targets.ravel()
    cross_val_predict(estimator(spec), inputs, targets, groups=groups, cv=GroupKFold(INNER_FOLDS))


def estimator(spec: MemberSpec) -> object:
    parameters = spec.parameters
    return {
        "knn": lambda: KNeighborsRegressor(parameters["neighbours"]),
        "kernel_ridge": lambda: KernelRidge(parameters["alpha"], kernel="rbf"),
        "extra_trees": lambda: ExtraTreesRegressor(**parameters),
        "lightgbm": lambda: LGBMRegressor(**parameters, n_jobs=1, verbose=-1),
        "xgboost": lambda: XGBRegressor(**parameters, n_jobs=1),
    }[spec.kind]()
