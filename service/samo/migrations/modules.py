"""A pickle names each class by its module, and some of 0.2.0's modules have moved or gone.

Plain `pickle.load` offers no hook but the import itself. This loads with `samo`, so it is light.
"""

from functools import partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_NETWORKS = ("benefit", "coadmu", "embrace", "mfmdl", "mgf", "operators", "supervised")
_HOMES = {
    "samo.advisor": None,
    "samo.advisor.advice": "samo.ranking.advice",
    "samo.advisor.model": "samo.metabase.ranker",
    "samo.app.classifier": "samo.migrations.classifier",
    "samo.candidates": None,
    "samo.candidates.cnn": "samo.catalogue.cnn",
    "samo.ensemble.standing": "samo.ensemble.record",
    "samo.neural.convolution": "samo.catalogue.convolution",
    "samo.tables.replay": "samo.migrations.replay",
} | {f"samo.neural.{name}": f"samo.fusion.networks.{name}" for name in _NETWORKS}


class FormerModules:
    """Finds and loads each as an empty module that looks its names up in their new home."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name not in _HOMES:
            return None
        return ModuleSpec(name, self, is_package=not _HOMES[name])  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        """The default one will do."""

    def exec_module(self, module: ModuleType) -> None:
        if home := _HOMES[module.__name__]:
            vars(module)["__getattr__"] = partial(getattr, import_module(home))
