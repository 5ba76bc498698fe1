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
from samo.ensemble.pool import MemberPool
from samo.ensemble.problem import INNER_FOLDS, SelectionProblem, weights_of
from samo.ensemble.search import search
from samo.ensemble.selection import MemberSpec
from samo.metabase.entries import snapshot_of
from samo.metabase.folder import read_folder
from samo.metabase.ranker import Plan
from samo.ranking.inputs import Describer

PLAIN_EVALUATIONS = 12


def compare(_corpus: Path) -> None:
    plan, rng = Plan(), np.random.default_rng(0)
    datasets = snapshot_of(read_folder(bundled.METABASE).entries).datasets
    scored = Describer(datasets, plan).scored
    problem = SelectionProblem(scored, plan, rng)
    member_pool = MemberPool(scored, problem.recipe, problem.pool)

    def plain_loop() -> None:
        for solution in (problem.create_solution(rng) for _ in range(PLAIN_EVALUATIONS)):
            for seat in np.flatnonzero(weights_of(solution.code)):
                predict_plainly(problem.pool[seat], member_pool, solution.mask)

    with threadpool_limits(1):
        whole = seconds(lambda: search(scored, plan))
        ours, plain = plan.ants * plan.iterations / whole, PLAIN_EVALUATIONS / seconds(plain_loop)
    print(f"One search takes {whole:.1f} s on one core, calibration included: {ours:.1f}", end=" ")
    print(f"evaluations a second against {plain:.2f}, or {ours / plain:.0f}x.")


def predict_plainly(spec: MemberSpec, member_pool: MemberPool, mask: np.ndarray) -> None:
    """Scaling and the baseline are handed over ready, which favours the plain loop."""
    scored = member_pool.scored
    mask = {"mask": mask, "key": scored.key_features, "all": np.ones_like(mask)}[spec.sees]
    view = member_pool.view(scored.cases).under(mask)
    inputs, targets = view.selected, scored.merit - view.baseline
    groups = scored.families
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
