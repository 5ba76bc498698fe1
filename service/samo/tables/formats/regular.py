"""Separated values at compiled speed, for as long as no line needs more care."""

import io
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from samo.tables.cells.numbers import MISSING
from samo.tables.formats.raw import Body, Request, empty_rows
from samo.tables.formats.text import TextFile

# Cells that Arrow may have split wrongly: a quote that runs over lines, or one that it missed.
SUSPECT = r'[\r\n]|^\s+["\']|^"'

_BLOCK = 2**20
_BLOCK_PER_COLUMN = 2000
_THREADS = 4


@dataclass(frozen=True)
class RegularReader:
    file: TextFile
    request: Request
    skip: int
    width: int
    dialect: dict[str, str]
    suspect: str = SUSPECT

    def bodies(
        self,
        numeric: Collection[int],
        decimal: str,
        carefully: Callable[[Iterable[str], int], Iterator[Body]],
    ) -> Iterator[Body]:
        """`carefully` takes the remaining lines, and the number of those before them."""
        if numeric and not self.request.new_rows and (whole := self._typed(numeric, decimal)):
            yield from whole
            return
        done = self.skip
        with self.file.lines() as text:
            for block in self._blocks(text):
                if (body := self._parsed(block, done, (), decimal)) is None:
                    yield from carefully(chain(io.StringIO(block), text), done)
                    return
                done += len(body.row_numbers)
                yield body
        if done == self.skip:
            yield from carefully((), done)

    def _typed(self, numeric: Collection[int], decimal: str) -> list[Body]:
        """All or nothing, because one word far down changes what a column is."""
        bodies, done = [], self.skip
        parse = partial(self._parsed, done=0, numeric=numeric, decimal=decimal)
        with self.file.lines() as text, ThreadPoolExecutor(_THREADS) as threads:
            for body in _a_little_ahead(threads.submit(parse, each) for each in self._blocks(text)):
                if body is None:
                    return []
                bodies.append(body._replace(row_numbers=body.row_numbers + done))
                done += len(body.row_numbers)
                self.request.limits.enforce(rows=done - self.skip, columns=self.width)
        return bodies

    def _blocks(self, text: io.TextIOWrapper) -> Iterator[str]:
        next(islice(text, self.skip, self.skip), None)
        while block := text.read(max(_BLOCK, _BLOCK_PER_COLUMN * self.width)):
            yield block + text.readline()

    def _parsed(self, block: str, done: int, numeric: Collection[int], decimal: str) -> Body | None:
        types = {
            str(at): pa.float64() if at in numeric else pa.string() for at in range(self.width)
        }
        data = block.encode()
        with suppress(pa.ArrowInvalid):
            table = csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(column_names=list(types), block_size=len(data), use_threads=False),
                csv.ParseOptions(ignore_empty_lines=False, **self.dialect),
                csv.ConvertOptions(column_types=types, null_values=MISSING, decimal_point=decimal),
            )
            columns = table.columns
            chunks = [chunk for at in columns if at.type == pa.string() for chunk in at.chunks]
            if self.suspect == SUSPECT and b'"' not in data and b"'" not in data:
                chunks = []
            suspects = pc.match_substring_regex(pa.chunked_array(chunks, pa.string()), self.suspect)
            # Arrow does not tell a blank line from a row of gaps, which is owed a prediction.
            blank = self.request.new_rows and len(empty_rows(columns))
            if not blank and not pc.any(suspects).as_py():
                return Body(columns, np.arange(len(table)) + done + 1)
        return None


def _a_little_ahead(tasks: Iterator[Future[Body | None]]) -> Iterator[Body | None]:
    """Their results in order, with only a few blocks in memory at once."""
    started = deque(islice(tasks, _THREADS))
    while started:
        started.extend(islice(tasks, 1))
        yield started.popleft().result()
