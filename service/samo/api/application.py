"""Puts the routes together around one running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import metadata

import anyio
from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from samo.api import (
    admin,
    exploring,
    forms,
    health,
    metrics,
    predictions,
    predictors,
    records,
    uploads,
)
from samo.api.access import BEARER, Gate
from samo.api.examples import add_examples
from samo.api.guards import BodyDeadline, BodyLimit, CrowdLimit
from samo.api.observer import Observer
from samo.api.problems import answer_failures_with_problems, documented
from samo.app.server import Server
from samo.app.service import Service
from samo.settings import admin_token
from samo.web.page import add_page

_UPLOADS_AT_ONCE = 32


def create_app(service: Service, *, exposed: bool = False) -> FastAPI:
    """If `exposed` beyond this machine, every call but the health checks needs a key."""
    settings, meters = service.settings, metrics.Meters()

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        with Server(service) as server:
            upload_threads = anyio.CapacityLimiter(_UPLOADS_AT_ONCE)
            yield {"server": server, "meters": meters, "upload_threads": upload_threads}

    package = metadata("samo")
    app = FastAPIOffline(
        title="samo",
        summary=package["Summary"],
        version=package["Version"],
        lifespan=lifespan,
        redoc_url=None,
        static_url="/static/docs",
        responses=documented({"4XX": "The request cannot be used", 503: "The database is down"}),
        generate_unique_id_function=lambda route: route.name,
    )
    refused = documented({401: "The key or token is missing or wrong"})
    for calls in (uploads, predictors, predictions, records, exploring, admin, metrics):
        app.include_router(calls.router, dependencies=[Depends(BEARER)], responses=refused)
    app.include_router(health.router)
    app.add_middleware(BodyDeadline)
    app.add_middleware(BodyLimit, limits=settings.limits, is_upload=forms.is_upload)
    app.add_middleware(CrowdLimit, most=settings.max_uploads, is_upload=forms.is_upload)
    app.add_middleware(
        Gate,
        database=service.database,
        admin_token=admin_token(settings),
        exposed=exposed or settings.require_keys,
    )
    app.add_middleware(Observer, meters=meters)  # the last to be added is the first to run
    answer_failures_with_problems(app)
    add_examples(app)
    add_page(app)
    return app
