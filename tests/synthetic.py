"""A small made-up meta-base, and small tables to ask about."""

import numpy as np
import pandas as pd

from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUES
from samo.evaluation.results import CandidateResult, FoldScore
from samo.metabase.entries import DatasetInfo, Entry, Measurement, Score, snapshot_of
from samo.metabase.folder import Metabase
from samo.metabase.ranker import Plan
from samo.profiling.metafeatures.names import NAMES, SHAPE_NAMES
from samo.profiling.probe.names import (
    AUC_NOISE,
    BY_FOLD,
    POSITIVE_SHARE,
    PROBE_NAMES,
    TESTED_ROWS,
    names_of,
    score_name,
    scouts_of,
)

TINY_SEARCH = {"ants": 4, "iterations": 2}


def make_metabase(*slots):
    """Thirty datasets, and a model for each pair of a metric and a use of the probe."""
    from samo.ranking.training import train_ranker

    plans = [Plan(metric=metric, probe=probe, **TINY_SEARCH) for metric, probe in slots]
    entries = [make_entry(number) for number in range(30)]
    if any(plan.task == "regression" for plan in plans):
        entries += map(make_regression_entry, range(30, 50))
    snapshots = {plan.task: snapshot_of(entries, task=plan.task) for plan in plans}
    models = [train_ranker(own := snapshots[p.task], p.over(own.datasets)) for p in plans]
    return Metabase(entries, models, {each.id: each for each in snapshots.values()})


def make_regression_entry(number):
    """Each candidate does as its scouts say."""
    rng, like = np.random.default_rng(number), make_entry(number)
    level, scouts = rng.uniform(0.1, 0.9), scouts_of("regression", "probe")
    errors = {scout: level * rng.uniform(1, 1.3) for scout in scouts} | {"chance": 1}
    probe = dict.fromkeys(names_of("regression", "probe"), 1.0) | {TESTED_ROWS: 500}
    for scout, error in errors.items():
        probe |= {score_name(scout, name): value for name, value in _errors(error).items()}
    shape = dict(zip(SHAPE_NAMES, rng.uniform(0.1, 1, len(SHAPE_NAMES)), strict=True))
    scores = {}
    for name, candidate in CATALOGUES["regression"].items():
        error = errors.get(name) or np.mean([errors[scout] for scout in candidate.scouts])
        times = {"fit_seconds": rng.uniform(0.01, 0.05), "predict_seconds": 0.001}
        folds = [FoldScore(**_errors(error * rng.uniform(0.95, 1.05)), **times) for _ in range(5)]
        result = CandidateResult(algorithm=name, status="measured", folds=folds)
        scores[name] = Score.entering(result, "regression")
    return Entry(
        like.info.model_copy(update={"task": "regression", "classes": 0}),
        {
            "features": Measurement.entering("features", like.values("features") | shape),
            "probe": Measurement.entering("probe", probe),
        },
        scores,
    )


def _errors(share):
    return {"rmse": share, "mae": share, "r2": 1 - share**2}


def make_entry(number, **info):
    rng = np.random.default_rng(number)
    rows = int(rng.integers(100, 5000))
    features = dict(zip(NAMES, rng.uniform(0.1, 1, len(NAMES)), strict=True))
    features |= {"nr_inst": rows, "nr_attr": 10, "nr_class": 2, "sd_ratio": np.nan}
    probe = dict(zip(PROBE_NAMES, rng.uniform(0.5, 1, len(PROBE_NAMES)), strict=True))
    probe |= {AUC_NOISE: 0.01, POSITIVE_SHARE: np.nan}
    skill = 0.7 + 0.2 * np.sin(np.arange(len(PAPER)) + 4 * features["n3.mean"])
    name = f"set-{number:02}"
    described = {"name": name, "family": name, "origin": "synthetic"}
    digests = dict.fromkeys(("file_digest", "sample_digest", "table_digest"), f"digest-{number}")
    return Entry(
        DatasetInfo(**described | digests | info, rows=rows, columns=10, classes=2),
        {
            "features": Measurement.entering("features", features),
            "probe": Measurement.entering("probe", probe),
        },
        {
            algorithm: Score.entering(make_result(algorithm, level, rng))
            for algorithm, level in zip(PAPER, skill, strict=True)
        },
    )


def make_result(algorithm, level, rng):
    folds = [
        FoldScore(
            **{metric: level + rng.normal(0, 0.01) for metric in BY_FOLD},
            log_loss=-np.log(level),
            average_precision=level,
            fit_seconds=rng.uniform(0.01, 1),
            predict_seconds=rng.uniform(0.001, 0.01),
        )
        for _ in range(5)
    ]
    return CandidateResult(algorithm=algorithm, status="measured", folds=folds)


def make_csv(seed=0, rows=80):
    """Two noisy numbers, a category and a `target`."""
    rng = np.random.default_rng(seed)
    lines = (
        f"{i % 2 + rng.normal():.3f},{rng.normal():.3f},{rng.choice(['red', 'green', 'blue'])},"
        + ("stay", "go")[i % 2]
        for i in range(rows)
    )
    return "\n".join(("width,height,colour,target", *lines, "")).encode()


def make_prices(rows=200, seed=0):
    """`price` grows with `size`, and so does its noise."""
    rng = np.random.default_rng(seed)
    size, town = rng.uniform(20, 200, rows), rng.choice(["ash", "elm", "oak"], rows)
    price = 30 * size * rng.lognormal(0, 0.1, rows) + 900 * (town == "oak")
    columns = {"size": size, "noise": rng.normal(size=rows), "town": town, "price": price}
    return pd.DataFrame(columns).round(2)
