"""What the user says about a table, and how large a table may be."""

import codecs
import io
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, PositiveInt

from samo.errors import LimitError


def _listed(columns: object) -> object:
    return (columns,) if isinstance(columns, str) else columns


def _as_text(label: object) -> str | None:
    return None if label is None else str(label)


def comma_separated(names: object) -> object:
    """One tuple from repeated or comma-separated names, in lower case and without doubles."""
    parts = _listed(names)
    if not isinstance(parts, list | tuple):
        return names
    words = (word.strip().lower() for part in parts for word in str(part).split(","))
    return tuple(dict.fromkeys(filter(None, words)))


def _text_encoding(name: str) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
        known = codecs.lookup(name).name not in ("idna", "punycode", "undefined")  # not for files
    except (LookupError, ValueError):
        known = False
    if not known:
        raise ValueError("There is no such encoding. Try utf-8, windows-1252 or shift_jis")
    return name


TaskName = Literal["classification", "regression"]
Columns = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class ReadOptions(BaseModel, frozen=True, extra="forbid"):
    """Columns go by name, or by number from 1."""

    target: str | None = None
    task: TaskName | None = None
    """By default a continuous target is regression, and any other classification."""
    positive: Annotated[str | None, BeforeValidator(_as_text)] = None
    """The class that matters. Precision, recall, F1 and average precision are then of it."""
    exclude: Columns = ()
    keep: Columns = ()
    """Columns to use as categories or numbers although they look like identifiers or free text."""
    text: Columns = ()
    """Columns to read as free text."""
    categorical: Columns = ()
    """Columns whose values are categories. Naming the target says that its numbers are classes."""
    header: bool | None = None
    """Whether the first row holds names. By default the rows decide."""
    sheet: str | None = None
    """The sheet of a workbook, or the file in a zip archive. By default the one with the table."""
    encoding: Annotated[str, AfterValidator(_text_encoding)] | None = None
    """The encoding of a text file, such as windows-1250. By default it is detected."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file in which 1,234 or 1.234 could be read both ways."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February, for a file whose dates could be read both ways."""

    def roles(self) -> dict[str, str]:
        """The excluded columns that have another job than to be a feature, and what it is."""
        return {}


class Limits(BaseModel, frozen=True, extra="forbid"):
    max_bytes: PositiveInt = 2**30
    """Applies to the file, and again to what a compressed file unpacks to."""
    max_rows: PositiveInt = 10_000_000
    max_columns: PositiveInt = 25_000
    max_cells: PositiveInt = 250_000_000
    """Rows times columns: a sparse or compressed file can be tiny and still fill the memory."""
    max_classes: PositiveInt = 2_000

    def enforce(self, **counts: int) -> None:
        """Refuses any count past its limit, as in `enforce(rows=10, columns=3)`."""
        counts.setdefault("cells", counts.get("rows", 0) * counts.get("columns", 0))
        for unit, count in counts.items():
            if count > (limit := getattr(self, f"max_{unit}")):
                raise LimitError(
                    f"The table has more than {limit:,} {unit}, which is the limit (max_{unit}). "
                    "Use a part of it, or raise the limit."
                )
