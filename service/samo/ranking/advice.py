"""What a model says about one table."""

from pydantic import BaseModel, Field, computed_field

from samo.catalogue.candidate import Algorithm
from samo.notices import Notice
from samo.profiling.metafeatures.glossary import in_plain_words


class RankedAlgorithm(BaseModel, frozen=True):
    """A prediction; nothing here was measured by cross-validating the table."""

    rank: int
    algorithm: Algorithm
    expected_score: float
    interval: tuple[float, float] = Field(description="Holds the measured score 9 times in 10")
    probability_best: float
    expected_seconds: float = Field(description="CPU time of one fit and prediction, all rows")
    expected_fit_seconds: float | None = Field(default=None, description="On four fifths of them")
    expected_predict_seconds: float | None = Field(default=None, description="For the other fifth")


class Leaders(BaseModel, frozen=True):
    tied: list[Algorithm] = Field(description="The first, and those too close to tell from it")
    cheapest: Algorithm = Field(description="The quickest of them to train")


class SimilarDataset(BaseModel, frozen=True):
    name: str
    best_algorithm: Algorithm
    best_score: float = Field(description="RMSE and MAE are shares of that dataset's baseline")
    distance: float


class Influence(BaseModel, frozen=True):
    """A meta-feature that moved the ranking, compared with a typical value in its place."""

    feature: str
    value: float | None
    typical: float
    favours: Algorithm
    effect: float = Field(description="Its share of the movement that all 150 cause")

    @computed_field(description="The feature in plain words")  # type: ignore[prop-decorator]
    @property
    def meaning(self) -> str:
        return in_plain_words(self.feature)


class Advice(BaseModel, frozen=True):
    ranking: list[RankedAlgorithm]
    beyond: list[RankedAlgorithm] = Field(
        default=[],
        description="Unless `candidates` was given, the catalogue's others. Their chances of being "
        "best are among all candidates",
    )
    unranked: list[Algorithm] = Field(
        default=[], description="Those asked for that the ranker has not learnt. They can be raced"
    )
    leaders: Leaders
    similar_datasets: list[SimilarDataset]
    influences: list[Influence]
    warnings: list[Notice]
