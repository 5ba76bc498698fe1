"""Every candidate by task and name. Adding one is one entry here."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from samo.catalogue.candidate import Algorithm, Candidate, Spec
from samo.catalogue.modern import MODERN
from samo.catalogue.own import installed_candidates, own_candidate
from samo.catalogue.paper import NINE, PAPER, STANDARD
from samo.catalogue.regressors import REGRESSORS
from samo.errors import InputError
from samo.tables.options import TaskName, comma_separated

CATALOGUE: dict[Algorithm, Candidate] = {
    **{each.name: each for each in NINE},
    **{each.name: replace(each, tuned=True, reads_text=True) for each in MODERN},
}
"""The classifiers."""
CATALOGUES: dict[TaskName, dict[Algorithm, Candidate]] = {
    "classification": CATALOGUE,
    "regression": {each.name: each for each in REGRESSORS},
}
GROUPS = ("paper", "all")


def _references(task: TaskName, *entries: tuple[str, str, Spec]) -> dict[Algorithm, Candidate]:
    return {
        name: Candidate(name, "reference", estimator, STANDARD, title=title, task=task)
        for name, title, estimator in entries
    }


_QUIET = {"random_state": 0, "n_jobs": 1, "verbose": -1}
REFERENCES: dict[TaskName, dict[Algorithm, Candidate]] = {
    "classification": _references(
        "classification",
        ("majority", "majority class", Spec("sklearn.dummy.DummyClassifier")),
        ("lightgbm", "default LightGBM", Spec("lightgbm.LGBMClassifier", **_QUIET)),
    ),
    "regression": _references(
        "regression",
        ("mean", "the mean", Spec("sklearn.dummy.DummyRegressor")),
        ("median", "the median", Spec("sklearn.dummy.DummyRegressor", strategy="median")),
        ("lightgbm", "default LightGBM", Spec("lightgbm.LGBMRegressor", **_QUIET)),
    ),
}
"""What a race measures beside the candidates. The first ignores the columns."""


def find_candidate(name: str, task: TaskName = "classification") -> Candidate:
    if name not in CATALOGUES[task]:
        raise _unknown(name, CATALOGUES[task], f" for {task}" * (name in _every_name()))
    return CATALOGUES[task][name]


def chosen(items: Any, task: TaskName = "classification") -> tuple[Candidate, ...]:
    """From names, groups and (name, estimator) pairs, without doubles."""
    found: dict[Algorithm, Candidate] = {}
    for item in [items] if isinstance(items, str) else items:
        if isinstance(item, str):
            found |= {name: find_candidate(name, task) for name in expanded(item, task)}
        elif isinstance(item, tuple | list) and len(item) == 2:
            found[item[0]] = _unless_taken(own_candidate(item[0], item[1], task), found)
        else:
            raise InputError(f"{item!r} is neither a candidate's name nor (name, estimator).")
    return tuple(found.values())


def expanded(names: Any, task: TaskName) -> tuple[Algorithm, ...]:
    """With the task's candidates in place of each group."""
    catalogue, words = CATALOGUES[task], comma_separated(names)
    groups = {"paper": [name for name in PAPER if name in catalogue], "all": list(catalogue)}
    assert isinstance(words, tuple)
    return tuple(dict.fromkeys(name for word in words for name in groups.get(word, [word])))


def _every_name() -> list[Algorithm]:
    return list(dict.fromkeys(name for catalogue in CATALOGUES.values() for name in catalogue))


def _unknown(name: str, known: Iterable[str], where: str = "") -> InputError:
    choices = ", ".join(map(repr, known))
    return InputError(
        f"There is no candidate {name!r}{where}. Choose paper, all, or among: {choices}."
    )


def _known(name: str) -> str:
    if name not in _every_name():
        raise _unknown(name, _every_name())
    return name


def _unless_taken(own: Candidate, others: Collection[str] = ()) -> Candidate:
    if own.name in (*CATALOGUES[own.task], *REFERENCES[own.task], *GROUPS, *others):
        raise InputError(f"The name {own.name!r} is taken. Give your estimator another.")
    return own


for _own in installed_candidates():
    CATALOGUES[_own.task][_own.name] = _unless_taken(_own)

KnownAlgorithm = Annotated[Algorithm, AfterValidator(_known)]
_Choice = Annotated[str, AfterValidator(lambda name: name if name in GROUPS else _known(name))]
Algorithms = Annotated[tuple[_Choice, ...], Field(min_length=1), BeforeValidator(comma_separated)]
"""A field that takes candidates' names as people type them, and the groups paper and all."""
