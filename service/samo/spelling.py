"""Field types that accept the names of metrics and algorithms as people type them."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from samo.names import Algorithm, MetricName, parse_metric


def _metric(name: object) -> object:
    return parse_metric(name) if isinstance(name, str) else name


def _split(names: object) -> object:
    """One list from repeated or comma-separated names, without doubles."""
    parts = [names] if isinstance(names, str) else names
    if not isinstance(parts, list | tuple):
        return names
    words = (word.strip().lower() for part in parts for word in str(part).split(","))
    return tuple(dict.fromkeys(filter(None, words)))


AnyMetric = Annotated[MetricName, BeforeValidator(_metric)]
Metrics = Annotated[tuple[AnyMetric, ...], Field(min_length=1), BeforeValidator(_split)]
Algorithms = Annotated[tuple[Algorithm, ...], Field(min_length=1), BeforeValidator(_split)]
