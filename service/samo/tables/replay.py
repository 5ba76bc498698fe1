"""Reads new rows as a table's own rows were read, whatever else arrives with them.

The reader judges a column as a whole: which spelling is the slip, whether the day comes first.
Judging a batch of new rows afresh could give one cell two meanings.
"""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Floats
from samo.errors import InputError
from samo.tables.cells.dates import parse_dates
from samo.tables.cells.levels import Levels
from samo.tables.cells.numbers import MISSING, parse_numbers, plain_numbers
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.columns import GAP_WORDS
from samo.tables.formats.raw import RawTable
from samo.tables.names import distinct_names
from samo.tables.reading import Table
from samo.tables.wording import listed, quoted

_MAJORITY = 500


@dataclass(frozen=True)
class Replay:
    """The reading of each used column, by its position."""

    columns: dict[int, "_Categories | _Quantities"]

    @classmethod
    def of(cls, raw: RawTable, table: Table, day_first: bool | None) -> Self:
        """`table` was read from `raw` with this `day_first`, and kept every row."""
        positions = {name: at for at, name in enumerate(distinct_names(raw.names))}
        dates = {column.name for column in table.report.columns if column.kind == "date"}
        columns: dict[int, _Categories | _Quantities] = {}
        for name, values in table.dataset.features.items():
            at = positions[name]
            cells = raw.columns[at]
            if isinstance(values.dtype, pd.CategoricalDtype):
                columns[at] = _Categories.of(name, cells, values)
            elif name in dates:
                columns[at] = _Quantities(name, _DateNotation.of(cells, values, day_first))
            else:
                columns[at] = _Quantities(name, _NumberNotation.of(cells, values, raw.decimal))
        return cls(columns)

    def features(self, raw: RawTable) -> pd.DataFrame:
        """Like a dataset's features, but a category that is new keeps its text."""
        return pd.DataFrame({c.name: c.read(raw.columns[at]) for at, c in self.columns.items()})


@dataclass(frozen=True)
class _Categories:
    name: str
    meanings: dict[str, str | float]
    """What each text became: a level, or NaN for a gap."""
    lookalikes: dict[str, str | float]

    @classmethod
    def of(cls, name: str, cells: pa.ChunkedArray, values: pd.Series) -> Self:
        texts, became = _outcomes(cells, values)
        meanings = dict(zip(texts.to_pylist(), became, strict=True))
        lookalikes: dict[str, set[str | float]] = {}
        for text, level in meanings.items():
            lookalikes.setdefault(_plainly(text), set()).add(level)
        sure = {key: levels.pop() for key, levels in lookalikes.items() if len(levels) == 1}
        return cls(name, meanings, sure)

    def read(self, cells: pa.ChunkedArray) -> pd.Series:
        levels = Levels.of(cells)
        meanings = np.array([*map(self._meaning, levels.texts.to_pylist())], object)
        return pd.Series(levels.spread(meanings, np.nan), dtype=object)

    def _meaning(self, text: str) -> str | float:
        if text in self.meanings:
            return self.meanings[text]
        return np.nan if text in GAP_WORDS else self.lookalikes.get(_plainly(text), text)


@dataclass(frozen=True)
class _Quantities:
    name: str
    notation: "_DateNotation | _NumberNotation"

    def read(self, cells: pa.ChunkedArray) -> Floats:
        try:
            meaning = Levels.of(cells) if is_untyped(cells) else interpret(cells, None, None)
            values = self._typed(meaning) if isinstance(meaning, Numbers) else self._parsed(meaning)
        except InputError as error:
            raise InputError(f"In the column {quoted(self.name)}, {error}") from error
        return np.where(np.isinf(values), np.nan, values)

    def _typed(self, numbers: Numbers) -> Floats:
        were_dates = isinstance(self.notation, _DateNotation)
        if numbers.dates != were_dates and not np.isnan(numbers.values).all():
            now, then = ("numbers", "dates") if were_dates else ("dates", "numbers")
            raise InputError(f"there are {now}, but the training rows had {then}. Convert them.")
        return numbers.values

    def _parsed(self, levels: Levels) -> Floats:
        values = self.notation.parse(levels.texts) if len(levels.texts) else np.empty(0)
        if odd := sorted(set(levels.texts.filter(np.isnan(values)).to_pylist()) - MISSING):
            message = f"In the column {quoted(self.name)}, {listed(odd)} was read as missing."
            warnings.warn(message, stacklevel=2)
        return levels.spread(values, np.nan)


@dataclass(frozen=True)
class _DateNotation:
    day_first: bool | None
    """None if neither the user nor the table's dates gave an order."""

    @classmethod
    def of(cls, cells: pa.ChunkedArray, values: pd.Series, day_first: bool | None) -> Self:
        if day_first is not None or not is_untyped(cells):
            return cls(day_first)
        texts, became = _outcomes(cells, values)
        fitting = [
            order
            for order in (True, False)
            if np.array_equal(parse_dates(texts, order), became, equal_nan=True)
        ]
        return cls(fitting[0] if len(fitting) == 1 else None)

    def parse(self, texts: pa.Array) -> Floats:
        return parse_dates(texts, self.day_first)


@dataclass(frozen=True)
class _NumberNotation:
    """New texts are parsed among a majority of the table's, which settles mark, unit and scale."""

    precedents: pa.Array
    decimal: str | None = "."

    @classmethod
    def of(cls, cells: pa.ChunkedArray, values: pd.Series, decimal: str | None) -> Self:
        mark = decimal or "."
        if not is_untyped(cells) or plain_numbers(cells, decimal) is not None:
            # Bare numbers show only whether a percentage among them would be a fraction.
            return cls(pa.array([f"{0 if values.abs().max() <= 1 else 1}{mark}5"]), decimal)
        texts, became = _outcomes(cells, values)
        texts = texts.filter(~np.isnan(became))
        if not pc.any(pc.match_substring_regex(texts, "[.,]")).as_py():
            # Whole numbers show no mark, and would leave it to each batch.
            texts = pc.replace_substring_regex(texts, r"^(\D*\d+)(\D*)$", rf"\1{mark}0\2")
        return cls(texts, decimal)

    def parse(self, texts: pa.Array) -> Floats:
        majority = pa.concat_arrays([self.precedents] * (1 + _MAJORITY // len(self.precedents)))
        settled = parse_numbers(majority, self.decimal)

        def among_majority(batch: pa.Array) -> Floats:
            if 2 * len(batch) <= len(majority):
                values = parse_numbers(pa.concat_arrays([majority, batch]), self.decimal)
                if np.array_equal(values[: len(settled)], settled, equal_nan=True):
                    return values[len(settled) :]
            if half := len(batch) // 2:
                return np.concatenate([among_majority(batch[:half]), among_majority(batch[half:])])
            return np.array([np.nan])

        return among_majority(texts)


def _outcomes(cells: pa.ChunkedArray, values: pd.Series) -> tuple[pa.Array, np.ndarray]:
    """The distinct texts of a column, and the value that the reader made of each."""
    levels = Levels.of(cells)
    codes, first_rows = np.unique(levels.codes, return_index=True)
    return levels.texts, values.to_numpy()[first_rows[codes >= 0]]


def _plainly(text: str) -> str:
    words = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return re.sub(r"(?<=\d)\.0+$|\.$", "", words)
