"""Where the table starts in a CSV file or a sheet, judged from its first rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from samo.notices import Notice
from samo.tables.cells.levels import PADDING
from samo.tables.formats.head import Head
from samo.tables.formats.raw import Body, RawTable, Request
from samo.tables.names import distinct_names, loosely

HEAD_ROWS = 100

_NUMBERED = re.compile(r"column \d+")


@dataclass(frozen=True)
class Layout:
    names: list[str]
    start: int
    """The position of the first row of data."""
    skipped: dict[str, Sequence[int]]

    def tables(self, bodies: Iterable[Body], decimal: str | None) -> Iterator[RawTable]:
        message = "The first row was read as data, so the columns go by their numbers from 1."
        notices = [] if any(self.names) else [Notice(code="no_header", message=message)]
        above = self.skipped
        for body in bodies:
            skipped = above | {"comment or footnote": body.notes}
            yield RawTable(self.names, *body[:2], None, decimal, skipped, notices, laid_out=True)
            above, notices = {}, []


@dataclass(frozen=True)
class _Header:
    top: int
    bottom: int
    names: list[str]


def find_layout(rows: list[list[str]], request: Request) -> Layout:
    rows = [[cell.strip().strip(PADDING) for cell in row] for row in rows]
    head = Head(rows, set() if request.new_rows else None)
    header = _known_header(head, request) or _likely_header(head, request)
    if header is None:
        names, top = [""] * head.width, head.first_row
        if request.new_rows:
            # Without names above it, a first row that is mostly gaps looks like a title.
            top = next(at for at, row in enumerate(rows) if len(row) >= head.width)
        start = below = top
    else:
        names, top = header.names, header.top
        if request.numeric:
            numeric = {
                at for at, name in enumerate(distinct_names(names)) if name in request.numeric
            }
            head = Head(rows, numeric)
        start = below = header.bottom + 1
        for at in range(below, len(rows) - 1):
            if head.filled[at] and not head.describes(at, header.bottom):
                break
            # A new row of gaps is a row all the same.
            start = at + 1 if head.filled[at] or not request.new_rows else start
    skipped: dict[str, Sequence[int]] = {
        "above the table": [at + 1 for at in range(top) if head.filled[at]],
        "units or notes on the columns": [at + 1 for at in range(below, start) if head.filled[at]],
    }
    return Layout(names, start, skipped)


def _known_header(head: Head, request: Request) -> _Header | None:
    """The first row, or pair of rows, with the most of the training table's names."""
    if not request.known or request.options.header is False:
        return None
    known = set(map(loosely, request.known))
    best, most = None, 0
    for at in filter(head.filled.__getitem__, range(len(head.rows))):
        joined = head.joined_names(at, request.options.target) if head.rows[at + 1 :] else None
        for bottom, names in (at, head.names(at)), (at + 1, joined or []):
            found = len(known.intersection(map(loosely, names)))
            enough = 2 * found >= min(len(known), len(names) - names.count(""))
            if enough and (
                found > most or (found == most and best and best.bottom == bottom > best.top)
            ):
                best, most = _Header(at, bottom, names), found
        if most >= len(known):
            break
    return best


def _likely_header(head: Head, request: Request) -> _Header | None:
    options = request.options
    nameless = bool(request.known) and all(map(_NUMBERED.fullmatch, request.known))
    figures = bool(request.numeric) and head.has_measurement(head.first_row)
    if options.header is False or ((nameless or figures) and options.header is None):
        return None
    if (at := head.split_header(options.target)) is not None:
        return _Header(at, at + 1, head.joined_names(at, options.target) or [])
    at = head.header(options)
    return None if at is None else _Header(at, at, head.names(at))
