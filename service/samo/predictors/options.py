"""What the user asks of a fit. Light to import."""

from typing import Annotated

from pydantic import BaseModel, Field

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class FitOptions(BaseModel, frozen=True, extra="forbid"):
    seconds: Positive | None = Field(
        default=None, description="A deadline. By default the table's shape sets the effort"
    )
    blend: bool = Field(default=True, description="If not, the first choice is fitted alone")
    max_latency_ms: Positive | None = Field(
        default=None, description="The longest that predicting one row may take"
    )
