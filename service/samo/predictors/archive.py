"""The `.samo` file: a ZIP of a JSON manifest, and the fitted models as skops writes them."""

import json
import zipfile
from collections.abc import Collection
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import skops.io
from pydantic import TypeAdapter

from samo.drafts import whole_or_nothing
from samo.errors import InputError
from samo.notices import Notice
from samo.predictors.blend import Blend, Model
from samo.predictors.classification import Decision
from samo.predictors.goal import Head
from samo.predictors.mixing import Mixture
from samo.predictors.predictor import Predictor
from samo.predictors.regression import Scale
from samo.predictors.report import Report
from samo.tables.inputs import Inputs
from samo.tables.schema import Schema

FORMAT = 2

_MANIFEST, _MODELS = "samo.json", "models.skops"
_LIBRARIES = ("samo", "numpy", "scikit-learn", "lightgbm")
_DRIFT = 1e-4
_SCHEMA = TypeAdapter(Schema)
_SCALE = TypeAdapter(Scale)
# What the catalogue's fitted models hold beside arrays, and which skops does not trust unasked.
_PARTS_OF_MODELS = {
    "samo.neural.layers.Affine",
    "sklearn.metrics._dist_metrics.EuclideanDistance64",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.tree._tree.Tree",
}


class UntrustedError(InputError):
    """The file holds objects whose code samo cannot vouch for."""


def save(predictor: Predictor, path: Path) -> None:
    blend, reference = predictor.blend, predictor.reference
    manifest = {
        "format": FORMAT,
        "libraries": _versions(),
        "schema": _SCHEMA.dump_python(predictor.schema, mode="json"),
        "mixture": asdict(blend.mixture),
        **_stored(blend.head),
        "report": predictor.report.model_dump(mode="json"),
    }
    models = {
        "members": {name: [list(model) for model in own] for name, own in blend.members.items()},
        "reference": vars(reference) | {"texts": reference.texts.tolist()},
        "probabilities": blend.answers(reference),
    }
    with (
        whole_or_nothing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(_MANIFEST, json.dumps(manifest))
        archive.writestr(_MODELS, skops.io.dumps(models))


def load(path: Path, trusted: Collection[str | type] = ()) -> Predictor:
    """Runs no code from the file. Objects of other types than samo's own must be `trusted`."""
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                manifest = json.loads(archive.read(_MANIFEST))
                _check_format(manifest["format"], path)
                packed = archive.read(_MODELS)
            models = skops.io.loads(packed, _vouched_for(packed, trusted, path))
            predictor = _assemble(manifest, models)
            moved = predictor.blend.answers(predictor.reference) - models["probabilities"]
            moved /= getattr(predictor.blend.head, "unit", 1)
            drift, libraries = float(np.abs(moved).max()), dict(manifest["libraries"])
        except (UntrustedError, _NewerFormat, MemoryError):
            raise
        except Exception as error:
            raise InputError(
                f"{path.name} is not a samo model, or is damaged, or the libraries here cannot "
                f"run it ({type(error).__name__}). Copy it again, or train it anew with `samo fit`."
            ) from error
    if not drift <= _DRIFT:
        predictor.warnings = (_drifted(drift, libraries),)
    return predictor


class _NewerFormat(InputError):
    pass


def _check_format(found: int, path: Path) -> None:
    if found > FORMAT:
        raise _NewerFormat(
            f"{path.name} has format {found}, and this samo reads up to {FORMAT}. Upgrade samo."
        )


def _vouched_for(packed: bytes, trusted: Collection[str | type], path: Path) -> list[str]:
    granted = {t if isinstance(t, str) else f"{t.__module__}.{t.__name__}" for t in trusted}
    needed: list[str] = skops.io.get_untrusted_types(data=packed)
    if foreign := [name for name in needed if name not in granted and not _is_ours(name)]:
        raise UntrustedError(
            f"{path.name} holds objects that are not samo's own, and opening it would run their "
            f"code: {', '.join(foreign)}. If you trust the file, name them in `trusted`."
        )
    return needed


def _is_ours(name: str) -> bool:
    """Only classes that the catalogue defines: its modules import much else."""
    module, _, attribute = name.rpartition(".")
    # A `Spec` calls whatever it names.
    if not module.startswith("samo.catalogue.") or module == "samo.catalogue.candidate":
        return name in _PARTS_OF_MODELS
    found = resolve_name(f"{module}:{attribute}")
    return isinstance(found, type) and found.__module__ == module


def _assemble(manifest: dict[str, Any], models: dict[str, Any]) -> Predictor:
    members = {name: [Model(*model) for model in own] for name, own in models["members"].items()}
    scale = manifest.get("scale")
    head = _SCALE.validate_python(scale) if scale else Decision(np.array(manifest["rule"]))
    blend = Blend(members, Mixture(**manifest["mixture"]), head)
    reference = models["reference"]
    predictor = Predictor(
        _SCHEMA.validate_python(manifest["schema"]),
        blend,
        Inputs(**reference | {"texts": np.array(reference["texts"], object)}),
    )
    predictor.assessment = Report.model_validate(manifest["report"])
    return predictor


def _stored(head: Head) -> dict[str, Any]:
    return (
        {"scale": vars(head)} if isinstance(head, Scale) else {"rule": vars(head)["rule"].tolist()}
    )


def _versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES}


def _drifted(drift: float, then: dict[str, str]) -> Notice:
    changed = [
        f"{name} {then.get(name)}" for name, now in _versions().items() if now != then.get(name)
    ]
    remedy = f"Install {', '.join(changed)}, or train it anew." if changed else "Train it anew."
    return Notice(
        code="predictions_drifted",
        message=f"With the libraries installed here, the model's answers differ by up to "
        f"{drift:.2%} from those it gave when it was saved. {remedy}",
    )
