"""CSV and its relatives: any usual separator, or columns aligned with spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from statistics import mode
from typing import Literal

from samo.errors import InputError
from samo.tables.cells.numbers import MISSING, decimal_mark
from samo.tables.formats.layout import HEAD_ROWS, find_layout
from samo.tables.formats.raw import Body, RawTable, Request, gather, is_comment
from samo.tables.formats.regular import RegularReader
from samo.tables.formats.text import LONGEST_LINE, TextFile
from samo.tables.names import possible_labels

# On a tie the first wins: commas turn up inside numbers, and spaces inside anything.
_SEPARATORS = ("\t", ";", "|", ",")
_ALIGNED = {" ": re.compile(r"\t"), "  ": re.compile(r"\s{2,}|\t")}
_DOCUMENT = re.compile(r"\s*<(\?xml|!doctype|html)|%PDF|insert into |create table ", re.IGNORECASE)

# The default is too small for a document in a cell.
csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))


def read_delimited(file: TextFile, request: Request) -> Iterator[RawTable]:
    if _DOCUMENT.match(file.head):
        raise InputError("The file is an XML, HTML, PDF or SQL document. Save the table as CSV.")
    options = request.options
    lines = [line[0] for line in islice(re.finditer(r".*\n|.+", file.head), 10 * HEAD_ROWS)]
    content = [at for at, line in enumerate(lines) if line.strip() and not is_comment(line)]
    content = content[:HEAD_ROWS] or [0]
    if declared := re.match(r"sep=(\S)\n", file.head):
        separator = declared[1]
    elif lines[content[0]].strip().strip('"') in request.known:
        separator = "\t"  # New rows may have one column, whatever commas and spaces are in it.
    else:
        separator = _separator([lines[at] for at in content])
    quotes = separator != "\t" or not _has_stray_quotes(file, [lines[at] for at in content])
    lines = lines[: content[-1] + 1]
    head = list(_split(lines, separator, quotes=quotes))
    request.limits.enforce(columns=max(len(row) for _, row in head))
    layout = find_layout([row for _, row in head], request)
    width, skip = len(layout.names), head[layout.start - 1][0] if layout.start else 0
    data = [row for _, row in head[layout.start :] if len(row) == width]
    shown = decimal_mark(list(islice(chain.from_iterable(data), 2000)))
    decimal = options.decimal or shown or ("." if separator == "," else None)

    def carefully(lines: Iterable[str], done: int) -> Iterator[Body]:
        rows = _split(lines, separator, done, strict=True, quotes=quotes)
        if request.new_rows and width > 1:
            rows = (row for row in rows if len(row[1]) > 1 or "".join(row[1]).strip())
        return gather(rows, width)

    if quotes and separator.isascii() and separator not in _ALIGNED:
        plain = _numeric_columns(data, decimal) if decimal else set()
        numeric = plain - possible_labels(layout.names, options)
        reader = RegularReader(file, request, skip, width, {"delimiter": separator})
        yield from layout.tables(reader.bodies(numeric, decimal or ".", carefully), decimal)
    else:
        with file.lines() as text:
            yield from layout.tables(carefully(islice(text, skip, None), skip), decimal)


def _split(
    lines: Iterable[str],
    separator: str,
    skipped: int = 0,
    *,
    strict: bool = False,
    quotes: bool = True,
) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of its last line."""
    if gap := _ALIGNED.get(separator):
        separator = " " if separator == " " else "\t"
        lines = (gap.sub(separator, line.strip()) for line in lines)
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    reader = csv.reader(
        lines, delimiter=separator, skipinitialspace=True, strict=strict, quoting=quoting
    )
    number = skipped
    try:
        for row in reader:
            number = skipped + reader.line_num
            yield number, row
    except csv.Error as error:
        raise InputError(
            f"Line {number + 1} cannot be split into values ({error}). "
            "Look for a quote that is not closed, and double any quote inside a quoted value."
        ) from error


def _has_stray_quotes(file: TextFile, head: list[str]) -> bool:
    """Databases write tabs without quoting, and two lone quotes would swallow the rows between.

    A value that really runs over lines leaves its first or last line short of tabs.
    """
    with file.lines() as text:
        unpaired = (line for line in text if '"' in line and line.count('"') % 2)
        seen = {(line.count("\t"), '\t"' in f"\t{line}") for line in unpaired}
    whole = {tabs for tabs, _ in seen} == {mode(line.count("\t") for line in head)}
    return whole and '"' not in head[0] and any(opens for _, opens in seen)


def _separator(lines: list[str]) -> str:
    """The one that splits the most lines into the same number of values."""
    text = "".join(lines)
    fits = {mark: _fit(lines, mark) for mark in _SEPARATORS if mark in text} or {",": (0, 0)}
    best = max(fits, key=lambda mark: fits[mark][0])
    agreeing, width = fits[best]
    for mark in _ALIGNED:
        fit = _fit(lines, mark) if " " in text or "\t" in text else (0, 0)
        if fit[0] > agreeing and (fit[1] >= width or fit[0] > 2 * agreeing):
            best, agreeing = mark, fit[0]
    return best


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many lines have the commonest number of values, and that number."""
    widths: Counter[int] = Counter()
    with suppress(InputError):
        last = 0
        for number, row in _split(lines, separator):
            if len(row) > 1:
                widths[len(row)] += number - last
            last = number
    return max(((count, width) for width, count in widths.items()), default=(0, 0))


def _numeric_columns(rows: list[list[str]], decimal: str) -> set[int]:
    """The columns that begin with bare numbers, and can be converted as they are parsed.

    Long strings of digits wait, because a leading zero further down would make them codes.
    """
    long = re.compile(r"(?:\+?[0-9]{5,} *\n)+")
    bare = re.compile(rf"(?:[-+]?(?:[0-9]+|[0-9]*[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)? *\n)+")
    return {
        position
        for position, cells in enumerate(zip(*rows, strict=True))
        if bare.fullmatch(text := "\n".join(set(cells) - MISSING) + "\n")
        and not long.fullmatch(text)
    }
