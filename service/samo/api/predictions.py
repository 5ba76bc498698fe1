"""The call that predicts. It reads its own body, which is either JSON or a form with a file."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast, get_args

import anyio
from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import ValidationError
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect

from samo.api.downloads import Download
from samo.api.forms import FEW_ROWS_BYTES, has_few_rows, is_json
from samo.api.guards import refuse_repeated_fields
from samo.api.predictors import NOT_TRAINED
from samo.api.problems import documented
from samo.app.hosting import Host
from samo.app.replies import Format, Reply, Rows
from samo.errors import DiskFullError, InputError, LimitError, describe_invalid
from samo.tables.options import ReadOptions

_MOST_JSON_BYTES = 32 * 2**20
_MEDIA_TYPES = {"json": "application/json", "csv": "text/csv"}
# The model itself knows the rest: its columns, and how their cells are read.
_FILE_OPTIONS = ("header", "sheet", "encoding", "decimal")

_Upload = tuple[BinaryIO, ReadOptions | None]

_READING = ReadOptions.model_json_schema()["properties"]
_FORM = {
    "type": "object",
    "required": ["file"],
    "additionalProperties": False,
    "properties": {
        "file": {"type": "string", "format": "binary", "description": "The new rows"},
        **{name: _READING[name] | {"examples": [""]} for name in _FILE_OPTIONS},
    },
}
_DOCUMENTED = {
    "parameters": [
        {
            "name": "format",
            "in": "query",
            "description": "By default JSON, or CSV with the header Accept: text/csv",
            "schema": {"type": "string", "enum": list(_MEDIA_TYPES)},
        }
    ],
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": Rows.model_json_schema()},
            "multipart/form-data": {"schema": _FORM},
        },
    },
}

router = APIRouter(tags=["predictors"])


@router.post(
    "/v1/predictors/{id}/predictions",
    response_model=Reply,
    responses={200: {"content": {"text/csv": {}}}}
    | NOT_TRAINED
    | documented({413: "The rows are past a limit", 422: "The rows cannot be used"}),
    openapi_extra=_DOCUMENTED,
)
async def predict(id: str, request: Request) -> Response:
    """For each row a class and probabilities, or an amount and its interval.

    Columns go by name. Nothing is kept."""
    # Without dependencies, whose resolving would be a large part of one row's time.
    host: Host = request.state.server.host
    whose, form = (id, request.state.caller.key_id), _format_of(request)

    async def by_a_worker(upload: BinaryIO, options: ReadOptions | None) -> Response:
        write = partial(host.predict_in_worker, *whose, upload, options, form)
        name = "predictions.csv" if form == "csv" else None
        return await Download.of(request, write, name, _MEDIA_TYPES[form])

    try:
        if has_few_rows(request.scope):
            body = await request.body()
            if reply := await anyio.to_thread.run_sync(host.predict_here, *whose, body, form):
                return Response(reply, media_type=_MEDIA_TYPES[form])
            return await by_a_worker(BytesIO(body), None)
        await anyio.to_thread.run_sync(host.require_trained, *whose)  # before a byte is read
        async with (_spooled_json if is_json(request.scope) else _uploaded_file)(request) as upload:
            return await by_a_worker(*upload)
    except ClientDisconnect:
        raise HTTPException(400, "It ended early") from None
    except OSError as error:
        if DiskFullError.explains(error):
            raise DiskFullError from error
        raise


def _format_of(request: Request) -> Format:
    if not request.scope["query_string"]:
        return "csv" if "text/csv" in request.headers.get("accept", "").lower() else "json"
    for form in get_args(Format):
        if request.query_params.multi_items() == [("format", form)]:
            return cast(Format, form)
    raise InputError("The only query that this call takes is format=csv or format=json.")


@asynccontextmanager
async def _spooled_json(request: Request) -> AsyncIterator[_Upload]:
    with SpooledTemporaryFile(FEW_ROWS_BYTES) as file:
        spool = UploadFile(cast(BinaryIO, file))
        async for chunk in request.stream():
            if file.tell() + len(chunk) > _MOST_JSON_BYTES:
                raise LimitError("The JSON is over 32 MiB. Upload so many rows as a `file`.")
            await spool.write(chunk)
        yield spool.file, None


@asynccontextmanager
async def _uploaded_file(request: Request) -> AsyncIterator[_Upload]:
    async with request.form() as form:
        await refuse_repeated_fields(request, ())
        fields = {name: value for name, value in form.items() if value != ""}
        if not isinstance(file := fields.pop("file", None), UploadFile):
            raise InputError(
                "The rows are missing. Upload them as the multipart field `file`, or send "
                '{"rows": [...]} with the header Content-Type: application/json.'
            )
        if others := [name for name in fields if name not in _FILE_OPTIONS]:
            raise InputError(describe_invalid([{"type": "extra_forbidden", "loc": others[:1]}]))
        try:
            options = ReadOptions.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe_invalid(error.errors())) from None
        yield file.file, options
