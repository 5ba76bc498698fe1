"""The calls for load balancers and supervisors."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from samo.api.context import Running
from samo.api.problems import documented

router = APIRouter(tags=["health"])


class Health(BaseModel, frozen=True):
    status: Literal["ok"]


@router.get("/healthz")
async def alive() -> Health:
    return Health(status="ok")


@router.get("/readyz", responses=documented({503: "Warming up, or without a model or a database"}))
def ready(server: Running) -> Health:
    """Passes once a usual request would be answered at full speed."""
    server.check_ready()
    return Health(status="ok")
