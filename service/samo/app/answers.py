"""What callers ask about a table, and how a profile and a model become the answer."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

from pydantic import BaseModel, Field, computed_field, model_validator
from pydantic.json_schema import SkipJsonSchema

from samo.app import display, verdicts
from samo.app.measuring import Measurements, Needs, Numbers, Profile
from samo.catalogue.candidate import Algorithm
from samo.catalogue.registry import CATALOGUES, Algorithms, expanded, find_candidate
from samo.ensemble.selection import RecipeName
from samo.errors import InputError, UnavailableError
from samo.metabase.entries import KINDS
from samo.metabase.ranker import HeldOutRecord, Ranker
from samo.metabase.snapshot import Snapshot, Values
from samo.notices import Notice
from samo.profiling.metafeatures.names import at_size
from samo.profiling.probe.names import Kind
from samo.ranking.advice import Advice
from samo.store.identity import new_id
from samo.store.verifications import Verification
from samo.tables.options import ReadOptions, TaskName
from samo.tables.report import TableReport
from samo.tables.wording import quoted
from samo.tasks.fields import AnyMetric
from samo.tasks.metrics import MEASURED, METRICS, MetricName, label_of, metrics_of
from samo.tasks.options import SplitOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from samo.ranking.advisor import Advisor

Options = TypeVar("Options", bound=ReadOptions)

_DRIFTED = Notice(
    code="model_drifted",
    message="With the libraries installed here, the model predicts slightly differently from "
    "when its held-out record was measured. `samo train` measures it anew.",
)
_PROBE_SKIPPED = Notice(
    code="probe_skipped",
    message="This model runs the probe only where it expects most gain, and skipped it here. The "
    "ranking rests on the meta-features alone, which makes it less certain.",
)


class Question(BaseModel, frozen=True, extra="forbid"):
    metric: AnyMetric | None = Field(
        default=None, description="By default accuracy, or for regression rmse"
    )
    probe: bool = Field(default=True, description="Also try quick models on a small sample")
    candidates: Algorithms | None = Field(
        default=None,
        description="Rank only these; `paper` and `all` are groups. By default the nine are "
        "ranked, and the other classifiers apart from them in `beyond`",
    )
    metric_as_typed: SkipJsonSchema[str] = ""

    @model_validator(mode="before")
    @classmethod
    def _keep_the_spelling(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Whoever asks for balanced accuracy should not be told about recall."""
        typed = fields.get("metric_as_typed") or str(fields.get("metric") or "")
        return fields | {"metric_as_typed": typed}

    def applied_to(self, options: Options) -> Options:
        """A metric of regression settles the task."""
        if options.task is None and self.metric and METRICS[self.metric].task == "regression":
            return options.model_copy(update={"task": "regression"})
        return options

    def metric_for(self, task: TaskName) -> MetricName:
        if self.metric and METRICS[self.metric].task != task:
            raise InputError(
                f"The target was taken for {task}, and {self.metric} is a metric of "
                f"{METRICS[self.metric].task}. Choose among {', '.join(metrics_of(task))}, or set "
                f"`task` to {METRICS[self.metric].task}."
            )
        return self.metric or MEASURED[task][0]

    def names_for(self, task: TaskName) -> tuple[Algorithm, ...] | None:
        """The candidates, with the groups spelt out. A Python caller's own are among them."""
        names = self.candidates and expanded(self.candidates, task)
        for name in names or ():
            if any(name in catalogue for catalogue in CATALOGUES.values()):
                find_candidate(name, task)
        return names


class MetaFeatures(BaseModel, frozen=True):
    meta_features: Values = Field(
        description="The 150 by name, and for regression the target's shape; null if undefined"
    )
    dataset: TableReport
    warnings: list[Notice]

    @classmethod
    def of(cls, profile: Profile) -> Self:
        return cls(
            meta_features=_defined(at_size(profile.values["features"], profile.report.rows)),
            dataset=profile.report,
            warnings=list(profile.warnings),
        )

    def is_of(self, table: "MetaFeatures") -> bool:
        """No digest of a file is kept, but two tables hardly ever measure the same."""
        target = {"class_counts", "target_summary"}
        ours, theirs = (each.dataset.model_dump(include=target) for each in (self, table))
        return ours == theirs and self.meta_features == table.meta_features


class AnsweringModel(BaseModel, frozen=True):
    id: str
    recipe: RecipeName
    probe: bool
    held_out: HeldOutRecord


