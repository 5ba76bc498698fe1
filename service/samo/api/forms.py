"""The multipart forms that carry a table."""

import re
from collections.abc import Callable
from typing import Annotated, TypeVar, get_origin

import anyio
from fastapi import Form, Request, UploadFile
from pydantic import BaseModel, Field, StringConstraints, field_validator
from starlette.datastructures import Headers
from starlette.types import Scope

from samo.api.guards import refuse_repeated_fields
from samo.api.prefix import route_path
from samo.app.answers import Question
from samo.app.benchmarking import BenchmarkRequest, BenchmarkSettings
from samo.app.dataset_files import dataset_name
from samo.app.verifying import VerifyOptions
from samo.errors import InputError
from samo.tables.options import ReadOptions
from samo.tasks.options import SplitOptions

_LONGEST_NAME = 255

Model = TypeVar("Model", bound=BaseModel)
Result = TypeVar("Result")
Label = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=_LONGEST_NAME, pattern=r"^[^\x00]*$"
    ),
]

FEW_ROWS_BYTES = 2**16
_PREDICTIONS = re.compile("/v1/predictors/[^/]+/predictions")
_PATHS = (
    "/v1/recommendations",
    "/v1/predictors",
    "/v1/verifications",
    "/v1/meta-features",
    "/v1/columns",
    "/v1/admin/datasets",
)
MULTIPART = Form(media_type="multipart/form-data")


class TableForm(ReadOptions, frozen=True):
    file: UploadFile = Field(description="The table")

    @field_validator("exclude", "keep", "categorical", "text")
    @classmethod
    def _without_blanks(cls, columns: tuple[str, ...]) -> tuple[str, ...]:
        """A form sends the fields that were left blank too."""
        return tuple(filter(None, columns))

    @property
    def file_name(self) -> str:
        name = self.file.filename or "upload"
        if len(name) > _LONGEST_NAME or "\0" in name:
            raise InputError(
                f"Give the file a name of up to {_LONGEST_NAME} characters, and no NUL."
            )
        return name

    def part(self, kind: type[Model]) -> Model:
        return kind(**self.model_dump(include=set(kind.model_fields)))


class RecommendationForm(VerifyOptions, Question, SplitOptions, TableForm, frozen=True):
    @field_validator("candidates", mode="before")
    @classmethod
    def _unless_blank(cls, names: object) -> object:
        return None if names in ([], [""], "") else names


class VerificationForm(VerifyOptions, frozen=True, extra="forbid"):
    file: UploadFile = Field(description="The table that was ranked")
    recommendation: str = Field(description="The id of its answer")


class DatasetForm(BenchmarkSettings, TableForm, frozen=True):
    name: Label | None = Field(default=None, description="By default the file's")
    family: Label | None = Field(default=None, description="Shared by datasets of the same data")
    origin: Label | None = None

    def request(self) -> BenchmarkRequest:
        return BenchmarkRequest(
            **self.model_dump(include={"family", "origin", *BenchmarkSettings.model_fields}),
            name=self.name or dataset_name(self.file_name) or "upload",
            reading=self.part(ReadOptions),
        )


def is_upload(scope: Scope) -> bool:
    """Whether the request may carry a table, and so counts against the limits on uploads."""
    if scope.get("method") != "POST":
        return False
    path = route_path(scope)
    return path in _PATHS or bool(_PREDICTIONS.fullmatch(path) and not has_few_rows(scope))


def is_json(scope: Scope) -> bool:
    return Headers(scope=scope).get("content-type", "").lower().startswith("application/json")


def has_few_rows(scope: Scope) -> bool:
    length = Headers(scope=scope).get("content-length")
    return is_json(scope) and length is not None and int(length) <= FEW_ROWS_BYTES


async def each_field_once(request: Request) -> None:
    fields = RecommendationForm.model_fields
    lists = [name for name, field in fields.items() if get_origin(field.annotation) is tuple]
    await refuse_repeated_fields(request, [*lists, "candidates"])  # which may be None instead


async def off_the_loop(request: Request, work: Callable[[], Result]) -> Result:
    """Uploads wait in threads of their own, so a crowd of them cannot hold up the quick calls."""
    return await anyio.to_thread.run_sync(work, limiter=request.state.upload_threads)
