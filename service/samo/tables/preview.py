"""A look at a file's columns, for choosing the target."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np
import pyarrow as pa

from samo.arrays import Ints
from samo.errors import InputError
from samo.tables.amounts import read_amounts, strata_of
from samo.tables.cells.levels import Levels
from samo.tables.columns import ColumnReader
from samo.tables.formats.files import read_file
from samo.tables.names import begins_with_index, distinct_names
from samo.tables.options import Limits, ReadOptions
from samo.tables.outline import ColumnPreview, Preview
from samo.tables.reading import choose_rows
from samo.tables.target import choose_target, likely_task

_EXAMPLES, _EXAMPLE_ROWS, _EXAMPLE_LENGTH = 3, 100, 40


def preview(path: Path, options: ReadOptions, limits: Limits) -> Preview:
    raw = read_file(path, options, limits)
    rows = len(raw.row_numbers)
    limits.enforce(rows=rows, columns=len(raw.names))
    if not rows:
        raise InputError("The table has a header but no rows.")
    names, repeats = distinct_names(raw.names), Counter(raw.names)
    target, kept, labels = None, np.arange(rows), np.zeros(rows, np.int64)
    amounts = False
    with suppress(InputError):
        target = choose_target(raw, names, options, set())
        kept, _ = choose_rows(raw, target, names[target])
        labels, amounts = _as_target(raw.columns[target].take(kept), raw.decimal)
    reader = ColumnReader(labels, amounts, rows - len(kept), raw.decimal, options.day_first)

    def column(at: int, cells: pa.ChunkedArray) -> ColumnPreview:
        cells = cells if len(kept) == rows else cells.take(kept)
        try:
            read = reader.read(names[at], cells, index=at == 0 and begins_with_index(raw.names))
            suspected = not read.findings.keys().isdisjoint({"identifier", "possible_identifier"})
            facts = dict(read.report(), suspected=suspected)
        except InputError as error:
            facts = {"name": names[at], "kind": None, "used": True, "reason": str(error)}
        ambiguous = bool(raw.names[at]) and repeats[raw.names[at]] > 1
        task = None if facts["kind"] == "identifier" else likely_task(cells, raw.decimal)
        return ColumnPreview(
            **facts,
            key=f"column {at + 1}" if ambiguous else names[at],
            examples=_examples(cells),
            could_be_target=task is not None,
            task=task,
        )

    columns = [column(at, cells) for at, cells in enumerate(raw.columns)]
    return Preview(
        rows=rows,
        target=None if target is None else columns[target].key,
        columns=columns,
        sheets=list(raw.sheets),
        sheet=raw.sheet,
        encoding=raw.encoding,
    )


def _as_target(cells: pa.ChunkedArray, decimal: str | None) -> tuple[Ints, bool]:
    with suppress(InputError):
        if likely_task(cells, decimal) == "regression":
            amounts, _ = read_amounts("", cells, decimal)
            return strata_of(np.nan_to_num(amounts)), True
    return Levels.of(cells).codes, False


def _examples(cells: pa.ChunkedArray) -> list[str]:
    with suppress(InputError):
        texts = Levels.of(cells[:_EXAMPLE_ROWS]).texts[:_EXAMPLES].to_pylist()
        if pa.types.is_floating(cells.type):
            return [f"{float(text):.9g}" for text in texts]
        return [text[:_EXAMPLE_LENGTH] for text in texts]
    return []