class _Heading(BaseModel, frozen=True):
    id: str
    created_at: datetime
    task: TaskName = "classification"
    metric: MetricName
    metric_label: str = Field(
        default_factory=lambda fields: label_of(fields["metric"]), description="The metric in words"
    )
    model: AnsweringModel


class Recommendation(MetaFeatures, Advice, _Heading, frozen=True):
    verification: Verification | None = Field(default=None, description="Measurements, on request")

    @computed_field(description="The prediction in words")  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> str:
        return verdicts.predicted(self, self.metric)

    def with_folds(self, options: SplitOptions) -> Self:
        if options.fold_column is None:
            return self
        message = (
            "The predictions are for shuffled folds. Only a verification and the exported script "
            f"use the {options.fold_role} column {quoted(options.fold_column)}, and their scores "
            "may be worse."
        )
        notice = Notice(code="predicted_for_shuffled_folds", message=message)
        return self.model_copy(update={"warnings": [*self.warnings, notice]})

    def verified_by(self, race: Verification) -> Self:
        verdict = verdicts.measured(race, self.ranking[0].algorithm, METRICS[self.metric])
        return self.model_copy(
            update={"verification": race.model_copy(update={"verdict": verdict})}
        )

    def to_frame(self) -> Any:
        """The ranking as a pandas DataFrame, one row for each algorithm."""
        import pandas as pd

        return pd.DataFrame(map(dict, self.ranking))

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The predicted scores with their intervals, on these Matplotlib axes or on new ones."""
        return display.plot(self, ax)

    def _repr_html_(self) -> str:
        return display.as_html(self)

    def __repr__(self) -> str:
        return display.as_text(self)

    __str__ = __repr__


@dataclass(frozen=True)
class ServingRanker:
    """A model version that is ready to answer."""

    about: AnsweringModel
    advisor: "Advisor"

    @classmethod
    def refit(cls, version_id: str, model: Ranker, snapshot: Snapshot) -> Self:
        from samo.ranking.advisor import Advisor

        plan = model.plan
        about = AnsweringModel(
            id=version_id, recipe=plan.recipe, probe=plan.probe, held_out=model.held_out
        )
        return cls(about, Advisor(model, snapshot))

    def needs(self, question: Question, values: Measurements) -> tuple[Kind, ...]:
        if self.advisor.rehearses(question.names_for(self.advisor.model.plan.task)):
            return KINDS
        features = _defined(values["features"]) if values else None
        return ("features", "probe") if self.advisor.needs_probe(features) else ("features",)

    def answer(self, question: Question, profile: Profile) -> Recommendation:
        features = _defined(profile.values["features"])
        probe = _defined(profile.values["probe"]) if "probe" in profile.values else None
        about, second = self.about, self.advisor.model.rehearsed
        if second and probe and "rehearsal" in profile.values:
            probe |= _defined(profile.values["rehearsal"])
            about = about.model_copy(update={"held_out": second.held_out})
        task, metric = profile.report.task, question.metric_for(profile.report.task)
        advice = self.advisor.advise(features, probe, profile.report, question.names_for(task))
        skip = [_PROBE_SKIPPED] if question.probe and probe is None else []
        drift = [_DRIFTED] if self.advisor.drifted else []
        return Recommendation(
            id=new_id(),
            created_at=datetime.now(UTC),
            task=task,
            metric=metric,
            metric_label=label_of(metric, question.metric_as_typed, profile.report.positive),
            model=about,
            **dict(advice)
            | dict(MetaFeatures.of(profile))
            | {"warnings": [*profile.warnings, *advice.warnings, *skip, *drift]},
        )


def recommendation(
    question: Question,
    active: Callable[[MetricName, bool], ServingRanker],
    profile: Callable[[Needs], Profile],
) -> Recommendation:
    """Which ranker answers is known only once the table has been read."""

    @cache
    def ranker(task: TaskName) -> ServingRanker:
        question.names_for(task)  # so that a wrong one is refused before the work
        return active(question.metric_for(task), question.probe)

    measured = profile(lambda task, values: ranker(task).needs(question, values))
    return ranker(measured.report.task).answer(question, measured)


class NoRankerError(UnavailableError):
    pass


def no_model(metric: MetricName, probe: bool) -> NoRankerError:
    return NoRankerError(
        f"There is no model yet for {metric} {'with' if probe else 'without'} the probe. "
        "Fill the meta-base with `samo metabase add`, then run `samo train`."
    )


def _defined(numbers: Numbers) -> Values:
    return {name: value if math.isfinite(value) else None for name, value in numbers.items()}
