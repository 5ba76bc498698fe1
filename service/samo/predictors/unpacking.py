"""Opens a saved pipeline. It runs from inside the pickle, where samo may not be installed."""

import io
import pickle
import sys
from importlib.abc import InspectLoader
from importlib.util import spec_from_loader
from typing import Any


class _Carried(InspectLoader):
    """Imports modules from their text."""

    def __init__(self, sources: dict[str, str]) -> None:
        self.sources = sources

    def find_spec(self, name: str, *_: Any, **__: Any) -> Any:
        return spec_from_loader(name, self, is_package=True) if name in self.sources else None

    def get_source(self, name: str) -> str:
        return self.sources[name]


def unpack(package: str, sources: dict[str, str], pickled: bytes) -> Any:
    """The carried modules have a `package` of their own, so any installed samo is left alone."""

    class Unpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            carried = module.startswith("samo.")
            return super().find_class(package + module[4:] if carried else module, name)

    if package not in sys.modules:
        sys.meta_path.insert(0, _Carried(sources))
    kind, state = Unpickler(io.BytesIO(pickled)).load()
    pipeline = kind.__new__(kind)
    vars(pipeline).update(state)
    return pipeline
