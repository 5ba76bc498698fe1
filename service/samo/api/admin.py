"""The calls that need the admin token."""

from fastapi import APIRouter, Depends, Response

from samo.api.context import Running
from samo.api.guards import refuse_query, require_admin
from samo.api.problems import documented
from samo.api.records import UNKNOWN_ID
from samo.app.retraining import RetrainRequest, RetrainResult
from samo.jobs.queue import Job
from samo.store.models import ModelVersion

router = APIRouter(
    prefix="/v1",
    tags=["admin"],
    dependencies=[Depends(require_admin), Depends(refuse_query)],
    responses=documented({401: "The admin token is missing or wrong"}),
)

_DEFAULTS = RetrainRequest()


@router.post("/admin/retrain", status_code=202)
def retrain(
    server: Running, response: Response, request: RetrainRequest = _DEFAULTS
) -> Job[RetrainResult]:
    """Trains new model versions in the background, and promotes those that are no worse."""
    job = server.start_retrain(request)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@router.post("/admin/models/{id}/activate", responses=UNKNOWN_ID)
def activate_model(id: str, server: Running) -> ModelVersion:
    """Promotes a version, or rolls back to it."""
    return server.service.activate(id)


@router.delete("/jobs/{id}", responses=UNKNOWN_ID)
def cancel_job(id: str, server: Running) -> Job[RetrainResult]:
    """Stops a job. Models that it has already stored stay."""
    return server.cancel_job(id)
