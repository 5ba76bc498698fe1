"""The calls that take a table."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from samo.api.access import Calling
from samo.api.context import Running
from samo.api.forms import (
    MULTIPART,
    RecommendationForm,
    TableForm,
    VerificationForm,
    each_field_once,
    off_the_loop,
)
from samo.api.guards import refuse_query
from samo.api.problems import documented
from samo.api.records import UNKNOWN_ID
from samo.app.answers import MetaFeatures, Recommendation
from samo.app.measuring import features_alone
from samo.tables.options import ReadOptions
from samo.tasks.options import SplitOptions

router = APIRouter(
    tags=["recommendations"],
    dependencies=[Depends(refuse_query), Depends(each_field_once)],
    responses=documented(
        {
            413: "The table is past a limit",
            422: "The table or a field cannot be used",
            429: "The caller has too many unfinished verifications",
            503: "The server is crowded or has no model, or the worker died or ran out of time",
        }
    ),
)


@router.post("/v1/recommendations", status_code=201)
async def recommend(
    form: Annotated[RecommendationForm, MULTIPART],
    server: Running,
    caller: Calling,
    request: Request,
    response: Response,
) -> Recommendation:
    """Ranks the candidates for a table. The answer is kept in the history.

    The rows are kept only while a verification needs them.
    """
    table = (form.file.file, form.file_name, form.part(SplitOptions))
    answer = await off_the_loop(
        request, partial(server.recommend, *table, form, form, caller.key_id)
    )
    response.headers["Location"] = f"/v1/recommendations/{answer.id}"
    return answer


@router.post("/v1/verifications", status_code=202, responses=UNKNOWN_ID)
async def verify(
    form: Annotated[VerificationForm, MULTIPART], server: Running, caller: Calling, request: Request
) -> Recommendation:
    """Verifies a recommendation that was already made, in place of any earlier verification."""
    work = partial(
        server.start_verification, form.recommendation, form.file.file, form, caller.key_id
    )
    return await off_the_loop(request, work)


@router.post("/v1/meta-features")
async def meta_features(
    form: Annotated[TableForm, MULTIPART], server: Running, caller: Calling, request: Request
) -> MetaFeatures:
    """Measures the 150 meta-features of a table. Nothing is kept."""
    table = (form.file.file, form.file_name, form.part(ReadOptions))
    profile = partial(server.profiler.profile, *table, features_alone, caller.key_id)
    return await off_the_loop(request, lambda: MetaFeatures.of(profile()))
