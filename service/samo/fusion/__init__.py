"""Multi-view fusion methods, as scikit-learn estimators. JAX loads when one is trained or run."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samo.fusion.baselines import FusionClassifier as FusionClassifier
    from samo.fusion.baselines import SingleViewClassifier as SingleViewClassifier
    from samo.fusion.baselines import VoteClassifier as VoteClassifier
    from samo.fusion.benefit import ViewBenefit as ViewBenefit
    from samo.fusion.classifiers import CoAdMuClassifier as CoAdMuClassifier
    from samo.fusion.classifiers import EmbraceClassifier as EmbraceClassifier
    from samo.fusion.classifiers import MGFClassifier as MGFClassifier
    from samo.fusion.comparison import acquisition_curve as acquisition_curve
    from samo.fusion.comparison import acquisition_curves as acquisition_curves
    from samo.fusion.comparison import catalogue as catalogue
    from samo.fusion.comparison import retrieval_map as retrieval_map
    from samo.fusion.embedding import MFMDLEmbedding as MFMDLEmbedding
    from samo.fusion.operators import Operator as Operator
    from samo.fusion.regression import FusionRegressor as FusionRegressor

_MODULES = {
    "baselines": ("FusionClassifier", "SingleViewClassifier", "VoteClassifier"),
    "benefit": ("ViewBenefit",),
    "classifiers": ("CoAdMuClassifier", "EmbraceClassifier", "MGFClassifier"),
    "comparison": ("acquisition_curve", "acquisition_curves", "catalogue", "retrieval_map"),
    "embedding": ("MFMDLEmbedding",),
    "operators": ("Operator",),
    "regression": ("FusionRegressor",),
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)
