"""A predictor's answers for new rows. Files of any length pass through in batches."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samo.spreadsheet import harmless
from samo.tables.options import Limits, ReadOptions

if TYPE_CHECKING:
    from samo.predictors.predictor import Predictions, Predictor
    from samo.tables.formats.raw import RawTable

_NO_OPTIONS = ReadOptions()


def predict_file(
    predictor: "Predictor", path: Path, limits: Limits, options: ReadOptions = _NO_OPTIONS
) -> "Iterator[Predictions]":
    """At least one batch. Each warning comes once, with the first batch that gives cause."""
    from dataclasses import replace

    from samo.tables.formats.batches import read_batches
    from samo.tables.schema import Doubt

    schema, said = predictor.schema, set[tuple[str, str]]()
    numeric = [parser.name for parser in schema.columns if parser.format]
    options = options.model_copy(update={"target": schema.names[schema.target] or None})
    for batch in _read_ahead(read_batches(path, options, limits, schema.names, numeric)):
        answer = predictor.answer(batch)
        doubts = [Doubt(notice.code, "", notice.message) for notice in batch.notices]
        new = {d[:2]: d for d in [*doubts, *answer.warnings] if d[:2] not in said}
        said.update(new)
        yield replace(answer, warnings=list(new.values()))


def _read_ahead(batches: "Iterator[RawTable]") -> "Iterator[RawTable]":
    """The next is parsed while the models work on this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = reader.submit(next, batches, None)
            yield batch


def predict_rows(
    predictor: "Predictor", rows: Sequence[Mapping[str, Any]], limits: Limits
) -> "Predictions":
    names = {name for row in rows for name in row}
    limits.enforce(rows=len(rows), columns=len(names))
    return predictor.answer(list(rows))


def as_csv(predictor: "Predictor", batches: "Iterable[Predictions]") -> Iterator[bytes]:
    """Nothing is written until the first batch has been read, so a wrong file leaves no header."""
    import pyarrow as pa
    import pyarrow.compute as pc

    labels = pa.array([_as_cell(harmless(label)) for label in predictor.classes], pa.string())
    details = [f"probability_{label}" for label in predictor.classes] or ["lower", "upper"]
    header = ",".join(map(_as_cell, ["prediction", *details])) + "\n"
    for batch in batches:
        columns = [batch.predicted, *batch.details.T]
        if predictor.classes:  # whose probabilities need no more than single precision
            columns = [labels.take(batch.predicted), *batch.details.T.astype("f4")]
        lines = pc.binary_join_element_wise(*(pc.cast(c, pa.string()) for c in columns), ",")
        yield (header + "\n".join([*lines.to_pylist(), ""])).encode()
        header = ""


def _as_cell(text: str) -> str:
    """Arrow's own writer would put quotes around every label."""
    line = io.StringIO()
    csv.writer(line).writerow([text])
    return line.getvalue().removesuffix("\r\n")
