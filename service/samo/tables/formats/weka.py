"""ARFF, dense or sparse, and its dialect KEEL."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samo.errors import InputError
from samo.tables.formats.raw import RawTable, gather
from samo.tables.formats.text import TextFile
from samo.tables.names import find, possible_labels
from samo.tables.options import Limits, ReadOptions
from samo.tables.wording import quoted

_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# liac-arff's own header parser refuses dates and KEEL's ranges, and hangs on an unclosed list.
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_VALUE}|[^\s{{]+)\s*(\{{.*\}}|(?:numeric|real|integer|string|date)\b.*)",
    re.IGNORECASE,
)
_JAVA_DATE = {"yyyy": "%Y", "yy": "%y", "MMM": "%b", "MM": "%m", "dd": "%d"}
_JAVA_DATE |= {"HH": "%H", "mm": "%M", "ss": "%S", "'": ""}


def is_arff(head: str) -> bool:
    return bool(re.match(r"(?:\s|[%#].*+)*+@(relation|attribute)\s", head, re.IGNORECASE))


def read_arff(file: TextFile, options: ReadOptions, limits: Limits) -> RawTable:
    with file.lines() as text:
        lines = _content(text)
        names, types, target, skip = _header(lines, limits)
        sparse = next(lines, (0, ""))[1].startswith("{")
        if sparse:
            limits.enforce(rows=1 + sum(1 for _ in lines), columns=len(names))
    numeric = {at for at, kind in enumerate(types) if kind[0] in "nNrRiI"}
    numeric -= possible_labels(names, options)
    body = None
    if not sparse:
        body = file.read_regular(skip, len(names), numeric, ".", quote_char="'", escape_char="\\")
    if body is None or _has_comments(body.columns[0]):
        with file.lines() as text:
            lines = (line for line in _content(text) if line[0] > skip)
            body = gather(_rows(lines, types, sparse=sparse), len(names), limits)
    columns = [_declared(cells, kind) for cells, kind in zip(body.columns, types, strict=True)]
    return RawTable(names, columns, body.row_numbers, target, decimal=".")


def _content(text: Iterator[str]) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, text), 1)
    return ((number, line) for number, line in lines if line and line[0] != "%")


def _has_comments(first_column: pa.ChunkedArray) -> bool:
    if first_column.type != pa.string():
        return False
    return bool(pc.any(pc.starts_with(first_column, "%")).as_py())


def _header(
    lines: Iterator[tuple[int, str]], limits: Limits
) -> tuple[list[str], list[str], int | None, int]:
    """The attributes' names and types, the declared target, and the line of @data."""
    names: list[str] = []
    types: list[str] = []
    target = None
    for number, line in lines:
        keyword, *rest = line.split(maxsplit=1)
        if keyword.lower() == "@attribute":
            if not (attribute := _ATTRIBUTE.match(line)):
                raise InputError(
                    f"Line {number} does not declare a numeric, nominal, string or date "
                    f"attribute: {quoted(line)}."
                )
            names.append(_unquoted(attribute[1]))
            types.append(attribute[2])
            limits.enforce(columns=len(names))
        elif keyword.lower() in ("@output", "@outputs") and rest and "," not in rest[0]:
            target = find(_unquoted(rest[0]), names)
        elif keyword.lower() == "@data" and names:
            return names, types, target, number
    raise InputError("The ARFF file has no @data line after its attributes. Is it complete?")


def _rows(
    lines: Iterator[tuple[int, str]], types: list[str], *, sparse: bool
) -> Iterator[tuple[int, list[str]]]:
    """Has liac-arff split each line, as strings: it would cut an integer attribute's 1.5 to 1."""
    number, line = 0, ""

    def data() -> Iterator[str]:
        nonlocal number, line
        for number, line in lines:  # noqa: B007
            yield line.rstrip(", \t")

    header = ["@relation r", *(f"@attribute a{at} string" for at in range(len(types))), "@data"]
    omitted = [_omitted_value(kind) for kind in types]
    shape = arff.LOD_GEN if sparse else arff.DENSE_GEN
    try:
        for values in arff.load(chain(header, data()), return_type=shape)["data"]:
            row = omitted.copy() if sparse else values
            for position, value in values.items() if sparse else ():
                row[position] = value
            yield number, row
    except (arff.ArffException, ValueError, AttributeError, IndexError) as error:
        raise InputError(
            f"Line {number} is not a row of the {len(types)} declared attributes: {quoted(line)}. "
            "Check its number of values, and quote any that contains a space or a comma."
        ) from error


def _omitted_value(kind: str) -> str:
    """A sparse row leaves out zeros, and the zero of a nominal attribute is its first value."""
    first = re.match(rf"\{{\s*({_VALUE}|[^,}}]*)", kind)
    return _unquoted(first[1].strip()) if first else "0"


def _declared(cells: pa.ChunkedArray, kind: str) -> pa.ChunkedArray:
    if kind[0] in "{sS":
        return pc.replace_substring(cells, "<null>", "?").dictionary_encode()
    if kind[0] in "dD":
        pattern = _unquoted(kind[4:].strip())
        pattern = re.sub("|".join(_JAVA_DATE), lambda part: _JAVA_DATE[part[0]], pattern)
        # Without a pattern that fits, the usual spellings are tried later.
        with suppress(ValueError, re.error):
            text = cells.to_pandas().str.strip().replace("?", None)
            return pa.chunked_array([pd.to_datetime(text, format=pattern or "ISO8601")])
    return cells


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith(("'", '"')) else text
