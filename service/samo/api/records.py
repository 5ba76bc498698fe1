"""The calls that look at what is stored: history, datasets, models and jobs."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from samo.api.context import Running
from samo.api.problems import documented
from samo.app.answers import Recommendation
from samo.app.retraining import RetrainResult
from samo.app.service import DatasetQuery, DatasetSummary
from samo.jobs.queue import Job
from samo.store.history import HistoryEntry, HistoryQuery
from samo.store.models import ModelVersion
from samo.store.paging import Page, PageQuery

UNKNOWN_ID = documented({404: "Nothing has this id"})

router = APIRouter(prefix="/v1")


@router.get("/recommendations", tags=["recommendations"])
def list_history(query: Annotated[HistoryQuery, Query()], server: Running) -> Page[HistoryEntry]:
    """Past recommendations, newest first."""
    return server.service.list_history(query)


@router.get(
    "/recommendations/{id}",
    tags=["recommendations"],
    response_model=Recommendation,
    responses=UNKNOWN_ID,
)
def get_recommendation(id: str, server: Running) -> Response:
    """One recommendation, exactly as it was answered."""
    return Response(server.service.past_answer(id), media_type="application/json")


@router.delete(
    "/recommendations/{id}", tags=["recommendations"], status_code=204, responses=UNKNOWN_ID
)
def delete_recommendation(id: str, server: Running) -> None:
    server.service.forget(id)


@router.get("/datasets", tags=["meta-base"])
def list_datasets(query: Annotated[DatasetQuery, Query()], server: Running) -> Page[DatasetSummary]:
    """The meta-base by name, with each dataset's scores in one metric."""
    return server.service.list_datasets(query)


@router.get("/models", tags=["meta-base"])
def list_models(query: Annotated[PageQuery, Query()], server: Running) -> Page[ModelVersion]:
    """Model versions with their held-out records, newest first."""
    return server.service.list_models(query)


@router.get("/jobs/{id}", tags=["jobs"], responses=UNKNOWN_ID)
def get_job(id: str, server: Running) -> Job[RetrainResult]:
    return server.job(id)
