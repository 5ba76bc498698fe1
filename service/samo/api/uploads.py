"""The calls that take a table."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, TypeVar, get_origin

import anyio
from fastapi import APIRouter, Depends, Form, Request, Response, UploadFile
from pydantic import BaseModel, Field

from samo.api.context import Running
from samo.api.guards import refuse_query, refuse_repeated_fields
from samo.api.problems import documented
from samo.app.answers import MetaFeatures, Question, Recommendation
from samo.app.pipeline import Profile, kinds_for
from samo.app.profiler import Profiler
from samo.store.entries import Kind
from samo.tables.options import ReadOptions

Answer = TypeVar("Answer", bound=BaseModel)

PATHS = ("/v1/recommendations", "/v1/meta-features")


class TableForm(ReadOptions, frozen=True):
    file: UploadFile = Field(description="The table")

    def profile(self, profiler: Profiler, kinds: tuple[Kind, ...]) -> Profile:
        options = ReadOptions(**self.model_dump(include=set(ReadOptions.model_fields)))
        return profiler.profile(self.file.file, self.file.filename or "upload", options, kinds)


class RecommendationForm(Question, TableForm, frozen=True):
    pass


async def _each_field_once(request: Request) -> None:
    fields = RecommendationForm.model_fields
    lists = [name for name, field in fields.items() if get_origin(field.annotation) is tuple]
    await refuse_repeated_fields(request, lists)


router = APIRouter(
    tags=["recommendations"],
    dependencies=[Depends(refuse_query), Depends(_each_field_once)],
    responses=documented(
        {
            413: "The table is past a limit",
            422: "The table or a field cannot be used",
            503: "There is no model yet, or the worker died or ran out of time",
        }
    ),
)

_MULTIPART = Form(media_type="multipart/form-data")


@router.post("/v1/recommendations", status_code=201)
async def recommend(
    form: Annotated[RecommendationForm, _MULTIPART],
    server: Running,
    request: Request,
    response: Response,
) -> Recommendation:
    """Ranks the candidates for a table. The answer is kept in the history; the rows are not."""
    profile = partial(form.profile, server.profiler)
    answer = await _off_the_loop(request, lambda: server.service.recommend(form, profile))
    response.headers["Location"] = f"/v1/recommendations/{answer.id}"
    return answer


@router.post("/v1/meta-features")
async def meta_features(
    form: Annotated[TableForm, _MULTIPART], server: Running, request: Request
) -> MetaFeatures:
    """Measures the 150 meta-features of a table. Nothing is kept."""
    kinds = kinds_for(probe=False)
    return await _off_the_loop(
        request, lambda: MetaFeatures.of(form.profile(server.profiler, kinds))
    )


async def _off_the_loop(request: Request, work: Callable[[], Answer]) -> Answer:
    """Uploads wait in threads of their own, so a crowd of them cannot hold up the quick calls."""
    return await anyio.to_thread.run_sync(work, limiter=request.state.upload_threads)
