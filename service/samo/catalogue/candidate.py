"""A candidate as data. Light to import: its classes load when one is first made."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any

from samo.tables.options import TaskName

Algorithm = str
"""A candidate's name. Stored answers may name one that today's catalogue lacks."""


class Spec:
    """A class by its import path, and the arguments to make it with."""

    def __init__(self, path: str, **arguments: Any) -> None:
        self.path = path
        self.arguments = arguments

    def __call__(self) -> Any:
        return resolve_name(self.path)(**self.arguments)

    def __repr__(self) -> str:
        return f"{self.path}{sorted(self.arguments.items())}"


@dataclass(frozen=True)
class Cost:
    """How its time grows: each power is of the number of training rows."""

    fit_power: float = 0.7
    predict_power: float = 0
    compiles: bool = False
    """Its estimator's `compile` takes seconds, once in each process."""


@dataclass(frozen=True, eq=False)
class Candidate:
    name: Algorithm
    family: str
    estimator: Callable[[], Any]
    encoder: Callable[[], Any]
    """Makes the transformer from `Inputs` to what the estimator takes."""
    scouts: Mapping[str, float] = field(default_factory=dict)
    """With their weights, the probe's scouts that speak for it, if it has none of its own."""
    cost: Cost = Cost()
    tuned: bool = False
    """Its probabilities are calibrated, and its decision rule follows the metric."""
    reads_text: bool = False
    title: str = ""
    """As it stands within a sentence. Without one, it goes by its name."""
    version: str | None = None
    """Stands in for the fingerprint. Raise it when the code behind unchanged specs changes."""
    task: TaskName = "classification"

    @property
    def fingerprint(self) -> str:
        """Stored with its scores, so that a change to one candidate rescores only that one."""
        specs = repr((self.estimator, self.encoder)).encode()
        return self.version or hashlib.sha256(specs).hexdigest()[:12]
