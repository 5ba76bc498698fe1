"""Ranks models for a table, and trains only those worth training."""

import sys
import warnings
from importlib import import_module
from typing import TYPE_CHECKING, Any

from samo.migrations.modules import FormerModules

if TYPE_CHECKING:
    from samo import fusion
    from samo.library.client import Client
    from samo.library.estimators import SamoClassifier, SamoRegressor
    from samo.library.functions import load, meta_features, recommend

__all__ = [
    "Client",
    "SamoClassifier",
    "SamoRegressor",
    "fusion",
    "load",
    "meta_features",
    "recommend",
]

sys.meta_path.append(FormerModules())


def __getattr__(name: str) -> Any:
    """The Python API loads on first use, so that the command line starts without it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "fusion":
        return import_module("samo.fusion")
    home = (
        "estimators" if name.startswith("Samo") else "client" if name == "Client" else "functions"
    )
    with warnings.catch_warnings():  # libraries add filters as they load
        globals()[name] = getattr(import_module(f"samo.library.{home}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
