"""The methods to compare on a table, and the measures that scikit-learn lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize
from sklearn.utils import check_consistent_length

from samo.arrays import Floats
from samo.errors import InputError
from samo.fusion.baselines import FusionClassifier, SingleViewClassifier, VoteClassifier
from samo.fusion.benefit import ViewBenefit
from samo.fusion.classifiers import CoAdMuClassifier, EmbraceClassifier, MGFClassifier
from samo.fusion.operators import MOST_TENSOR_ENTRIES, OPERATORS

SHARES = tuple(tenths / 10 for tenths in range(11))


def catalogue(
    views: Mapping[str, Sequence[int] | Sequence[str]], random_state: int = 0, **settings: Any
) -> dict[str, BaseEstimator]:
    """Every classifier for these named views, unfitted. `settings` go to each network.

    The names are "view:NAME" for each view alone; "best_view", "soft_vote" and "most_confident";
    the operators; "embracenet" and "random_forest"; and "mgf", "embrace" and "coadmu".
    """
    groups: list[Any] = [list(columns) for columns in views.values()]
    settings["random_state"] = random_state
    rules = {"best_view": "best", "soft_vote": "soft", "most_confident": "confident"}
    operators = [n for n in OPERATORS if n != "tfn" or 2 ** len(groups) <= MOST_TENSOR_ENTRIES]
    return {
        **{
            f"view:{name}": SingleViewClassifier([columns], **settings)
            for name, columns in zip(views, groups, strict=True)
        },
        **{name: VoteClassifier(groups, rule=rule, **settings) for name, rule in rules.items()},
        **{name: FusionClassifier(groups, operator=name, **settings) for name in operators},
        "embracenet": EmbraceClassifier(groups, attention=False, view_dropout=0, **settings),
        "random_forest": make_pipeline(
            make_column_transformer(*(("passthrough", columns) for columns in groups)),
            RandomForestClassifier(random_state=random_state),
        ),
        "mgf": MGFClassifier(groups, **settings),
        "embrace": EmbraceClassifier(groups, **settings),
        "coadmu": CoAdMuClassifier(groups, **settings),
    }


def acquisition_curve(
    priority: ArrayLike,
    right_before: ArrayLike,
    right_after: ArrayLike,
    shares: Sequence[float] = SHARES,
) -> pd.DataFrame:
    """What acquiring a view gives, for each share of the rows, when high priorities go first.

    The columns are `share`, `accuracy` and `effective_rate`: the part of the acquired rows that
    were wrong before and are right after. Tied rows count as their mean over all their orders, so
    a constant priority gives the exact expectation of a random order.
    """
    check_consistent_length(priority, right_before, right_after)
    if not all(0 <= share <= 1 for share in shares):
        raise InputError(f"Shares must lie between 0 and 1. Got {shares}.")
    before, after = np.asarray(right_before, dtype=bool), np.asarray(right_after, dtype=bool)
    _, tie = np.unique(-np.asarray(priority, dtype=float), return_inverse=True)
    acquired = np.rint(np.multiply(shares, len(tie)))
    taken, mended, spoiled = (
        np.append(0, np.bincount(tie, weights).cumsum())
        for weights in (None, ~before & after, before & ~after)
    )
    mended, spoiled = np.interp(acquired, taken, mended), np.interp(acquired, taken, spoiled)
    return pd.DataFrame(
        {
            "share": shares,
            "accuracy": (before.sum() + mended - spoiled) / len(tie),
            "effective_rate": mended / np.where(acquired, acquired, np.nan),
        }
    )


def acquisition_curves(
    model: ViewBenefit, X: Any, y: ArrayLike, shares: Sequence[float] = SHARES
) -> pd.DataFrame:
    """`acquisition_curve` on held-out rows, for each `order` in which they could be acquired.

    The orders are "benefit", "lowest_confidence", "fused_confidence" and "random".
    """
    before, after = (model.predict(X, acquired) == np.ravel(y) for acquired in (False, True))
    confidence = model.predict_proba(X, acquired=False).max(axis=1)
    fused = model.confidence(X)[:, 1]
    orders = acquisition_orders(model.benefit(X), confidence, fused_confidence=fused)
    curves = {name: acquisition_curve(own, before, after, shares) for name, own in orders.items()}
    return pd.concat(curves, names=["order"]).reset_index("order").reset_index(drop=True)


def acquisition_orders(benefit: Floats, confidence: Floats, **more: Floats) -> dict[str, Floats]:
    """Each order's priorities. `confidence` is that of the prediction without the costly view."""
    constant = np.zeros(len(benefit))
    return {"benefit": benefit, "lowest_confidence": -confidence, **more, "random": constant}


def retrieval_map(
    queries: ArrayLike, query_labels: ArrayLike, items: ArrayLike, item_labels: ArrayLike
) -> float:
    """Mean average precision when each query ranks all the items by cosine similarity.

    A hit is an item with the query's label. Queries that can have none are left out.
    """
    check_consistent_length(queries, query_labels)
    stored, labels = normalize(items), np.asarray(item_labels)
    precisions = [
        average_precision_score(hits, stored @ query)
        for query, label in zip(normalize(queries), np.asarray(query_labels), strict=True)
        if (hits := labels == label).any()
    ]
    if not precisions:
        raise InputError("No item has the label of any query.")
    return float(np.mean(precisions))
