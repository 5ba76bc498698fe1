"""xlsx, xls and ods. Cells become text, because a sheet mixes types as freely as a CSV file."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, groupby, islice
from typing import Any

from python_calamine import CalamineWorkbook, PasswordError, SheetVisibleEnum

from samo.errors import InputError
from samo.notices import Notice
from samo.tables.formats.layout import HEAD_ROWS, find_layout
from samo.tables.formats.raw import RawTable, Request, gather, spelt
from samo.tables.formats.source import Source
from samo.tables.formats.workbook_parts import Merge, measured
from samo.tables.names import distinct_names, matches
from samo.tables.wording import listed, quoted

_LONGEST_GAP = 100


def is_workbook(source: Source) -> bool:
    return source.is_zip or source.start.startswith(b"\xd0\xcf\x11\xe0")


def read_workbook(source: Source, request: Request) -> Iterator[RawTable]:
    wanted = request.options.sheet if request.options.sheet != source.name else None
    with source.seekable() as saved:
        request.limits.enforce(bytes=saved.seek(0, 2))
        stream, merges = measured(saved, request.limits) if source.is_zip else (saved, None)
        stream.seek(0)
        try:
            workbook = CalamineWorkbook.from_filelike(stream)
        except PasswordError as error:
            raise InputError("The workbook has a password. Save it without one.") from error
    with workbook:
        sheet, offered = _choose_sheet(workbook, merges, wanted, request)
    rows = sheet.rows()
    head = list(islice(rows, HEAD_ROWS))
    layout = find_layout([cells for _, cells in head], request)
    notices = []
    if wanted is None and (others := [name for name in offered if name != sheet.name]):
        message = f"Read the sheet {quoted(sheet.name)}. Set `sheet` to read {listed(others)}."
        notices.append(Notice(code="other_sheets", message=message))
    bodies = gather(chain(head[layout.start :], rows), len(layout.names))
    for table in layout.tables(bodies, request.options.decimal or "."):
        yield replace(table, sheet=sheet.name, sheets=offered, notices=table.notices + notices)
        notices = []


class _Sheet:
    def __init__(
        self, workbook: CalamineWorkbook, name: str, merges: dict[str, list[Merge]] | None
    ) -> None:
        """`merges` are those that calamine does not read."""
        self.name = name
        self.cells = workbook.get_sheet_by_name(name, load_merged_cells=merges is None)
        self._merges = self.cells.merged_cell_ranges if merges is None else merges.get(name, [])

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """With their numbers. A long stretch of empty rows is no part of the table."""
        margin = [""] * (self.cells.start or (0, 0))[1]
        gap: list[tuple[int, list[str]]] = []
        for filled, rows in groupby(self._unmerged(), lambda row: row[1].count("") < len(row[1])):
            if filled:
                for number, row in chain(gap if len(gap) < _LONGEST_GAP else (), rows):
                    yield number, margin + list(map(spelt, row))
            else:
                gap = list(islice(rows, _LONGEST_GAP))

    def merit(self, request: Request) -> tuple[int, int]:
        """How many of the wanted columns it has, and then how many values."""
        wanted = request.known or filter(None, [request.options.target])
        found = 0
        with suppress(InputError):
            head = [cells for _, cells in islice(self.rows(), HEAD_ROWS)]
            # Without the target, so that its row in a list of the columns is taken for no header.
            options = request.options.model_copy(update={"target": None})
            names = distinct_names(find_layout(head, replace(request, options=options)).names)
            found = sum(name in names or bool(matches(name, names)) for name in wanted)
        return found, sum(len(row) - row.count("") for row in self.cells.iter_rows())

    def _unmerged(self) -> Iterator[tuple[int, list[Any]]]:
        """A merged value stands in each of its cells, unless it is a title across its row."""
        margin = (self.cells.start or (0, 0))[1]
        waiting = sorted(self._merges, reverse=True)
        running: list[tuple[int, range, Any]] = []
        for at, row in enumerate(self.cells.iter_rows()):
            running = [merge for merge in running if merge[0] >= at]
            while waiting and waiting[-1][0][0] <= at:
                (_, left), (bottom, right) = waiting.pop()
                span = range(len(row))[max(left - margin, 0) : max(right - margin + 1, 0)]
                alone = len(span) > 1 and not running and row.count("") >= len(row) - 1
                if span and left >= margin and not alone:
                    running.append((bottom, span, row[span.start]))
            for _, span, value in reversed(running):
                row[span.start : span.stop] = [value if row[c] == "" else row[c] for c in span]
            yield at + 1, row


def _choose_sheet(
    workbook: CalamineWorkbook,
    merges: dict[str, list[Merge]] | None,
    wanted: str | None,
    request: Request,
) -> tuple[_Sheet, list[str]]:
    """The fullest visible sheet that has the target, or else the fullest; and all with cells."""
    visible = [of.name for of in workbook.sheets_metadata if of.visible == SheetVisibleEnum.Visible]
    if wanted is not None:
        if wanted not in workbook.sheet_names:
            raise InputError(f"There is no sheet {quoted(wanted)}, only {listed(visible)}.")
        return _Sheet(workbook, wanted, merges), list(dict.fromkeys([*visible, wanted]))
    best, most, filled = None, (0, 0), []
    for name in visible:
        sheet = _Sheet(workbook, name, merges)
        if sheet.cells.height:
            filled.append(name)
            if (merit := sheet.merit(request) if len(visible) > 1 else (1, 1)) > most:
                best, most = sheet, merit
    if best is None:
        hidden = [name for name in workbook.sheet_names if name not in visible]
        hint = f" To read the hidden {listed(hidden)}, set `sheet`." if hidden else ""
        raise InputError(f"The workbook is empty.{hint}")
    return best, filled
