"""The candidates and the metrics in words, so that a client need not know any by name."""

from typing import Any

from pydantic import BaseModel, Field

from samo.catalogue.candidate import Candidate
from samo.catalogue.paper import NINE
from samo.catalogue.registry import CATALOGUES, REFERENCES
from samo.tables.options import TaskName
from samo.tasks.metrics import METRICS, SPELLINGS, MetricName, label_of


class _Titled(BaseModel, frozen=True):
    name: str
    title: str = Field(description="As it stands within a sentence")
    task: TaskName


class CandidateEntry(_Titled, frozen=True):
    family: str
    paper: bool = Field(description="Whether it is one of the paper's nine")


class MetricEntry(_Titled, frozen=True):
    description: str
    same_as: MetricName | None = Field(description="The metric for which this is another name")
    higher_is_better: bool
    in_points: bool = Field(description="Whether differences read best in hundredths")
    in_units: bool = Field(description="Whether its scores are in the target's own unit")


class Catalogue(BaseModel, frozen=True):
    candidates: list[CandidateEntry]
    references: list[_Titled] = Field(description="What a verification measures beside them")
    metrics: list[MetricEntry]


def describe_catalogue() -> Catalogue:
    return Catalogue(
        candidates=[
            CandidateEntry(**_titled(each), family=each.family, paper=each in NINE)
            for catalogue in CATALOGUES.values()
            for each in catalogue.values()
        ],
        references=[
            _Titled(**_titled(each)) for own in REFERENCES.values() for each in own.values()
        ],
        metrics=[_metric(spelling, name) for spelling, name in SPELLINGS.items()],
    )


def _titled(candidate: Candidate) -> dict[str, Any]:
    title = candidate.title or candidate.name.replace("_", " ")
    return {"name": candidate.name, "title": title, "task": candidate.task}


def _metric(spelling: str, name: MetricName) -> MetricEntry:
    metric = METRICS[name]
    return MetricEntry(
        name=spelling,
        title=label_of(name, spelling),
        task=metric.task,
        description=metric.description,
        same_as=None if spelling == name else name,
        higher_is_better=metric.higher_is_better,
        in_points=metric.higher_is_better,
        in_units=metric.in_units,
    )
