"""JSON Lines and arrays of records. Values become text, because JSON mixes types as CSV does."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from types import NoneType
from typing import IO, Any

from samo.errors import InputError
from samo.tables.formats.raw import RawTable, Request, gather, unusable
from samo.tables.formats.text import LONGEST_LINE, TextFile

_BLOCK = 2**20
_BETWEEN = re.compile(r"[\s,\[\]]*")
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_SHAPE = 'JSON must hold one record for each row, as in [{"size": 1, "class": "a"}, ...].'


def is_json(head: str) -> bool:
    return bool(re.match(r'\s*((\[\s*)?\{\s*["}]|\[\s*[\[\]])', head))


def read_records(file: TextFile, request: Request) -> Iterator[RawTable]:
    """Two passes, because the last record may bring a new key."""
    limits = request.stream_limits
    kinds: defaultdict[str, set[type]] = defaultdict(set)
    for count, record in enumerate(_records(file, request), 1):
        for key, value in record.items():
            kinds[key].add(type(value))
        limits.enforce(rows=count, columns=len(kinds))
    # Where other records have an object, a null is no column of its own.
    parents = {key.rpartition(".")[0] for key in kinds}
    names = [key for key in kinds if key not in parents or kinds[key] != {NoneType}]
    if not names:
        raise InputError(_SHAPE)
    rows = ([_text(record.get(name)) for name in names] for record in _records(file, request))
    for body in gather(enumerate(rows, 1), len(names)):
        pairs = zip(names, body.columns, strict=True)
        columns = [unusable(len(cells)) if list in kinds[name] else cells for name, cells in pairs]
        yield RawTable(names, columns, body.row_numbers, decimal=".")


def _records(file: TextFile, request: Request) -> Iterator[dict[str, Any]]:
    with file.lines() as text:
        values = _values(text, in_array=file.head.lstrip().startswith("["))
        first = list(islice(values, 2))
        if len(first) == 1 and isinstance(first[0], dict):
            first = _unwrapped(first[0], request)
        for value in chain(first, values):
            if not isinstance(value, dict):
                raise InputError(_SHAPE)
            yield _flat(value)


def _unwrapped(only: dict[str, Any], request: Request) -> list[Any]:
    """A web service puts its records under one key, beside a count or a schema."""
    nested = [value for value in only.values() if isinstance(value, list | dict)]
    if len(nested) < len(only) and not only.keys().isdisjoint(request.known):
        return [only]
    tables = [rows for rows in nested if isinstance(rows, list) and rows and type(rows[0]) is dict]
    if len(tables) != 1 and nested:
        raise InputError(_SHAPE)
    return tables[0] if tables else [only]


def _values(text: IO[str], *, in_array: bool) -> Iterator[Any]:
    """One after another, so that only a block of the file is in memory."""
    buffer, at, count = "", 0, 0
    while True:
        start = _BETWEEN.match(buffer, at).end()  # type: ignore[union-attr]
        try:
            value, at = _DECODER.raw_decode(buffer, start)
        except json.JSONDecodeError as error:
            if len(buffer) - at > LONGEST_LINE:
                raise InputError(
                    f"Record {count + 1} is not valid JSON, or is longer than {LONGEST_LINE:,} "
                    "characters. Save the table as JSON Lines."
                ) from error
            if more := text.read(_BLOCK):
                buffer, at = buffer[at:] + more, 0
            elif start < len(buffer) or (in_array and "]" not in buffer[at:]):
                raise InputError(
                    f"Record {count + 1} is not valid JSON ({error.msg}). Is the file complete?"
                ) from error
            else:
                return
        else:
            count += 1
            yield value


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _text(value: object) -> str:
    return "" if value is None or isinstance(value, list) else str(value)
