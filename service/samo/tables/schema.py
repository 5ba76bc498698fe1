"""How a table was read, as plain data, so that any other rows are read in the same way.

The reader judges a column as a whole: which spelling is the slip, whether the day comes first.
A schema only applies those judgements, so a cell means the same alone and in any batch.
Saved pipelines carry this module and all that it imports.
"""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.arrays import Floats
from samo.errors import InputError
from samo.tables.cells.arrow import cells_of
from samo.tables.cells.categories import Categories
from samo.tables.cells.dates import DateFormat
from samo.tables.cells.levels import GAP_WORDS, Levels
from samo.tables.cells.numbers import NumberFormat
from samo.tables.cells.values import Format, read_as
from samo.tables.inputs import UNSEEN, Inputs
from samo.tables.names import distinct_names, loosely
from samo.tables.wording import listed, quoted

Label = bool | int | float | str

_FEW_ROWS = 32
_BLANKED_BY_PANDAS = GAP_WORDS - {"\\N"} | {"None"}


class Doubt(NamedTuple):
    """Cells of one column that could not be read for certain."""

    code: str
    column: str
    message: str


@dataclass(frozen=True)
class Parser:
    """One column's. With both a format and categories, its number is only present or absent."""

    name: str
    format: Format | None = None
    unreadable: tuple[str, ...] = ()
    categories: Categories | None = None

    def read(
        self, cells: pa.ChunkedArray, decimal: str | None, strict: bool, doubts: list[Doubt]
    ) -> Floats:
        if self.format:
            numbers = read_as(self.format, cells, decimal, self.unreadable)
            if strict and (new := sorted(set(numbers.unreadable) - set(self.unreadable))):
                raise InputError(f"{listed(new)} cannot be read like its {self.format.kind}.")
            if numbers.unreadable:
                fault = f"{listed(numbers.unreadable)} was read as missing"
                doubts.append(self.doubt("unreadable_values", fault))
            if numbers.rezoned and isinstance(self.format, DateFormat):
                fault = "time zones were ignored, since the training rows had none"
                if self.format.zone:
                    fault = f"times without a zone were taken to be in {self.format.zone}"
                doubts.append(self.doubt("time_zone", fault))
            if not self.categories:
                return numbers.values
            cells = pa.chunked_array([np.where(np.isinf(numbers.values), np.nan, numbers.values)])
        assert self.categories
        levels = Levels.of(cells)
        texts = levels.texts.to_pylist()
        positions = [self.categories.position(text) for text in texts]
        if unseen := [text for text, at in zip(texts, positions, strict=True) if at == UNSEEN]:
            fault = f"unknown categories count as rare ones: {listed(unseen)}"
            doubts.append(self.doubt("unseen_categories", fault))
        typed = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
        if typed and (twins := [*filter(self.categories.is_ambiguous, texts)]):
            fault = f"several categories equal {listed(twins)}. Read the column as text"
            doubts.append(self.doubt("ambiguous_categories", fault))
        return levels.spread(positions, np.nan)

    def doubt(self, code: str, fault: str) -> Doubt:
        return Doubt(code, self.name, f"In the column {quoted(self.name)}, {fault}.")


