"""What to do with each column, and why."""

import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.arrays import Floats, Ints
from samo.errors import InputError
from samo.tables.cells.levels import Levels
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.report import ColumnReport, Kind
from samo.tables.serials import is_index, serial_verdict
from samo.tables.wording import counted, listed, quoted

Values: TypeAlias = Floats | pd.Categorical

_NEARLY_ALL = 0.9
_MANY_LEVELS = 50
GAP_WORDS = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    values: Values | None
    """None if the column is left out."""
    findings: dict[str, str]
    """What the user should know, by warning code."""

    def report(self) -> ColumnReport:
        reason = "; ".join(self.findings.values()) or None
        used = self.values is not None
        return ColumnReport(name=self.name, kind=self.kind, used=used, reason=reason)


@dataclass(frozen=True)
class ColumnReader:
    labels: Ints
    dropped_rows: int
    decimal: str | None
    day_first: bool | None

    def read(
        self,
        name: str,
        cells: pa.ChunkedArray,
        *,
        exclude: bool = False,
        keep: bool = False,
        categorical: bool = False,
        index: bool = False,
    ) -> Column:
        """`index` says that the column stands where pandas and R write their row names."""
        try:
            meaning = (
                Levels.of(cells) if categorical else interpret(cells, self.decimal, self.day_first)
            )
        except InputError as error:
            if is_untyped(cells) and not exclude:
                raise InputError(f"In the column {quoted(name)}, {error}") from error
            column = Column(name, "text", None, {"unusable_column": "not single plain values"})
        else:
            if isinstance(meaning, Numbers):
                column = self._numeric(name, meaning, keep, index)
            else:
                column = _categorical(name, meaning, keep or categorical, is_untyped(cells))
        if exclude:
            return Column(name, column.kind, None, {"excluded": "excluded on request"})
        return column

    def _numeric(self, name: str, numbers: Numbers, keep: bool, index: bool) -> Column:
        values, findings = numbers.values, {}
        kind: Kind = "date" if numbers.dates else "numeric"
        if numbers.unreadable:
            findings["unreadable_values"] = f"{listed(numbers.unreadable)} read as missing"
        if (infinite := np.isinf(values)).any():
            values = np.where(infinite, np.nan, values)
            findings["infinite_values"] = (
                f"{counted(infinite.sum(), 'infinite value')} read as missing"
            )
        if not np.fmin.reduce(values) < np.fmax.reduce(values):
            single = Levels.of(pa.chunked_array([values]))
            return _single_valued(name, kind, single, findings)
        if numbers.dates:
            findings["time_column"] = "used as a number of days"
        elif not keep:
            verdict = serial_verdict(values, self.labels, self.dropped_rows)
            if verdict == "certain" or (index and is_index(values)):
                return Column(name, "identifier", None, {"identifier": "numbers the rows"})
            if verdict:
                findings["possible_identifier"] = "a different whole number in every row"
        return Column(name, kind, values, findings)


def _categorical(name: str, levels: Levels, keep: bool, untyped: bool) -> Column:
    rows, filled, distinct = len(levels.codes), levels.counts.sum(), len(levels.texts)
    if not keep and filled > rows / 2 and distinct >= max(_NEARLY_ALL * filled, 3):
        words = np.mean([len(text.split()) for text in levels.texts[:1000].to_pylist()])
        if words >= 3:
            return Column(name, "text", None, {"free_text": "free text"})
        return Column(name, "identifier", None, {"identifier": "its values hardly ever repeat"})
    findings: dict[str, str] = {}
    if untyped:
        levels, findings = tidy_spellings(_without_gap_words(levels))
    if len(levels.texts) < 2:
        return _single_valued(name, "categorical", levels, findings)
    if len(levels.texts) > _MANY_LEVELS:
        findings["many_levels"] = f"{len(levels.texts):,} levels, of which the rare are pooled"
    return Column(name, "categorical", levels.categorical(), findings)


def tidy_spellings(levels: Levels) -> tuple[Levels, dict[str, str]]:
    levels, merges, lookalikes = levels.tidied()
    if merges:
        usual = list(dict.fromkeys(merges.values()))
        return levels, {"merged_spellings": f"{listed(list(merges))} read as {listed(usual)}"}
    return levels, {"similar_spellings": f"{listed(lookalikes)} kept apart"} if lookalikes else {}


def _without_gap_words(levels: Levels) -> Levels:
    """NA is a gap, except among codes like it: there it is Namibia or North America."""
    texts = set(levels.texts.to_pylist())
    gaps = texts & GAP_WORDS
    if "NA" in gaps and any(re.fullmatch("[A-Z]{2}", text) for text in texts - gaps):
        gaps.remove("NA")
    return levels.replaced(dict.fromkeys(gaps, ""))


def _single_valued(name: str, kind: Kind, levels: Levels, findings: dict[str, str]) -> Column:
    """A ticked-or-blank column is informative, unless one row alone makes the difference."""
    filled = levels.counts.sum()
    if 2 <= filled <= len(levels.codes) - 2:
        findings["presence"] = "one value and gaps, used as present or absent"
        return Column(name, "categorical", levels.categorical(), findings)
    return Column(
        name, kind, None, {"constant_column": "constant" if filled > 1 else "empty or nearly so"}
    )
