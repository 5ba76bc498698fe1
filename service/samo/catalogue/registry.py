"""Every candidate by name. Adding one is one entry here."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from samo.catalogue.candidate import Algorithm, Candidate, Spec
from samo.catalogue.paper import NINE
from samo.errors import InputError
from samo.tables.options import comma_separated

CATALOGUE: dict[Algorithm, Candidate] = {candidate.name: candidate for candidate in NINE}
REFERENCES = {
    name: Candidate(name, "reference", estimator, Spec("samo.catalogue.encoders.Standard"))
    for name, estimator in {
        "majority": Spec("sklearn.dummy.DummyClassifier"),
        "lightgbm": Spec("lightgbm.LGBMClassifier", random_state=0, n_jobs=1, verbose=-1),
    }.items()
}
"""What a race measures beside the candidates."""


def find_candidate(name: str) -> Candidate:
    try:
        return CATALOGUE[name]
    except KeyError:
        choices = ", ".join(CATALOGUE)
        raise InputError(f"There is no candidate {name!r}. Choose among: {choices}.") from None


KnownAlgorithm = Annotated[Algorithm, AfterValidator(lambda name: find_candidate(name).name)]
Algorithms = Annotated[
    tuple[KnownAlgorithm, ...], Field(min_length=1), BeforeValidator(comma_separated)
]
"""A field that takes candidates' names as people type them."""