@dataclass(frozen=True)
class Schema:
    names: tuple[str, ...]
    """The whole header as it was written, with the target at the position `target`."""
    target: int
    classes: tuple[str, ...]
    labels: tuple[Label, ...]
    """The classes, with the types that the user gave them."""
    columns: tuple[Parser, ...]
    texts: tuple[Parser, ...] = ()
    """The columns of free text."""
    from_file: bool = False
    amount: Format | None = None
    """How the target is written, if it is a number to predict. Then there are no classes."""

    def transform(self, rows: Any, strict: bool = False) -> Inputs:
        """`read`, with Python's warnings."""
        inputs, doubts = self.read(rows, strict)
        for doubt in doubts:
            warnings.warn(doubt.message, stacklevel=3)
        return inputs

    def read(self, rows: Any, strict: bool = False) -> tuple[Inputs, list[Doubt]]:
        """From a RawTable, a pandas, polars or Arrow table, a list of dicts, or an array.

        If `strict`, a new text that is no number or date is refused rather than made a gap.
        """
        names, table, count = _opened(rows)
        places, doubts = self._find(names), list[Doubt]()
        cells = np.empty((count, len(self.columns)), order="F")
        plain = self._copy_plain(table, places, cells) if isinstance(table, pd.DataFrame) else ()
        for at in sorted(set(range(len(self.columns))).difference(plain)) if count else ():
            parser, place = self.columns[at], places[at]
            try:
                if isinstance(table, pd.DataFrame):
                    cells[:, at] = _read_series(parser, table.iloc[:, place], strict, doubts)
                else:
                    decimal = getattr(rows, "decimal", None)
                    cells[:, at] = parser.read(table[place], decimal, strict, doubts)
            except InputError as error:
                raise InputError(f"In the column {quoted(parser.name)}, {error}") from error
        doubts += self._mend(cells)
        # New words are what free text is for, even where it is a category too.
        wordy = {("unseen_categories", parser.name) for parser in self.texts}
        doubts = [doubt for doubt in doubts if doubt[:2] not in wordy]
        texts = np.empty((count, len(self.texts)), object)
        for at, place in enumerate(places[len(self.columns) :] if count else ()):
            column = (
                cells_of(table.iloc[:, place]) if isinstance(table, pd.DataFrame) else table[place]
            )
            texts[:, at] = written(Levels.of(column))
        return Inputs(cells, *self._kinds, texts), doubts

    def _copy_plain(self, frame: pd.DataFrame, places: list[int], cells: Floats) -> list[int]:
        """Fills the columns that need no trip through Arrow, and says which those are."""
        kinds = [isinstance(kind, np.dtype) and kind.kind in "biuf" for kind in frame.dtypes]
        plain = [at for at in self._numeric if kinds[places[at]]]
        sources = [places[at] for at in plain]
        if len(frame) > _FEW_ROWS:
            cells[:, plain] = frame.take(sources, axis=1).to_numpy(float)
            return plain
        objects = frame.to_numpy(object)
        cells[:, plain] = objects[:, sources]
        for at, parser in enumerate(self.columns):
            if parser.categories and not parser.format:
                known, texts = parser.categories.known, objects[:, places[at]]
                if all(isinstance(text, str) and text in known for text in texts):
                    cells[:, at] = [known[text] for text in texts]
                    plain.append(at)
        return plain

    def _mend(self, cells: Floats) -> Iterator[Doubt]:
        infinite = np.isinf(cells)
        cells[infinite] = np.nan
        for at in np.flatnonzero(infinite.any(axis=0)).tolist():
            yield self.columns[at].doubt("infinite_values", "infinite values were read as missing")
        for at, categories, blanked in self._blankable:
            if (gaps := np.isnan(cells[:, at])).any():
                fault = f"a gap may be {listed(blanked)}, which pandas.read_csv blanks"
                if len(blanked) == 1 and not categories.gaps:
                    cells[gaps, at] = categories.known[blanked[0]]
                    fault = f"gaps were read as {listed(blanked)}, which pandas.read_csv blanks"
                yield self.columns[at].doubt("doubtful_gaps", f"{fault} (see keep_default_na)")

    def _find(self, given: Sequence[str]) -> list[int]:
        """Where each column is: by name or, where one side has no names, by position."""
        wanted = (*self.columns, *self.texts)
        ours, theirs = self._positions, distinct_names(given)
        exact = {name: at for at, name in enumerate(theirs)}
        numbered = theirs == [*map(str, range(len(given)))] and ours.keys().isdisjoint(theirs)
        if any(given) and not numbered:
            if twins := [n for n in exact.keys() - given if given[exact[n]] and n not in ours]:
                used = {parser.name for parser in wanted}
                for name in used.intersection(given[exact[twin]] for twin in twins):
                    raise InputError(f"Several columns are named {quoted(name)}. Keep one.")
            if missing := [parser.name for parser in wanted if parser.name not in exact]:
                spare = {loosely(name): at for name, at in exact.items() if name not in ours}
                for name in missing:
                    # pandas counts unnamed columns from 0.
                    aliases = [f"Unnamed: {ours[name]}", f"{ours[name]}"]
                    aliases = [name] if self.names[ours[name]] else [name, *aliases]
                    for key in filter(spare.__contains__, map(loosely, aliases)):
                        exact[name] = spare.pop(key)
            if not (missing := [name for name in missing if name not in exact]):
                return [exact[parser.name] for parser in wanted]
            named = any(name for at, name in enumerate(self.names) if at != self.target)
            if named or len(missing) < len(wanted):
                raise InputError(f"The rows lack columns that the model needs: {listed(missing)}.")
        if (lacking := len(self.names) - len(given)) not in (0, 1):
            raise InputError(
                f"The rows have {len(given):,} columns, but the training rows had "
                f"{len(self.names) - 1:,} and the target. Without names, they must be the same."
            )
        positions = (ours[parser.name] for parser in wanted)
        return [at - lacking * (at > self.target) for at in positions]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(distinct_names(self.names))}

    @cached_property
    def _kinds(self) -> tuple[np.ndarray, np.ndarray]:
        categorical = np.array([bool(parser.categories) for parser in self.columns])
        dates = np.array([isinstance(parser.format, DateFormat) for parser in self.columns])
        return categorical, dates & ~categorical

    @cached_property
    def _numeric(self) -> list[int]:
        numbers = [isinstance(parser.format, NumberFormat) for parser in self.columns]
        return [*map(int, np.flatnonzero(numbers & ~self._kinds[0]))]

    @cached_property
    def _blankable(self) -> list[tuple[int, Categories, list[str]]]:
        """The columns of a file with a level such as None, or NA for North America."""
        return [
            (at, parser.categories, blanked)
            for at, parser in enumerate(self.columns)
            if self.from_file and parser.categories
            if (blanked := sorted(_BLANKED_BY_PANDAS.intersection(parser.categories.levels)))
        ]


def written(levels: Levels) -> np.ndarray:
    """Each row's free text. A gap is empty, however it is spelt."""
    texts = ["" if text in _BLANKED_BY_PANDAS else text for text in levels.texts.to_pylist()]
    return np.asarray(np.array([*texts, ""], object)[levels.codes])


def _opened(rows: Any) -> tuple[list[str], pd.DataFrame | list[pa.ChunkedArray], int]:
    """The names, the columns, and the number of rows."""
    if hasattr(rows, "row_numbers"):
        return rows.names, rows.columns, len(rows.row_numbers)
    if not isinstance(rows, pd.DataFrame):
        if hasattr(rows, "__arrow_c_stream__"):
            table = pa.table(rows)
            return table.column_names, table.columns, len(table)
        rows = pd.DataFrame(rows, copy=False)
        if isinstance(rows.columns, pd.RangeIndex):
            return [""] * rows.shape[1], rows, len(rows)
    return [*map(str, rows.columns.tolist())], rows, len(rows)


def _read_series(parser: Parser, cells: pd.Series, strict: bool, doubts: list[Doubt]) -> Any:
    if cells.dtype == object and isinstance(form := parser.format, NumberFormat):
        # Numbers among texts will become texts, so they need the column's decimal mark.
        cells = cells.map(lambda c: str(c).replace(".", form.mark) if isinstance(c, float) else c)
    return parser.read(cells_of(cells), ".", strict, doubts)
