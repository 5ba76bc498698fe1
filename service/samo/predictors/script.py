"""A candidate as a short Python script. The user's text enters it only as literals."""

import ast
import re
from contextlib import suppress
from importlib.metadata import version
from string import Template

from samo.catalogue.candidate import Algorithm, Candidate, Spec
from samo.catalogue.registry import find_candidate
from samo.predictors.portable import pack
from samo.tables.schema import Schema
from samo.tasks.metrics import METRICS, QualityMetric
from samo.tasks.options import SplitOptions

_SCRIPT = Template('''\
"""Cross-validates $name on a table, then fits it on every row and saves it.

    python this_script.py DATA_FILE [PIPELINE_FILE]

This script needs samo $version or later installed, and $packages.
The saved pipeline needs only the latter. It predicts from a DataFrame with the file's columns:

    joblib.load("$name.joblib").predict(pd.read_csv("new.csv"))
"""

import argparse

import joblib
${imports}from samo import export

OPTIONS = dict($options)
encoder = export.encoder_of($algorithm)
estimator = $estimator
$rule
if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_file")
    parser.add_argument("pipeline_file", nargs="?", default="$name.joblib")
    files = parser.parse_args()

    score = export.cross_validate(encoder, estimator, files.data_file, "$metric", **OPTIONS)
    print(f"$metric: {score:$digits}")
    joblib.dump(export.train(encoder, estimator, files.data_file, **OPTIONS), files.pipeline_file)
''')
_RULE = """\
# It picks the class whose probability, over its share of the rows to this power, is highest.
estimator = export.Tilted(estimator, tilt={tilt})
"""


def write_script(algorithm: Algorithm, metric: QualityMetric, options: SplitOptions) -> str:
    candidate = find_candidate(algorithm, METRICS[metric].task)
    tilt = METRICS[metric].tilt if candidate.tuned else 0
    imports, estimator = _spelt_out(candidate)
    *_, packages = pack((Schema, candidate.encoder(), candidate.estimator()))
    return _SCRIPT.substitute(
        name=re.sub(r"[^\w-]", "_", algorithm, flags=re.ASCII),
        algorithm=_named(candidate),
        version=version("samo"),
        packages=", ".join(sorted(packages)).replace("sklearn", "scikit-learn"),
        metric=metric,
        digits=".7g" if METRICS[metric].in_units else ".6f",
        imports=imports,
        options=_arguments(options.model_dump(exclude_defaults=True)),
        estimator=estimator,
        rule=_RULE.format(tilt=tilt) if tilt else "",
    )


def _spelt_out(candidate: Candidate) -> tuple[str, str]:
    """Any import, and the call. samo's own classes go by the candidate's name, which stays."""
    made = f"export.estimator_of({_named(candidate)})"
    if isinstance(spec := candidate.estimator, Spec):
        with suppress(ValueError, SyntaxError):
            ast.literal_eval(ascii(spec.arguments))
            module, _, kind = spec.path.replace(":", ".").rpartition(".")
            if module.startswith("samo."):
                return "", f"{made}.set_params({_arguments(spec.arguments)})"
            return f"from {module} import {kind}\n", f"{kind}({_arguments(spec.arguments)})"
    return "", made


def _named(candidate: Candidate) -> str:
    return ascii(candidate.name) + ', "regression"' * (candidate.task == "regression")


def _arguments(arguments: dict[str, object]) -> str:
    written = [f"{name}={value!a}" for name, value in arguments.items()]
    if len(written) < 3:
        return ", ".join(written)
    return "\n" + "".join(f"    {argument},\n" for argument in written)
