"""The calls that need the admin token."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from samo.api.context import Running
from samo.api.forms import MULTIPART, DatasetForm, each_field_once, off_the_loop
from samo.api.guards import refuse_query
from samo.api.problems import documented
from samo.api.records import UNKNOWN_ID
from samo.app.benchmarking import Outcome
from samo.app.retraining import RetrainRequest, RetrainResult
from samo.jobs.queue import Job
from samo.store.rankers import ModelVersion

router = APIRouter(
    prefix="/v1",
    tags=["admin"],
    dependencies=[Depends(refuse_query)],
    responses=documented({403: "A key was sent, and not the admin token"}),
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


@router.post("/admin/datasets", status_code=202, dependencies=[Depends(each_field_once)])
async def add_dataset(
    form: Annotated[DatasetForm, MULTIPART], server: Running, request: Request, response: Response
) -> Job[Outcome]:
    """Benchmarks a table into the meta-base, which keeps up to 10,000 of its rows."""
    job = await off_the_loop(
        request, lambda: server.start_benchmark(form.request(), form.file.file)
    )
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    return job


@router.delete(
    "/admin/datasets/{name:path}",
    status_code=204,
    responses=documented({404: "No dataset has this name"}),
)
def remove_dataset(name: str, server: Running) -> None:
    """Removes a dataset and its kept rows. Models are not affected until they are retrained."""
    server.service.remove_datasets([name])


@router.post("/admin/models/{id}/activate", responses=UNKNOWN_ID)
def activate_model(id: str, server: Running) -> ModelVersion:
    """Promotes a version, or rolls back to it."""
    return server.service.activate(id)
