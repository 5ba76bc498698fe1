"""The calls that look at what is stored: history, datasets, models and jobs."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from samo.api.access import Calling
from samo.api.context import Running
from samo.api.problems import documented
from samo.app.answers import Recommendation
from samo.app.benchmarking import Outcome
from samo.app.exploring import ExplainedVersion, list_versions
from samo.app.exporting import ScriptQuery, history_csv, pipeline_script
from samo.app.retraining import RetrainResult
from samo.app.service import DatasetQuery, DatasetSummary
from samo.app.trainer import FitResult
from samo.evaluation.standings import Standings
from samo.jobs.queue import Job, JobQuery
from samo.store.history import HistoryFilters, HistoryQuery
from samo.store.paging import Page, PageQuery
from samo.store.summaries import HistoryEntry

UNKNOWN_ID = documented({404: "Nothing has this id"})

AnyJob = Job[RetrainResult | Standings | Outcome | FitResult]

router = APIRouter(prefix="/v1")


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


class ScriptResponse(Response):
    media_type = "text/x-python"


def _saved_as(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}


@router.get("/recommendations", tags=["recommendations"])
def list_history(
    query: Annotated[HistoryQuery, Query()], server: Running, caller: Calling
) -> Page[HistoryEntry]:
    """Past recommendations, newest first."""
    return server.service.list_history(query, caller.key_id)


@router.get("/recommendations.csv", tags=["recommendations"], response_class=CsvResponse)
def export_history(
    filters: Annotated[HistoryFilters, Query()], server: Running, caller: Calling
) -> Response:
    """The whole history, with each prediction beside its verification."""
    return CsvResponse(
        history_csv(server.service, filters, caller.key_id), headers=_saved_as("history.csv")
    )


@router.get(
    "/recommendations/{id}/pipeline",
    tags=["recommendations"],
    response_class=ScriptResponse,
    responses=UNKNOWN_ID,
)
def get_pipeline(
    id: str, query: Annotated[ScriptQuery, Query()], server: Running, caller: Calling
) -> Response:
    """A Python script that cross-validates a candidate, then fits and saves it."""
    script = pipeline_script(server.service, id, query, caller.key_id)
    return ScriptResponse(script, headers=_saved_as("pipeline.py"))


@router.get(
    "/recommendations/{id}",
    tags=["recommendations"],
    response_model=Recommendation,
    responses=UNKNOWN_ID,
)
def get_recommendation(id: str, server: Running, caller: Calling) -> Response:
    """One recommendation, as it was answered, with its verification as that stands now."""
    return Response(server.service.past_answer(id, caller.key_id), media_type="application/json")


@router.delete(
    "/recommendations/{id}", tags=["recommendations"], status_code=204, responses=UNKNOWN_ID
)
def delete_recommendation(id: str, server: Running, caller: Calling) -> None:
    """Also stops its verification."""
    server.service.forget(id, caller.key_id)


@router.get("/datasets", tags=["meta-base"])
def list_datasets(query: Annotated[DatasetQuery, Query()], server: Running) -> Page[DatasetSummary]:
    """The meta-base by name, with each dataset's scores in one metric."""
    return server.service.list_datasets(query)


@router.get("/models", tags=["meta-base"])
def list_models(query: Annotated[PageQuery, Query()], server: Running) -> Page[ExplainedVersion]:
    """Model versions with their held-out records, newest first."""
    return list_versions(server.service, query)


@router.get("/jobs", tags=["jobs"])
def list_jobs(
    query: Annotated[JobQuery, Query()], server: Running, caller: Calling
) -> Page[AnyJob]:
    """Your jobs or, for the admin, everybody's. Newest first."""
    return server.list_jobs(query, caller.key_id)


@router.get("/jobs/{id}", tags=["jobs"], responses=UNKNOWN_ID)
def get_job(id: str, server: Running, caller: Calling) -> AnyJob:
    return server.job(id, caller.key_id)


@router.delete("/jobs/{id}", tags=["jobs"], responses=UNKNOWN_ID)
def cancel_job(id: str, server: Running, caller: Calling) -> AnyJob:
    """Stops your verification or fit or, for the admin, any job. What it has stored stays."""
    if server.job(id, caller.key_id).kind not in ("verify", "fit"):
        caller.require_admin()
    return server.cancel_job(id)
