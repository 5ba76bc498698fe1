"""xlsx workbooks. Cells become text, because a sheet mixes types as freely as a CSV file."""

import re
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.formats.layout import HEAD_ROWS, find_layout
from samo.tables.formats.raw import RawTable, gather
from samo.tables.options import Limits, ReadOptions
from samo.tables.wording import listed, quoted

_BLOCK = 2**20
_OVERLAP = 1000
_BYTES_PER_CELL = 32
_SHARED_STRINGS = "xl/sharedStrings.xml"
_STRING_USE = re.compile(rb' t="s"[^<>]*><v>([0-9]+)')
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})([0-9]{1,18})["'][^<>/]*>""")


def read_excel(path: Path, options: ReadOptions, limits: Limits) -> RawTable:
    _measure(path, limits)
    with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
        sheet, others = _choose_sheet(workbook, options)
        rows = sheet.to_python(skip_empty_area=False)
    layout = find_layout([list(map(_text, row)) for row in rows[:HEAD_ROWS]], options)
    body = enumerate((list(map(_text, row)) for row in rows[layout.start :]), layout.start + 1)
    table = layout.table(gather(body, len(layout.names), limits), options.decimal or ".")
    if others:
        message = f"Read the sheet {quoted(sheet.name)}. Set `sheet` to read {listed(others)}."
        table.notices.append(Notice(code="other_sheets", message=message))
    return table


def _measure(path: Path, limits: Limits) -> None:
    with ZipFile(path) as archive:
        names = archive.namelist()
        if "xl/workbook.xml" not in names:
            raise InputError("The file is a zip archive but not an xlsx workbook. Unpack it first.")
        limits.enforce(bytes=sum(member.file_size for member in archive.infolist()))
        shared = archive.read(_SHARED_STRINGS) if _SHARED_STRINGS in names else b""
        lengths = {b"%d" % at: len(text) for at, text in enumerate(shared.split(b"</si>"))}
        for name in names:
            with archive.open(name) as part:
                _measure_part(part, lengths, limits)


def _measure_part(part: IO[bytes], string_lengths: dict[bytes, int], limits: Limits) -> None:
    """Calamine allocates a sheet's whole rectangle, and a shared string again for each use."""
    rows, columns, text, block = 0, 0, 0, b""
    while more := part.read(_BLOCK):
        block = block[-_OVERLAP:] + more
        if cells := _FILLED_CELL.findall(block):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows = max(rows, *map(int, numbers))
            columns = max(columns, *map(_column_number, letters))
        text += sum(string_lengths.get(used, 0) for used in _STRING_USE.findall(block))
        limits.enforce(columns=columns, bytes=max(text, rows * columns * _BYTES_PER_CELL))


def _column_number(letters: bytes) -> int:
    return sum((letter % 32) * 26**place for place, letter in enumerate(reversed(letters)))


def _choose_sheet(
    workbook: CalamineWorkbook, options: ReadOptions
) -> tuple[CalamineSheet, list[str]]:
    """The largest sheet that names the target, or else the largest; and the others with cells."""
    if options.sheet is not None:
        if options.sheet not in workbook.sheet_names:
            sheets = listed(workbook.sheet_names)
            raise InputError(f"There is no sheet {quoted(options.sheet)}, only {sheets}.")
        return workbook.get_sheet_by_name(options.sheet, load_merged_cells=False), []
    best, merit, filled = None, (False, 0), []
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        if size := sheet.height * sheet.width:
            filled.append(name)
            # A list of the columns names the target too, but in a row of its own.
            top = next((row for row in sheet.to_python(nrows=20) if all(row)), [])
            if (own := (options.target in top, size)) > merit:
                best, merit = sheet, own
    if best is None:
        raise InputError("The workbook is empty.")
    return best, [name for name in filled if name != best.name]


def _text(cell: object) -> str:
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
