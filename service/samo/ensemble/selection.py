"""The outcome of a search, as plain data. Light to import."""

from typing import Literal

from pydantic import BaseModel, Field

RecipeName = Literal["default", "paper", "fusion"]
Diversity = Literal["q", "kappa", "correlation", "disagreement", "double_fault"]
MemberKind = Literal[
    "knn_vote",
    "svm_vote",
    "cart_vote",
    "knn",
    "kernel_ridge",
    "extra_trees",
    "xgboost",
    "lightgbm",
    "mgf",
    "embrace",
    "coadmu",
]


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
    sees: Literal["mask", "key", "all"] = Field(
        default="mask", description="Costly members keep a fixed view, and are fitted only once"
    )
    shared: bool = Field(
        default=False, description="Whether one model learns from a row for each case and algorithm"
    )


class FrontPoint(BaseModel, frozen=True):
    """One non-dominated ensemble. Objectives come from the search's own folds, so they flatter."""

    loss: float
    similarity: float = Field(description="The diversity indicator; lower is more diverse")
    features: list[str]
    weights: list[float] = Field(description="One for each member of the pool; 0 if left out")
    chosen: bool = Field(description="Whether the model averages over this ensemble")


class Calibration(BaseModel, frozen=True):
    """Coefficients that turn merits into scores, intervals and probabilities."""

    regret: list[float]
    log_spread: list[float]
    error_quantiles: tuple[float, float]
    log_sharpness: list[float]


class Selection(BaseModel, frozen=True):
    recipe: RecipeName
    pool: list[MemberSpec]
    front: list[FrontPoint]
    calibration: Calibration
