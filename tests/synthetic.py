"""A small made-up meta-base, and small tables to ask about."""

import numpy as np

from samo.catalogue.paper import PAPER
from samo.evaluation.results import CandidateResult, FoldScore
from samo.metabase.entries import DatasetInfo, Entry, Measurement, Score, snapshot_of
from samo.metabase.folder import Metabase
from samo.metabase.ranker import Plan
from samo.profiling.metafeatures.names import NAMES
from samo.profiling.probe.names import AUC_NOISE, BY_FOLD, POSITIVE_SHARE, PROBE_NAMES

TINY_SEARCH = {"ants": 4, "iterations": 2}


def make_metabase(*slots):
    """Thirty datasets, and a model for each pair of a metric and a use of the probe."""
    from samo.ranking.training import train_ranker

    entries = [make_entry(number) for number in range(30)]
    snapshot = snapshot_of(entries)
    plans = [Plan(metric=metric, probe=probe, **TINY_SEARCH) for metric, probe in slots]
    models = [train_ranker(snapshot, plan.over(snapshot.datasets)) for plan in plans]
    return Metabase(entries, models, {snapshot.id: snapshot})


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
