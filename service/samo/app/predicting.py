"""A predictor's answers for new rows. Files of any length pass through in batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from samo.spreadsheet import harmless
from samo.tables.options import Limits, ReadOptions

if TYPE_CHECKING:
    from samo.predictors.predictor import Predictions, Predictor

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
    for batch in read_batches(path, options, limits, schema.names, numeric):
        answer = predictor.answer(batch)
        doubts = [Doubt(notice.code, "", notice.message) for notice in batch.notices]
        new = {d[:2]: d for d in [*doubts, *answer.warnings] if d[:2] not in said}
        said.update(new)
        yield replace(answer, warnings=list(new.values()))


def predict_rows(
    predictor: "Predictor", rows: Sequence[Mapping[str, Any]], limits: Limits
) -> "Predictions":
    names = {name for row in rows for name in row}
    limits.enforce(rows=len(rows), columns=len(names))
    return predictor.answer(list(rows))


def as_csv(predictor: "Predictor", batches: "Iterable[Predictions]") -> Iterator[bytes]:
    """Nothing is written until the first batch has been read, so a wrong file leaves no header."""
    import csv
    import io

    labels = [harmless(label) for label in predictor.classes]
    details = [f"probability_{label}" for label in predictor.classes] or ["lower", "upper"]
    header = [["prediction", *details]]
    for batch in batches:
        pairs = zip(batch.predicted.tolist(), batch.details.tolist(), strict=True)
        if labels:
            rows = [[labels[at], *(f"{share:.9g}" for share in shares)] for at, shares in pairs]
        else:
            rows = [[amount, *ends] for amount, ends in pairs]
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows([*header, *rows])
        header = []
        yield text.getvalue().encode()
