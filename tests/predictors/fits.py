"""Small tables, and quick fits of them without a ranker."""

import time

import numpy as np
import pandas as pd

from samo.catalogue.registry import chosen
from samo.execution.threads import ThreadPool
from samo.predictors.brief import Brief
from samo.predictors.fitting import fit
from samo.predictors.options import FitOptions
from samo.tables.options import ReadOptions
from samo.tables.reading import table_from_frame

QUICK = ("regularised_linear", "lda", "nb")


def make_frame(rows=200, seed=0, share=0.5, signal=2.0):
    """Only `fee` says anything about `left`."""
    rng = np.random.default_rng(seed)
    left = rng.random(rows) < share
    return pd.DataFrame(
        {
            "fee": signal * left + rng.normal(size=rows),
            "noise": rng.normal(size=rows),
            "plan": rng.choice(["basic", "plus", "gold"], rows),
            "left": np.where(left, "yes", "no"),
        }
    )


def read(frame, **reading):
    return table_from_frame(frame, ReadOptions(target="left", **reading))


def fitted(frame, candidates=QUICK, metric="accuracy", pool=None, brief=None, **options):
    brief = {"table": read(frame), "started": time.monotonic()} | (brief or {})
    wanted = Brief(
        metric=metric,
        candidates=chosen(candidates),
        ranking=[],
        options=FitOptions(**options),
        **brief,
    )
    with pool or ThreadPool(1) as workers:
        return fit(wanted, workers)
