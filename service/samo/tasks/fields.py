"""Field types that take the names of metrics as people type them."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from samo.tables.options import comma_separated
from samo.tasks.metrics import MetricName, parse_metric

AnyMetric = Annotated[MetricName, BeforeValidator(parse_metric)]
Metrics = Annotated[tuple[AnyMetric, ...], Field(min_length=1), BeforeValidator(comma_separated)]
