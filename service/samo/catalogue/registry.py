"""Every candidate by name. Adding one is one entry here."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from samo.catalogue.candidate import Algorithm, Candidate, Spec
from samo.catalogue.modern import MODERN
from samo.catalogue.own import installed_candidates, own_candidate
from samo.catalogue.paper import NINE, PAPER
from samo.errors import InputError
from samo.tables.options import comma_separated

CATALOGUE: dict[Algorithm, Candidate] = {
    **{each.name: each for each in NINE},
    **{each.name: replace(each, tuned=True, reads_text=True) for each in MODERN},
}
_reference = partial(
    Candidate, family="reference", encoder=Spec("samo.catalogue.encoders.Standard")
)
REFERENCES = {
    name: _reference(name, estimator=estimator, title=title)
    for name, title, estimator in (
        ("majority", "majority class", Spec("sklearn.dummy.DummyClassifier")),
        (
            "lightgbm",
            "default LightGBM",
            Spec("lightgbm.LGBMClassifier", random_state=0, n_jobs=1, verbose=-1),
        ),
    )
}
"""What a race measures beside the candidates."""


def find_candidate(name: str) -> Candidate:
    try:
        return CATALOGUE[name]
    except KeyError:
        choices = ", ".join(map(repr, CATALOGUE))
        raise InputError(
            f"There is no candidate {name!r}. Choose paper, all, or among: {choices}."
        ) from None


def chosen(items: Any) -> tuple[Candidate, ...]:
    """From names, groups and (name, estimator) pairs, without doubles."""
    found: dict[Algorithm, Candidate] = {}
    for item in [items] if isinstance(items, str) else items:
        if isinstance(item, str):
            found |= {name: find_candidate(name) for name in _expanded(item)}
        elif isinstance(item, tuple | list) and len(item) == 2:
            found[item[0]] = _unless_taken(own_candidate(*item), found)
        else:
            raise InputError(f"{item!r} is neither a candidate's name nor (name, estimator).")
    return tuple(found.values())


def _groups() -> dict[str, tuple[Algorithm, ...]]:
    return {"paper": PAPER, "all": tuple(CATALOGUE)}


def _expanded(names: Any) -> Any:
    if not isinstance(words := comma_separated(names), tuple):
        return words
    return tuple(dict.fromkeys(name for word in words for name in _groups().get(word, [word])))


def _unless_taken(own: Candidate, others: Collection[str] = ()) -> Candidate:
    if own.name in (*CATALOGUE, *REFERENCES, *_groups(), *others):
        raise InputError(f"The name {own.name!r} is taken. Give your estimator another.")
    return own


CATALOGUE |= {own.name: _unless_taken(own) for own in installed_candidates()}

KnownAlgorithm = Annotated[Algorithm, AfterValidator(lambda name: find_candidate(name).name)]
Algorithms = Annotated[tuple[KnownAlgorithm, ...], Field(min_length=1), BeforeValidator(_expanded)]
"""A field that takes candidates' names as people type them, and the groups paper and all."""
