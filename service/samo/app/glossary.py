"""The candidates and the metrics in words, so that a client need not know any by name."""

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Candidate
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE, REFERENCES
from samo.tasks.metrics import METRICS, SPELLINGS, MetricName, label_of


class _Titled(BaseModel, frozen=True):
    name: str
    title: str = Field(description="As it stands within a sentence")


class CandidateEntry(_Titled, frozen=True):
    family: str
    paper: bool = Field(description="Whether it is one of the paper's nine")


class MetricEntry(_Titled, frozen=True):
    description: str
    same_as: MetricName | None = Field(description="The metric for which this is another name")
    higher_is_better: bool
    in_points: bool = Field(description="Whether differences read best in hundredths")


class Catalogue(BaseModel, frozen=True):
    candidates: list[CandidateEntry]
    references: list[_Titled] = Field(description="What a verification measures beside them")
    metrics: list[MetricEntry]


def describe_catalogue() -> Catalogue:
    return Catalogue(
        candidates=[
            CandidateEntry(name=name, title=_title(each), family=each.family, paper=name in PAPER)
            for name, each in CATALOGUE.items()
        ],
        references=[_Titled(name=name, title=_title(each)) for name, each in REFERENCES.items()],
        metrics=[_metric(spelling, name) for spelling, name in SPELLINGS.items()],
    )


def _title(candidate: Candidate) -> str:
    return candidate.title or candidate.name.replace("_", " ")


def _metric(spelling: str, name: MetricName) -> MetricEntry:
    metric = METRICS[name]
    return MetricEntry(
        name=spelling,
        title=label_of(name, spelling),
        description=metric.description,
        same_as=None if spelling == name else name,
        higher_is_better=metric.higher_is_better,
        in_points=metric.higher_is_better,
    )
