"""New rows in, and the bytes of their predictions out, in the server or in one of its workers."""

import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, TYPE_CHECKING, Literal, Self

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json

from samo.app.predicting import as_csv, predict_file, predict_rows
from samo.errors import InputError, describe_invalid
from samo.notices import Notice
from samo.tables.options import Limits, ReadOptions

if TYPE_CHECKING:
    from samo.predictors.predictor import Predictions, Predictor

Format = Literal["json", "csv"]
Cell = str | bool | int | float

_SPOOLED_BYTES = 2**20
_SHAPE = 'Send {"rows": [{"column": value}]}, with texts, numbers, true, false or null as values.'


class Rows(BaseModel, frozen=True, extra="forbid"):
    rows: list[dict[str, Cell | None]] = Field(
        description="Each maps the columns' names to values", fail_fast=True
    )

    @classmethod
    def parse(cls, body: bytes) -> Self:
        try:
            return cls.model_validate_json(body)
        except ValidationError as error:
            problem = error.errors()[0]
            if len(problem["loc"]) > 3:  # it speaks only of the first type that was tried
                problem.update({"loc": problem["loc"][:3], "msg": "This is not a single value"})
            raise InputError(f"{describe_invalid([problem])} {_SHAPE}") from None

    def answered_by(self, predictor: "Predictor", limits: Limits) -> "list[Predictions]":
        return [predict_rows(predictor, self.rows, limits)] if self.rows else []


class Reply(BaseModel, frozen=True):
    predictions: list[Cell] = Field(description="A class or an amount for each row, in their order")
    probabilities: list[dict[str, float]] | None = Field(
        description="For each row, by class. Null for regression"
    )
    intervals: list[tuple[float, float]] | None = Field(
        default=None, description="For regression. Each holds the true amount 9 times in 10"
    )
    warnings: list[Notice]


@dataclass(frozen=True)
class Errand:
    """A worker's. Without `options`, the upload is the JSON of `Rows`."""

    model: Path
    upload: Path
    options: ReadOptions | None
    limits: Limits
    form: Format

    def write(self, path: Path) -> None:
        from samo.predictors.archive import load

        predictor = load(self.model)
        batches: Iterable[Predictions]
        if self.options is None:
            batches = Rows.parse(self.upload.read_bytes()).answered_by(predictor, self.limits)
        else:
            batches = self._counted(predict_file(predictor, self.upload, self.limits, self.options))
        with path.open("wb") as reply:
            _write(reply, predictor, batches, self.form)

    def _counted(self, batches: "Iterable[Predictions]") -> "Iterator[Predictions]":
        """A small compressed file could otherwise fill the disk with its answer."""
        rows = 0
        for batch in batches:
            rows += len(batch.predicted)
            self.limits.enforce(rows=rows, columns=batch.details.shape[1])
            yield batch


def reply_to(rows: Rows, predictor: "Predictor", limits: Limits, form: Format) -> bytes:
    reply = BytesIO()
    _write(reply, predictor, rows.answered_by(predictor, limits), form)
    return reply.getvalue()


def _write(
    reply: IO[bytes], predictor: "Predictor", batches: "Iterable[Predictions]", form: Format
) -> None:
    """The JSON is that of a `Reply`, of which only one batch is in memory at a time."""
    if form == "csv":
        return reply.writelines(as_csv(predictor, batches))
    warnings, comma = list(predictor.warnings), b""
    with SpooledTemporaryFile(_SPOOLED_BYTES) as spool:
        reply.write(b'{"predictions":[')
        for batch in batches:
            warnings += [Notice(code=each.code, message=each.message) for each in batch.warnings]
            if len(predicted := batch.predicted):
                details = batch.details.tolist()
                if predictor.classes:
                    predicted = predictor.classes_[predicted]
                    details = [dict(zip(predictor.classes, row, strict=True)) for row in details]
                reply.write(comma + to_json(predicted.tolist())[1:-1])
                spool.write(comma + to_json(details)[1:-1])
                comma = b","
        reply.write(b'],"probabilities":' + (b"[" if predictor.classes else b'null,"intervals":['))
        spool.seek(0)
        shutil.copyfileobj(spool, reply)
    return reply.writelines([b'],"warnings":', to_json(warnings), b"}"])
