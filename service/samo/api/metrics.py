"""Figures for Prometheus."""

from typing import get_args

from fastapi import APIRouter, Request, Response
from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from samo.api.context import Running
from samo.app.server import JOB_KINDS
from samo.store.statuses import JobStatus

_SECONDS = (0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 300)

router = APIRouter(tags=["health"])


class Meters:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        call = ("method", "route")
        self.requests = Counter(
            "samo_requests", "Answered requests", (*call, "status"), registry=registry
        )
        self.seconds = Histogram(
            "samo_request_seconds", "Time to answer", call, registry=registry, buckets=_SECONDS
        )
        self.in_progress = Gauge(
            "samo_requests_in_progress", "Requests being answered", registry=registry
        )
        self.jobs = Gauge(
            "samo_jobs", "Jobs in the database", ("kind", "status"), registry=registry
        )


class MetricsResponse(Response):
    media_type = "text/plain; version=0.0.4"


@router.get("/metrics", response_class=MetricsResponse)
def metrics(server: Running, request: Request) -> Response:
    """This server's requests and memory, and the jobs of all servers."""
    meters: Meters = request.state.meters
    counts = server.count_jobs()
    for kind in JOB_KINDS:
        for status in get_args(JobStatus):
            meters.jobs.labels(kind, status).set(counts.get((kind, status), 0))
    return MetricsResponse(generate_latest(meters.registry))
