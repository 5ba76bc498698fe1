"""A path, a DataFrame or arrays as the parts of a request."""

import math
import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from samo.errors import InputError
from samo.tables.options import Limits
from samo.tables.wording import quoted

File = tuple[str, IO[bytes]]

_FEW_CELLS = 2_000
_BATCH_ROWS = 10_000
# They are the server's to set.
_NO_LIMITS = Limits(**dict.fromkeys(Limits.model_fields, 2**62))


def as_file(
    files: ExitStack, X: Any, y: Any = None, target: str | None = None
) -> tuple[File, str | None]:
    """The upload, and the name of the column of `y`, which `target` may set. `files` closes it."""
    if isinstance(X, str | os.PathLike):
        if not isinstance(y, str | None):
            raise InputError("A file holds its own labels. Name their column with `target`.")
        try:
            return (Path(X).name, files.enter_context(Path(X).open("rb"))), y
        except OSError as error:
            raise InputError(
                f"The file {quoted(str(X))} cannot be opened: {error.strerror}."
            ) from error

    import pyarrow as pa

    from samo.tables.formats.columnar import FROM_A_FRAME
    from samo.tables.formats.frames import read_arrays, read_features

    labelled = not isinstance(y, str | None)
    raw = read_arrays(X, y, _NO_LIMITS) if labelled else read_features(X, _NO_LIMITS)
    if labelled and target:
        raw.names[-1] = target
    table = pa.Table.from_arrays(raw.columns, raw.names, metadata=FROM_A_FRAME)
    file = files.enter_context(TemporaryFile())  # noqa: SIM115
    with pa.ipc.new_stream(file, table.schema) as writer:
        writer.write_table(table, _BATCH_ROWS)
    return ("table", file), raw.names[-1] if labelled else y


def as_rows(X: Any) -> list[dict[str, Any]] | None:
    """A few rows of plain cells, which a server answers far sooner than a file."""
    rows = X
    if hasattr(X, "iloc") and X.ndim == 2 and X.size <= _FEW_CELLS and X.columns.is_unique:
        rows = X.to_dict("records")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        return None
    cells = [cell for row in rows[:_FEW_CELLS] for cell in row.values()]
    if not 0 < len(cells) <= _FEW_CELLS or not all(map(_is_plain, cells)):
        return None
    return [{str(name): c if c == c else None for name, c in row.items()} for row in rows]


def as_fields(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        name: [*map(str, value)] if _is_list(value) else str(value)
        for name, value in fields.items()
        if value is not None
    }


def _is_plain(cell: object) -> bool:
    return isinstance(cell, str | int | None) or (isinstance(cell, float) and not math.isinf(cell))


def _is_list(value: object) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str)
