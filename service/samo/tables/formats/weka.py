"""ARFF, dense or sparse, and its dialect KEEL."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.formats.raw import Body, RawTable, Request, gather
from samo.tables.formats.regular import SUSPECT, RegularReader
from samo.tables.formats.text import TextFile
from samo.tables.names import find, possible_labels
from samo.tables.options import Limits
from samo.tables.wording import quoted

_VALUE = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
# liac-arff's own header parser refuses dates and KEEL's ranges, and hangs on an unclosed list.
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_VALUE}|[^\s{{]+)\s*(\{{.*\}}|(?:numeric|real|integer|string|date)\b.*)",
    re.IGNORECASE,
)
_CODE = re.compile(rf"(?:(?<![^\s,{{])(?:{_VALUE})|[^%])*+")
_TOKEN = re.compile(rf"{_VALUE}|[^\s,]+")
_WEIGHT = re.compile(r"(?<=[\s,}])\{\s*[-+.\deE]+\s*\}$")
_SUSPECT = rf"{SUSPECT}|%|^\s*\{{|\}}\s*$"
# Java's letters, by how often they are repeated.
_JAVA_DATE = {"yy": "%y", "y+": "%Y", "M{4,}": "%B", "MMM": "%b", "MM?": "%m", "d+": "%d"}
_JAVA_DATE |= {"D+": "%j", "E{4,}": "%A", "E+": "%a", "H+": "%H", "h+": "%I", "a+": "%p"}
_JAVA_DATE |= {"m+": "%M", "s+": "%S", "S+": "%f", "Z+|X+": "%z", "z+": "%Z"}


def is_arff(head: str) -> bool:
    return bool(re.match(r"(?:\s|[%#].*+)*+@(relation|attribute)\s", head, re.IGNORECASE))


def read_arff(file: TextFile, request: Request) -> Iterator[RawTable]:
    with file.lines() as text:
        lines = _content(text)
        names, types, target, skip = _header(lines, request.limits)
        sparse = next(lines, (0, ""))[1].startswith("{")
        if sparse:
            request.stream_limits.enforce(rows=1 + sum(1 for _ in lines), columns=len(names))
    notices: list[Notice] = []

    def carefully(text: Iterable[str], done: int) -> Iterator[Body]:
        lines = _values_only(_content(text, done), types, notices)
        return gather(_rows(lines, types, sparse=sparse), len(names))

    numeric = {at for at, kind in enumerate(types) if kind[0] in "nNrRiI"}
    numeric -= possible_labels(names, request.options)
    dialect = {"quote_char": "'", "escape_char": "\\"}
    reader = RegularReader(file, request, skip, len(names), dialect, _SUSPECT)
    for body in reader.bodies(numeric, ".", carefully):
        columns = [_declared(cells, kind) for cells, kind in zip(body.columns, types, strict=True)]
        yield RawTable(names, columns, body.row_numbers, target, ".", notices=notices[:1])


def _content(text: Iterable[str], skipped: int = 0) -> Iterator[tuple[int, str]]:
    lines = enumerate(map(str.strip, text), skipped + 1)
    return ((number, line) for number, line in lines if line and line[0] != "%")


def _uncommented(line: str) -> str:
    return _CODE.match(line)[0].rstrip() if "%" in line else line  # type: ignore[index]


def _values_only(
    lines: Iterator[tuple[int, str]], types: list[str], notices: list[Notice]
) -> Iterator[tuple[int, str]]:
    """Without comments and weights, and with commas where Weka also takes tabs and spaces."""
    # Weka would refuse {5%, 10%}, but then the sign is plainly no comment.
    percentages = any(kind[0] == "{" and "}" not in _uncommented(kind) for kind in types)
    for number, line in lines:
        line = re.sub(r"\s%.*", "", line) if percentages else _uncommented(line)
        if line.endswith("}") and (weight := _WEIGHT.search(line)):
            line = line[: weight.start()]
            message = "The rows have weights, which were ignored: each row counts once."
            notices[:] = notices or [Notice(code="ignored_weights", message=message)]
        spaced = (" " in line or "\t" in line) and not line.startswith("{")
        if spaced and len(values := _TOKEN.findall(line)) == len(types):
            line = ",".join(values)
        yield number, line.rstrip(", \t")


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
        elif re.match(r"@data\b", keyword, re.IGNORECASE) and names:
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
            yield line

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
    first = re.match(rf"\{{\s*({_VALUE}|[^,\t}}]*)", kind)
    return _unquoted(first[1].strip()) if first else "0"


def _declared(cells: pa.ChunkedArray, kind: str) -> pa.ChunkedArray:
    if kind[0] in "{sS":
        return pc.replace_substring(cells, "<null>", "?").dictionary_encode()
    if kind[0] in "dD":
        java = _unquoted(_uncommented(kind[4:].strip()))
        pattern = re.sub(r"'([^']*)'|([A-Za-z])\2*", _directive, java)
        # Without a pattern that fits, the usual spellings are tried later.
        with suppress(ValueError, re.error):
            text = cells.to_pandas().str.strip().replace("?", None)
            times = pd.to_datetime(text, format=pattern or "ISO8601", utc=True)
            return pa.chunked_array([times.dt.tz_localize(None).dt.as_unit("us")])
    return cells


def _directive(part: re.Match[str]) -> str:
    if part[1] is not None:
        return part[1] or "'"
    return next((ours for java, ours in _JAVA_DATE.items() if re.fullmatch(java, part[0])), part[0])


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text.startswith(("'", '"')) else text
