"""The outcome of a search, as plain data. Light to import."""

from typing import Literal

from pydantic import BaseModel, Field

from samo.names import RecipeName

Diversity = Literal["q", "kappa", "correlation", "disagreement", "double_fault"]
MemberKind = Literal["knn", "svm", "cart", "kernel_ridge", "extra_trees", "xgboost", "lightgbm"]


class SearchSettings(BaseModel, frozen=True):
    """The search spends `ants` times `iterations` evaluations."""

    recipe: RecipeName = "default"
    seed: int = Field(default=0, ge=0, lt=2**31)
    ants: int = Field(default=20, ge=2, le=500)
    iterations: int = Field(default=20, ge=1, le=2000)
    diversity: Diversity = "q"


class MemberSpec(BaseModel, frozen=True):
    kind: MemberKind
    parameters: dict[str, int | float | str]


class FrontPoint(BaseModel, frozen=True):
    """One non-dominated ensemble. Objectives come from the search's own folds, so they flatter."""

    loss: float
    similarity: float = Field(description="The diversity indicator; lower is more diverse")
    features: list[str]
    weights: list[float] = Field(description="One for each member of the pool; 0 if left out")
    chosen: bool = Field(description="Whether the model averages over this ensemble")


class Blueprint(BaseModel, frozen=True):
    pool: list[MemberSpec]
    front: list[FrontPoint]
