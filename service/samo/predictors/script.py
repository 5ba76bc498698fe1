"""A candidate as a short Python script. The user's text enters it only as literals."""

from collections.abc import Iterable
from itertools import groupby
from string import Template

import numpy as np
from sklearn.base import BaseEstimator

from samo.catalogue.candidate import Algorithm
from samo.catalogue.frames import make_preprocessor
from samo.catalogue.registry import CATALOGUE
from samo.tasks.metrics import QualityMetric
from samo.tasks.options import SplitOptions

_SCRIPT = Template('''\
"""Cross-validates $algorithm on a table, then fits it on every row and saves it.

    python this_script.py DATA_FILE [PIPELINE_FILE]

Load the pipeline with joblib.load. It predicts from a DataFrame written like the data file:

    joblib.load("$algorithm.joblib").predict(pd.read_csv("new.csv"))
"""

import argparse
from itertools import groupby

import joblib
import numpy as np
$imports

OPTIONS = SplitOptions($options)


def build_pipeline(X, warn_of_new_categories=False):
    numbers = make_pipeline(
$numbers    )
    categories = OneHotEncoder(
$categories    )
    if warn_of_new_categories:
        categories.set_params(handle_unknown="warn")
    # One step for each run of like columns keeps the columns in the file's order.
    runs = groupby(X.columns, key=lambda name: X[name].dtype == "category")
    steps = [
        (f"run_{number}", categories if is_category else numbers, list(names))
        for number, (is_category, names) in enumerate(runs)
    ]
    return make_pipeline(ColumnTransformer(steps), $classifier)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_file")
    parser.add_argument("pipeline_file", nargs="?", default="$algorithm.joblib")
    files = parser.parse_args()

    data = read_split(files.data_file, OPTIONS)
    pipeline = build_pipeline(data.X)
    scores = cross_val_score(
        pipeline, data.X, data.y, cv=data.folds, scoring=scorer("$metric"), error_score="raise"
    )
    print(f"$metric: {np.nanmean(scores):.6f}")
    model = build_pipeline(data.X, warn_of_new_categories=True).fit(data.X, data.y)
    joblib.dump(with_cleaning(model, files.data_file, OPTIONS), files.pipeline_file)
''')

_ALWAYS_IMPORTED = (
    "from samo.predictors.cleaning import with_cleaning",
    "from samo.tasks.folds import read_split",
    "from samo.tasks.options import SplitOptions",
    "from samo.evaluation.validation import scorer",
    "from sklearn.compose import ColumnTransformer",
    "from sklearn.model_selection import cross_val_score",
    "from sklearn.pipeline import make_pipeline",
)


def write_script(algorithm: Algorithm, metric: QualityMetric, options: SplitOptions) -> str:
    """Every parameter is read off the estimators that the race runs."""
    classifier = CATALOGUE[algorithm].estimator()
    (_, numbers, _), (_, categories, _) = make_preprocessor(np.array([False, True])).transformers
    number_steps = [step for _, step in numbers.steps]
    imports = {*_ALWAYS_IMPORTED, *map(_import_of, (classifier, categories, *number_steps))}
    settings = [f"{k}={v!a}" for k, v in options.model_dump(exclude_defaults=True).items()]
    return _SCRIPT.substitute(
        algorithm=algorithm,
        metric=metric,
        imports=_merged(imports),
        options="\n" + _lines(settings, indent=4),
        numbers=_lines(map(_call, number_steps), indent=8),
        categories=_lines(_arguments(categories), indent=8),
        classifier=_call(classifier),
    )


def _import_of(estimator: BaseEstimator) -> str:
    kind = type(estimator)
    return f"from {kind.__module__.partition('._')[0]} import {kind.__name__}"


def _merged(imports: Iterable[str]) -> str:
    """One line for each module."""
    modules = groupby(sorted(imports), key=lambda line: line.rpartition(" ")[0])
    return "\n".join(
        f"{start} {', '.join(line.split()[-1] for line in lines)}" for start, lines in modules
    )


def _arguments(estimator: BaseEstimator) -> list[str]:
    """Those that differ from the defaults, and any seed."""
    defaults = type(estimator)().get_params()
    return [
        f"{name}={value!r}"
        for name, value in estimator.get_params().items()
        if repr(value) != repr(defaults[name]) or (name == "random_state" and value is not None)
    ]


def _call(estimator: BaseEstimator) -> str:
    return f"{type(estimator).__name__}({', '.join(_arguments(estimator))})"


def _lines(arguments: Iterable[str], indent: int) -> str:
    return "".join(f"{' ' * indent}{argument},\n" for argument in arguments)
