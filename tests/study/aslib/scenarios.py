"""Writes small ASlib scenarios."""

import numpy as np
import yaml

STATUS = "{ok, timeout, memout, not_applicable, crash, presolved, unknown, other}"
RUNTIME = {
    "performance_type": "runtime",
    "maximize": False,
    "algorithm_cutoff_time": 100,
    "features_cutoff_time": 30,
}


def write_arff(path, attributes, rows):
    attributes = {"instance_id": "string", "repetition": "numeric"} | attributes
    lines = ["@relation test", *(f"@attribute {name} {kind}" for name, kind in attributes.items())]
    lines += ["@data", *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n")


def write_runs(folder, rows, measures=("value",)):
    attributes = {"algorithm": "string", **dict.fromkeys(measures, "numeric"), "runstatus": STATUS}
    write_arff(folder / "algorithm_runs.arff", attributes, rows)


def describe(folder, **fields):
    description = {
        "scenario_id": "PLANTED",
        "performance_measures": ["value"],
        "maximize": [True],
        "performance_type": ["solution_quality"],
        "algorithm_cutoff_time": "?",
        "default_steps": ["basic"],
        "feature_steps": {"basic": {"provides": ["side", "idle"]}},
    }
    (folder / "description.txt").write_text(yaml.safe_dump(description | fields))


def name_of(row):
    return f"i{row:05}"


def write_planted(folder, count=24, values=(10, 20, 15.5), **fields):
    """`left` has the first value where `side` is negative and the second elsewhere, and `right`
    the reverse; `steady` always has the third."""
    folder.mkdir(exist_ok=True)
    describe(folder, **fields)
    rng, (first, second, third) = np.random.default_rng(0), values
    features, runs = [], []
    for row in range(count):
        side = 1 if row % 2 else -1
        features.append((name_of(row), 1, side * rng.uniform(1, 2), rng.normal()))
        left, right = (first, second) if side < 0 else (second, first)
        for algorithm, value in {"left": left, "right": right, "steady": third}.items():
            runs.append((name_of(row), 1, algorithm, value, "ok"))
    write_arff(folder / "feature_values.arff", {"side": "numeric", "idle": "numeric"}, features)
    write_runs(folder, runs)
    folds = [(name_of(row), 1, 1 + row // 2 % 2) for row in range(count)]
    write_arff(folder / "cv.arff", {"fold": "numeric"}, folds)
    return folder


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
