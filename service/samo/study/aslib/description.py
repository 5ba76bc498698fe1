"""A scenario's description.txt."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple, Self, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from samo.errors import InputError, describe_invalid
from samo.tables.wording import listed, quoted

_UNSET = ("", "?", "~", "null", None)

_Item = TypeVar("_Item")
_List = Annotated[
    list[_Item],
    BeforeValidator(lambda v: [] if v in _UNSET else v if isinstance(v, list) else [v]),
]
_Seconds = Annotated[
    Annotated[float, Field(ge=0, allow_inf_nan=False)],
    BeforeValidator(lambda value: 0 if value in _UNSET else value),
]


class Measure(NamedTuple):
    name: str
    maximize: bool
    cutoff: float | None
    """In seconds if the measure is a runtime, else None."""


class Step(BaseModel):
    provides: _List[str] = []
    requires: _List[str] = []


class Description(BaseModel):
    scenario_id: str
    performance_measures: _List[str]
    maximize: _List[bool]
    performance_type: _List[Literal["runtime", "solution_quality"]]
    algorithm_cutoff_time: _Seconds = 0
    features_cutoff_time: _Seconds = 0
    feature_steps: dict[str, Step]
    algorithm_feature_steps: dict[str, Step] = {}
    default_steps: _List[str]

    @model_validator(mode="after")
    def _agrees_with_itself(self) -> Self:
        if (
            not 0
            < len(self.performance_measures)
            == len(self.maximize)
            == len(self.performance_type)
        ):
            raise ValueError(
                "performance_measures, maximize and performance_type need one entry per measure"
            )
        if not self.features():
            raise ValueError("default_steps provide no feature")
        return self

    def steps(self) -> list[str]:
        """The default steps that describe instances, and those that they require."""
        of_algorithms = self.algorithm_feature_steps.keys() - self.feature_steps.keys()
        steps = [step for step in dict.fromkeys(self.default_steps) if step not in of_algorithms]
        for step in steps:
            if step not in self.feature_steps:
                raise ValueError(f"The step {quoted(step)} is not among the feature_steps")
            steps.extend(other for other in self.feature_steps[step].requires if other not in steps)
        return steps

    def features(self) -> set[str]:
        return {name for step in self.steps() for name in self.feature_steps[step].provides}

    def measure(self, name: str | None) -> Measure:
        """By default the first, which the format makes the primary one."""
        names = self.performance_measures
        if name is not None and name not in names:
            raise InputError(f"There is no measure {quoted(name)}. Choose from {listed(names)}.")
        at = 0 if name is None else names.index(name)
        if self.performance_type[at] == "solution_quality":
            return Measure(names[at], self.maximize[at], None)
        if self.maximize[at] or not self.algorithm_cutoff_time:
            raise InputError(
                f"{quoted(names[at])} is a runtime, so it needs an algorithm_cutoff_time above 0, "
                "and maximize set to false."
            )
        return Measure(names[at], False, self.algorithm_cutoff_time)


def read_description(path: Path) -> Description:
    try:
        # This loader leaves every value as text, so a feature may be named 010 or no.
        fields = yaml.load(path.read_bytes(), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"It is not YAML: {' '.join(str(error).split())[:300]}") from error
    if not isinstance(fields, dict):
        raise InputError("It needs YAML fields, such as `scenario_id: NAME`.")
    try:
        return Description.model_validate(fields)
    except ValidationError as error:
        raise InputError(describe_invalid(error.errors())) from error
