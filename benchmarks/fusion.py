"""Measures the fusion methods on the Multiple Features and Dermatology data.

python -m benchmarks.fusion CORPUS [--cache FOLDER]
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Memory
from scipy.stats import ttest_1samp
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler, scale

from samo.execution.pool import use_one_thread
from samo.fusion import (
    EmbraceClassifier,
    MFMDLEmbedding,
    ViewBenefit,
    acquisition_curves,
    catalogue,
    retrieval_map,
)

SEEDS = range(5)
"""The defaults were chosen on the splits with seeds 100 to 105."""

MFEAT = {
    "fou": "fourier",
    "fac": "factors",
    "kar": "karhunen",
    "pix": "pixel",
    "zer": "zernike",
    "mor": "morphological",
}
ABLATIONS = {
    "mgf": [
        {"label_smoothing": 0},
        {"normalise": False},
        {"pair_operator": "sum"},
        {"final_operator": "product"},
    ],
    "embrace": [
        {"label_smoothing": 0},
        {"attention": False},
        {"sampling": False},
        {"view_dropout": 0},
    ],
    "coadmu": [
        {"label_smoothing": 0},
        {"similarity_weight": 0.7, "difference_weight": 0.7},
        {"similarity_weight": 0, "difference_weight": 0},
        {"contrast_weight": 0},
        {"reconstruction_weight": 0},
        {"representation": False},
        {"fixed_gates": 1},
        {"two_stage": True},
    ],
}


@dataclass
class Table:
    X: np.ndarray
    y: np.ndarray
    views: dict[str, list[int]]

    def fits(self, model):
        """For each 80/20 split: the model fitted to its training rows, those rows, and the rest."""
        for seed in SEEDS:
            training, test = train_test_split(
                np.arange(len(self.y)), test_size=0.2, stratify=self.y, random_state=seed
            )
            fresh = clone(model)
            if "random_state" in fresh.get_params():
                fresh.set_params(random_state=seed)
            yield fresh.fit(self.X[training], self.y[training]), training, test


def read_mfeat(corpus: Path) -> Table:
    frames = [pd.read_parquet(corpus / f"mfeat-{name}.parquet") for name in MFEAT.values()]
    labels = [frame.pop("target").to_numpy(int) for frame in frames]
    digits = [spelled - spelled.min() for spelled in labels]
    if not (np.array(digits) == digits[0]).all():
        raise SystemExit("The mfeat files disagree about their labels.")
    X = np.hstack([frame.to_numpy(float) for frame in frames])
    columns = np.split(np.arange(X.shape[1]), np.cumsum([f.shape[1] for f in frames])[:-1])
    return Table(X, digits[0], {n: view.tolist() for n, view in zip(MFEAT, columns, strict=True)})


def read_dermatology(corpus: Path) -> Table:
    frame = pd.read_parquet(corpus / "dermatology.parquet")
    y = frame.pop("target").to_numpy(int)
    views = {"clinical": [*range(11), 33], "histopathology": list(range(11, 33))}
    return Table(frame.to_numpy(float), y, views)


def check_alignment(table: Table) -> None:
    """The files are sorted by class, so equal labels prove little. Within a class, the pixels
    predict another view only if its rows are in the same order."""
    frame = pd.DataFrame(table.X)
    within = scale(frame - frame.groupby(table.y).transform("mean"))
    pixels, folds = within[:, table.views["pix"]], KFold(shuffle=True, random_state=0)
    fits = {
        name: cross_val_score(Ridge(1000), pixels, within[:, view], cv=folds).mean()
        for name, view in table.views.items()
    }
    show("Within-class R² of each view from the pixels", pd.Series(fits), 2)
    if min(fits.values()) <= 0:
        raise SystemExit("The mfeat files' rows are not aligned.")


def classify(model, table: Table) -> tuple[pd.DataFrame, float]:
    """The prediction for each test row of each split, and the CPU seconds that all took."""
    started, splits = time.process_time(), []
    for split, (fitted, _, test) in enumerate(table.fits(model)):
        X = table.X[test]
        answers = {"split": split, "row": test, "label": table.y[test], "all": fitted.predict(X)}
        if isinstance(model, EmbraceClassifier) and len(model.views) == len(table.views):
            for name, absent in zip(table.views, np.eye(len(table.views), dtype=bool), strict=True):
                answers[f"without {name}"] = fitted.predict(X, absent)
        splits.append(pd.DataFrame(answers))
    return pd.concat(splits, ignore_index=True), time.process_time() - started


def retrieve(model, table: Table) -> list[float]:
    """The test rows are the queries, and the training rows the items."""
    scores = []
    for fitted, training, test in table.fits(model):
        points = fitted.transform(table.X)
        scores.append(
            retrieval_map(points[test], table.y[test], points[training], table.y[training])
        )
    return scores


def acquire(model, table: Table) -> pd.DataFrame:
    fits = table.fits(model)
    return pd.concat(acquisition_curves(f, table.X[test], table.y[test]) for f, _, test in fits)


def is_right(answers: pd.DataFrame, column: str = "all") -> pd.Series:
    return 100.0 * (answers[column] == answers.label)


def summary(results: dict, reference: pd.DataFrame) -> pd.DataFrame:
    """A row that several splits test counts once in the paired t-test against the reference."""
    rows = {}
    for name, (answers, seconds) in results.items():
        leads = is_right(answers) - is_right(reference)
        rows[name] = {
            "accuracy": is_right(answers).mean(),
            "deviation": is_right(answers).groupby(answers.split).mean().std(),
            "kappa": cohen_kappa_score(answers.label, answers["all"]),
            "lead": leads.mean(),
            "p": ttest_1samp(leads.groupby(answers.row).sum(), 0).pvalue,
            "seconds": round(seconds),
        }
    return pd.DataFrame(rows).T


def report_classifiers(table: Table, keep) -> None:
    methods = catalogue(table.views)
    results = {name: keep(classify)(model, table) for name, model in methods.items()}
    best = max(table.views, key=lambda view: is_right(results[f"view:{view}"][0]).mean())
    show(f"Against the best view, {best}", summary(results, results[f"view:{best}"][0]))
    for name in ABLATIONS:
        alone = clone(methods[name]).set_params(views=[table.views[best]] * 2)
        pair = {name: results[name], f"only {best}": keep(classify)(alone, table)}
        show(f"Against its own network on {best}", summary(pair, pair[f"only {best}"][0]))
    answers = results["embrace"][0]
    withheld = {column: is_right(answers, column).mean() for column in answers.loc[:, "all":]}
    show("Embrace fusion with a view withheld", pd.Series(withheld), 2)


def report_retrieval(table: Table, keep) -> None:
    views = list(table.views.values())
    models = {
        "standardised features": StandardScaler(),
        "single fusion": MFMDLEmbedding(views, dense_layers=2, fusion_layers=1),
        "mfmdl": MFMDLEmbedding(views),
    }
    scores = pd.DataFrame({name: keep(retrieve)(model, table) for name, model in models.items()})
    show("Retrieval MAP", scores.agg(["mean", "std", "min", "max"]).T)


def report_acquisition(table: Table, held: str, costly: str, keep) -> None:
    model = ViewBenefit([table.views[held], table.views[costly]])
    curves = keep(acquire)(model, table)
    equal = keep(acquire)(clone(model).set_params(learn_weights=False), table)
    equal = equal[equal.order == "benefit"].assign(order="benefit, equal weights")
    means = 100 * pd.concat([curves, equal]).pivot_table(index="share", columns="order")
    means.loc["0.1 to 0.9"] = means.iloc[1:-1].mean()
    show(f"Holding {held} and acquiring {costly}", means, 1)


def report_ablations(table: Table, keep) -> None:
    methods = catalogue(table.views)
    for name, changes in ABLATIONS.items():
        results = {
            str(change or name): keep(classify)(clone(methods[name]).set_params(**change), table)
            for change in [{}, *changes]
        }
        show(f"Ablations of {name}", summary(results, results[name][0]))


def show(title: str, figures: pd.DataFrame | pd.Series, decimals: int = 4) -> None:
    print(f"\n{title}\n{figures.round(decimals).to_string()}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="has mfeat-*.parquet and dermatology.parquet")
    parser.add_argument("--cache", type=Path, help="keeps each result, so that a rerun resumes")
    arguments = parser.parse_args()
    use_one_thread()
    keep = Memory(arguments.cache, verbose=0).cache
    mfeat = read_mfeat(arguments.corpus)
    check_alignment(mfeat)
    report_classifiers(mfeat, keep)
    report_retrieval(mfeat, keep)
    report_acquisition(mfeat, "mor", "fou", keep)
    report_acquisition(read_dermatology(arguments.corpus), "clinical", "histopathology", keep)
    report_ablations(mfeat, keep)
