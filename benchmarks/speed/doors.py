"""Each feature through HTTP, the command line and Python, on tables of five shapes."""

from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

import samo
from benchmarks.speed.harness import SAMO, Server, header, row, run, seconds, serving

SHAPES = {
    "small": (200, 8, 2),
    "tall": (200_000, 12, 3),
    "wide": (600, 2_000, 2),
    "many-class": (4_000, 30, 80),
    "categorical": (5_000, 25, 4),
}
# The route and its fields, the command, and the function.
FEATURES = {
    "meta-features": ("meta-features", {}, ["features"], samo.meta_features),
    "no probe": (
        "recommendations",
        {"probe": False},
        ["recommend", "--no-probe"],
        partial(samo.recommend, probe=False),
    ),
    "recommend": ("recommendations", {}, ["recommend"], samo.recommend),
    "all candidates": (
        "recommendations",
        {"candidates": "all"},
        ["recommend", "--candidates", "all"],
        partial(samo.recommend, candidates="all"),
    ),
    "regression": ("recommendations", {}, ["recommend"], samo.recommend),
}
FITS = {
    "fit": ("", {}, ["fit"], lambda X, y: samo.SamoClassifier().fit(X, y).report_),
    "fit, regression": ("", {}, ["fit"], lambda X, y: samo.SamoRegressor().fit(X, y).report_),
}


def compare(_corpus: Path) -> None:
    header("Table", "Feature", "HTTP, s", "Command line, s", "Python, s")
    with serving() as server:
        for features in (FEATURES, FITS):  # each ranker is refitted at its first use
            _time_shape(server, "small", features, first_seed=90, show=False)
        ratios = [_time_shape(server, shape, FEATURES) for shape in SHAPES]
        for shape in ("small", "categorical"):
            _time_shape(server, shape, FITS, first_seed=10)
    print(f"\nPython takes {min(ratios):.2f} to {max(ratios):.2f} times a default POST's time.")


def _time_shape(
    server: Server, shape: str, features: dict, first_seed: int = 0, show: bool = True
) -> float:
    path, times = server.home / "table.csv", {}
    # Each feature gets a table of its own, so that none is answered from the cache.
    for seed, (feature, (route, fields, command, function)) in enumerate(features.items()):
        table = generate(shape, first_seed + seed, amounts="regression" in feature)
        table.to_csv(path, index=False)
        out = ["--out", server.home / "model.samo"] * (command[0] == "fit")
        times[feature] = (
            _fit_over_http(server, path) if out else server.seconds_for(path, route, **fields),
            run(*SAMO, *command, path, *out, home=server.home),
            seconds(partial(function, table.drop(columns="target"), table["target"])),
        )
        if show:
            row(
                "{} ({:,} x {:,}, {} classes)".format(shape, *SHAPES[shape]),
                feature,
                *times[feature],
            )
    http, _, python = times.get("recommend", (1, 0, 0))
    return python / http


def _fit_over_http(server: Server, path: Path) -> float:
    with samo.Client(str(server.client.base_url)) as client:
        return seconds(partial(client.fit, path))


def generate(shape: str, seed: int, amounts: bool = False) -> pd.DataFrame:
    rows, columns, classes = SHAPES[shape]
    cells, labels = make_classification(
        rows, columns, n_informative=min(columns - 2, 12), n_classes=classes, random_state=seed
    )
    table = pd.DataFrame(cells.round(4)).add_prefix("x")
    if shape == "categorical":
        table = "level " + table.round().astype(int).astype(str)
    if amounts:
        return table.assign(target=(labels + cells[:, 0] * cells[:, 1]).round(3))
    return table.assign(target=[f"class {label}" for label in labels])
