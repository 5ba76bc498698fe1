"""The calls that train users' models, and look after them."""

from functools import partial
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response, UploadFile
from pydantic import Field, field_validator

from samo.api.access import Calling
from samo.api.context import Running
from samo.api.downloads import Download
from samo.api.forms import MULTIPART, TableForm, each_field_once, off_the_loop
from samo.api.guards import refuse_query
from samo.api.problems import documented
from samo.api.records import UNKNOWN_ID
from samo.app.answers import Question
from samo.app.trainer import FitRequest
from samo.catalogue.registry import Algorithms
from samo.predictors.options import FitOptions
from samo.store.paging import Page, PageQuery
from samo.store.summaries import StoredPredictor
from samo.tasks.options import SplitOptions

NOT_TRAINED = UNKNOWN_ID | documented({409: "It is still in training, or its training failed"})

router = APIRouter(prefix="/v1/predictors", tags=["predictors"])


class PredictorForm(FitOptions, Question, SplitOptions, TableForm, frozen=True):
    candidates: Algorithms = Field(default=("all",), description="Blend only among these")
    test: UploadFile | None = Field(default=None, description="Labelled rows to score it on")

    @field_validator("test")
    @classmethod
    def _unless_blank(cls, test: UploadFile | None) -> Any:
        """A browser sends a file without a name where none was chosen."""
        return test if test and (test.filename or test.size) else None

    def request(self) -> FitRequest:
        return FitRequest(
            name=self.file_name,
            question=self.part(Question),
            options=self.part(SplitOptions),
            wish=self.part(FitOptions),
        )


@router.post(
    "",
    status_code=202,
    dependencies=[Depends(refuse_query), Depends(each_field_once)],
    responses=documented(
        {
            413: "The table is past a limit",
            422: "The table or a field cannot be used",
            429: "The caller has too many models, or too many in training",
            503: "The server is crowded, or the worker died or ran out of time",
        }
    ),
)
async def train_predictor(
    form: Annotated[PredictorForm, MULTIPART],
    server: Running,
    caller: Calling,
    request: Request,
    response: Response,
) -> StoredPredictor:
    """Starts training a model on a table.

    The rows are kept until the job ends. The model can hold traces of them until it is deleted.
    """
    files = (form.file.file, form.test.file if form.test else None)
    work = partial(server.start_fit, form.request(), *files, caller.key_id)
    predictor = await off_the_loop(request, work)
    response.headers["Location"] = f"/v1/predictors/{predictor.id}"
    return predictor


@router.get("")
def list_predictors(
    query: Annotated[PageQuery, Query()], server: Running, caller: Calling
) -> Page[StoredPredictor]:
    """Your trained models or, for the admin, everybody's. Newest first."""
    return server.host.page(query, caller.key_id)


@router.get("/{id}", responses=UNKNOWN_ID)
def get_predictor(id: str, server: Running, caller: Calling) -> StoredPredictor:
    """Its progress, and in the end its report."""
    return server.host.find(id, caller.key_id)


@router.delete("/{id}", status_code=204, responses=UNKNOWN_ID)
def delete_predictor(id: str, server: Running, caller: Calling) -> None:
    """Erases the model, its report and its job, and stops any training."""
    server.host.delete(id, caller.key_id)


@router.get("/{id}/file", status_code=200, response_class=Download, responses=NOT_TRAINED)
async def get_predictor_file(
    id: str, server: Running, caller: Calling, request: Request
) -> Response:
    """The `.samo` file, for `samo predict` and `samo.load`."""
    return await Download.of(request, partial(server.host.fetch, id, caller.key_id), f"{id}.samo")
