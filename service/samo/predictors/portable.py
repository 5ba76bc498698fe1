"""A pipeline that is pickled with the source of samo's part in it, and so opens without samo.

Bytecode, which cloudpickle would carry, runs on one release of Python only.
"""

import ast
import hashlib
import io
import pickle
import re
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.pipeline import Pipeline

from samo.predictors import unpacking

_PACKAGE = __name__.partition(".")[0]


class _Portable(Pipeline):
    def __reduce__(self) -> tuple[Any, ...]:
        pickled, sources, _ = pack((type(self), vars(self)))
        digest = hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:12]
        package = f"samo_{digest}" if _PACKAGE == "samo" else _PACKAGE
        renamed = {
            name.replace(_PACKAGE, package, 1): re.sub(r"\bfrom samo\b", f"from {package}", source)
            for name, source in sources.items()
        }
        scope = {"code": sources[unpacking.__name__], "parts": (package, renamed, pickled)}
        return eval, ("exec(code) or unpack(*parts)", scope)


class PortableRegression(_Portable):
    pass


class PortablePipeline(_Portable):
    """Its steps learn positions in `classes_`, and it predicts the labels themselves."""

    score = ClassifierMixin.score

    def fit(self, X: Any, y: Any, **parameters: Any) -> Self:
        self.labels_, positions = np.unique(y, return_inverse=True)
        super().fit(X, positions, **parameters)
        return self

    def predict(self, X: Any, **parameters: Any) -> Any:
        return self.labels_[super().predict(X, **parameters)]

    @property
    def classes_(self) -> Any:
        return self.labels_


def pack(fitted: object) -> tuple[bytes, dict[str, str], set[str]]:
    """Its pickle, the source of the modules of samo that it needs, and the other packages."""
    waiting, sources, packages = {__name__}, dict[str, str](), set[str]()

    class Pickler(pickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            waiting.add(getattr(part, "__module__", None) or "builtins")
            return NotImplemented

    Pickler(stream := io.BytesIO()).dump(fitted)
    while waiting:
        name = waiting.pop()
        if (package := name.partition(".")[0]) != _PACKAGE:
            packages.add(package)
        elif name not in sources:
            loader: Any = getattr(find_spec(name), "loader", None)
            sources[name] = "" if name == _PACKAGE else loader.get_source(name)
            waiting |= {name.rpartition(".")[0] or name, *_imports(ast.parse(sources[name]))}
    return stream.getvalue(), sources, packages - sys.stdlib_module_names


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and (module := node.module):
        yield module
        spec = find_spec(module) if module.startswith(_PACKAGE) else None
        if spec and spec.submodule_search_locations is not None:
            yield from filter(find_spec, (f"{module}.{alias.name}" for alias in node.names))
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from _imports(child)
