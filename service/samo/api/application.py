"""Puts the routes together around one running server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import metadata

import anyio
from fastapi import Depends, FastAPI
from fastapi_offline import FastAPIOffline

from samo.api import admin, exploring, forms, health, records, uploads
from samo.api.examples import add_examples
from samo.api.guards import BodyLimit, require_admin
from samo.api.problems import answer_failures_with_problems, documented
from samo.app.server import Server
from samo.app.service import Service
from samo.settings import admin_token
from samo.web.page import add_page

_UPLOADS_AT_ONCE = 32


def create_app(service: Service, *, exposed: bool = False) -> FastAPI:
    """If `exposed` beyond this machine, every call but the health checks needs the token."""
    token = admin_token(service.settings)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[dict[str, object]]:
        with Server(service) as server:
            upload_threads = anyio.CapacityLimiter(_UPLOADS_AT_ONCE)
            yield {"server": server, "admin_token": token, "upload_threads": upload_threads}

    package = metadata("samo")
    app = FastAPIOffline(
        title="samo",
        summary=package["Summary"],
        version=package["Version"],
        lifespan=lifespan,
        redoc_url=None,
        static_url="/static/docs",
        responses=documented({"4XX": "The request cannot be used"}),
        generate_unique_id_function=lambda route: route.name,
    )
    for router in (uploads.router, records.router, exploring.router):
        app.include_router(router, dependencies=[Depends(require_admin)] if exposed else [])
    app.include_router(admin.router)
    app.include_router(health.router)
    app.add_middleware(BodyLimit, limits=service.settings.limits, upload_paths=forms.PATHS)
    answer_failures_with_problems(app)
    add_examples(app)
    add_page(app)
    return app
