"""A look at a workbook's XML, for what calamine would allocate and for what it does not read.

It allocates a sheet's whole rectangle, and a shared string again for each use.
"""

import io
import re
from collections import defaultdict
from typing import IO, TypeAlias
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from samo.errors import InputError, LimitError
from samo.tables.options import Limits

Merge: TypeAlias = tuple[tuple[int, int], tuple[int, int]]

_BLOCK = 2**20
_OVERLAP = 1000
_BYTES_PER_CELL = 32
_MOSTLY_EMPTY = 20
_SHARED_STRINGS = "xl/sharedStrings.xml"
_STRING_USE = re.compile(rb' t="s"[^<>]*><v>([0-9]+)')
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})([0-9]{1,18})["'][^<>/]*>(?!</)""")
_BLANK = rb"(?:<t\b[^<>/]*>\s*</t>|<t\b[^<>/]*/>)"
_TEXT_CELL = re.compile(
    rb'<c\b[^<>]* t="s"[^<>/]*><v>([0-9]+)</v></c>|<c\b[^<>/]*><is>' + _BLANK + rb"</is></c>"
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def measured(saved: IO[bytes], limits: Limits) -> tuple[IO[bytes], dict[str, list[Merge]] | None]:
    """The workbook as it is safe to open, and an ods file's merged cells by sheet."""
    with ZipFile(saved) as archive:
        names = archive.namelist()
        limits.enforce(bytes=sum(member.file_size for member in archive.infolist()))
        if "content.xml" in names:
            with archive.open("content.xml") as content:
                return saved, _measure_ods(content, limits)
        if "xl/workbook.xml" not in names:
            raise InputError("The file is an xlsb workbook or a nest of archives. Save it as xlsx.")
        strings = (archive.read(_SHARED_STRINGS) if _SHARED_STRINGS in names else b"").split(
            b"</si>"
        )
        lengths = {b"%d" % at: len(text) for at, text in enumerate(strings)}
        trimmed = {}
        for name in names:
            with archive.open(name) as part:
                rows, columns, filled = _extent(part, lengths, limits)
            if rows * columns > _MOSTLY_EMPTY * filled:
                trimmed[name] = _without_blanks(archive.read(name), strings)
                rows, columns, _ = _extent(io.BytesIO(trimmed[name]), lengths, limits)
            _enforce(rows, columns, limits)
        if not trimmed:
            return saved, None
        with ZipFile(copy := io.BytesIO(), "w") as book:
            for name in names:
                book.writestr(name, trimmed.get(name) or archive.read(name))
        return copy, None


def _extent(part: IO[bytes], lengths: dict[bytes, int], limits: Limits) -> tuple[int, int, int]:
    """The last row and column with a value, and about how many values there are."""
    rows, columns, filled, text, block = 0, 0, 0, 0, b""
    while more := part.read(_BLOCK):
        block = block[-_OVERLAP:] + more
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
            filled += len(cells)
        text += sum(lengths.get(used, 0) for used in _STRING_USE.findall(block))
        limits.enforce(bytes=text)
    return rows, columns, filled


def _column_number(letters: bytes) -> int:
    return sum((letter % 32) * 26**place for place, letter in enumerate(reversed(letters)))


def _without_blanks(sheet: bytes, strings: list[bytes]) -> bytes:
    """One stray space in a far corner would cost gigabytes."""
    is_blank = re.compile(rb"<si>" + _BLANK + rb"$").search
    blanks = {None, *(b"%d" % at for at, text in enumerate(strings) if is_blank(text))}
    return _TEXT_CELL.sub(lambda cell: b"" if cell[1] in blanks else cell[0], sheet)


def _enforce(rows: int, columns: int, limits: Limits) -> None:
    try:
        limits.enforce(columns=columns, bytes=rows * columns * _BYTES_PER_CELL)
    except LimitError as error:
        raise LimitError(
            f"A sheet has values as far as row {rows:,} and column {columns:,}. "
            f"Clear any stray cells out there. {error}"
        ) from error


def _measure_ods(content: IO[bytes], limits: Limits) -> dict[str, list[Merge]]:
    """Rows and cells say how often they repeat, so a tiny file can be a huge table."""
    merges: defaultdict[str, list[Merge]] = defaultdict(list)
    sheet, row, width, text = "", 0, 0, 0
    for event, element in iterparse(content, ("start", "end")):
        if event == "start" and element.tag == f"{_TABLE}table":
            sheet, row, width = element.get(f"{_TABLE}name", ""), 0, 0
        elif event == "end" and element.tag == f"{_TABLE}table-row":
            column, times = 0, int(element.get(f"{_TABLE}number-rows-repeated", 1))
            for cell in element:
                repeats, down, across = (
                    max(1, int(cell.get(f"{_TABLE}number-{count}", 1)))
                    for count in ("columns-repeated", "rows-spanned", "columns-spanned")
                )
                if down * across > 1:
                    merges[sheet].append(((row, column), (row + down - 1, column + across - 1)))
                column += repeats
                if len(cell) or any(key.endswith("value-type") for key in cell.attrib):
                    width = max(width, column)
                    text += times * repeats * sum(map(len, cell.itertext()))
                    _enforce(row + times, width, limits)
            limits.enforce(bytes=text)
            row += times
            element.clear()
    return merges
