"""Each feature through HTTP, the command line and Python, on tables of five shapes."""

import os
import subprocess
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.datasets import make_classification

import samo
from benchmarks.speed.harness import SAMO, Server, header, row, seconds, serving

SHAPES = {
    "small": (200, 8, 2),
    "tall": (200_000, 12, 3),
    "wide": (600, 2_000, 2),
    "many-class": (4_000, 30, 80),
    "categorical": (5_000, 25, 4),
}


def compare(_corpus: Path) -> None:
    header("Table", "Feature", "HTTP, s", "Command line, s", "Python, s")
    with serving() as server:
        warm_up = generate("small", seed=99)
        samo.recommend(warm_up.drop(columns="target"), warm_up["target"], probe=False)
        for metric in ("accuracy", "f1"):
            samo.recommend(warm_up.drop(columns="target"), warm_up["target"], metric)
        for shape in SHAPES:
            _time_shape(server, shape)


def _time_shape(server: Server, shape: str) -> None:
    features = {
        "meta-features": ("meta-features", {}, ["features"], samo.meta_features),
        "no probe": (
            "recommendations",
            {"probe": False},
            ["recommend", "--no-probe"],
            partial(samo.recommend, probe=False),
        ),
        "recommend": ("recommendations", {}, ["recommend"], samo.recommend),
    }
    path = server.home / "table.csv"
    # Each feature gets a table of its own, so that none is answered from the cache.
    for seed, (feature, (route, fields, command, function)) in enumerate(features.items()):
        table = generate(shape, seed)
        table.to_csv(path, index=False)
        run = partial(
            subprocess.run,
            [*SAMO, *command, str(path)],
            env=os.environ | {"SAMO_HOME": str(server.home)},
            capture_output=True,
            check=True,
        )
        label = "{} ({:,} x {:,}, {} classes)".format(shape, *SHAPES[shape])
        call = partial(function, table.drop(columns="target"), table["target"])
        row(label, feature, server.seconds_for(path, route, **fields), seconds(run), seconds(call))
    row(label, "second metric", server.seconds_for(path, metric="f1"), "", "")


def generate(shape: str, seed: int) -> pd.DataFrame:
    rows, columns, classes = SHAPES[shape]
    cells, labels = make_classification(
        rows, columns, n_informative=min(columns - 2, 12), n_classes=classes, random_state=seed
    )
    table = pd.DataFrame(cells.round(4)).add_prefix("x")
    if shape == "categorical":
        table = "level " + table.round().astype(int).astype(str)
    return table.assign(target=[f"class {label}" for label in labels])
