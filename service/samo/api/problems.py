"""Every failure as an RFC 9457 problem document."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from samo.api.prefix import root_path
from samo.errors import (
    DiskFullError,
    InputError,
    LimitError,
    NotFoundError,
    NotTrainedError,
    QueueFullError,
    SamoError,
    describe_invalid,
)

MEDIA_TYPE = "application/problem+json"

_STATUSES = (
    (LimitError, 413),
    (InputError, 422),
    (NotFoundError, 404),
    (NotTrainedError, 409),
    (QueueFullError, 429),
    (SamoError, 503),
)
_RETRY_SECONDS = {429: "30", 503: "5"}
_JSON_REMEDY = "Send one JSON object, with the header Content-Type: application/json."


class Problem(BaseModel, frozen=True):
    type: str
    title: str
    status: int
    detail: str = Field(description="The cause and the remedy")


def answer_failures_with_problems(app: FastAPI) -> None:
    app.exception_handler(SamoError)(_samo_error)
    app.exception_handler(RequestValidationError)(_invalid_request)
    app.exception_handler(HTTPException)(_http_error)


def documented(reasons: Mapping[int | str, str]) -> dict[int | str, dict[str, Any]]:
    """The `responses` of a route that can fail for these reasons."""
    content = {MEDIA_TYPE: {"schema": Problem.model_json_schema()}}
    return {status: {"description": why, "content": content} for status, why in reasons.items()}


def problem_response(
    status: int, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    if status in _RETRY_SECONDS:
        headers = {"Retry-After": _RETRY_SECONDS[status]}
    elif status == 401:
        headers = {"WWW-Authenticate": "Bearer"}
    title = HTTPStatus(status).phrase
    printable = detail.encode(errors="replace").decode()
    problem = Problem(type="about:blank", title=title, status=status, detail=printable)
    return Response(problem.model_dump_json(), status, headers, MEDIA_TYPE)


async def _samo_error(_: Request, error: SamoError) -> Response:
    return problem_response(
        next(code for kind, code in _STATUSES if isinstance(error, kind)), str(error)
    )


async def _invalid_request(_: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    is_shapeless = tuple(first["loc"]) == ("body",) and first["type"] != "value_error"
    if first["type"] == "json_invalid" or is_shapeless:
        return problem_response(422, f"The body is not a JSON object. {_JSON_REMEDY}")
    if tuple(first["loc"]) == ("body", "file"):
        return problem_response(
            422, "The table is missing. Upload it as the multipart field `file`: -F file=@data.csv"
        )
    # The first part of a location only says whether it is in the body or the query.
    return problem_response(
        422, describe_invalid(each | {"loc": each["loc"][1:]} for each in error.errors())
    )


async def _http_error(request: Request, error: HTTPException) -> Response:
    if DiskFullError.explains(error.__cause__):  # FastAPI blames the body for failing to spool it
        return await _samo_error(request, DiskFullError())
    path, docs = request.scope["path"], f"{root_path(request.scope)}/docs"
    detail = {
        400: f"The body cannot be parsed: {error.detail.rstrip('.')}. {docs} shows what to send.",
        404: f"Nothing is served at {path!r}. {docs} lists the calls.",
        405: f"{path!r} does not take {request.method}. {docs} lists the calls.",
    }.get(error.status_code, error.detail)
    return problem_response(error.status_code, detail, error.headers)
