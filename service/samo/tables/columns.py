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
from samo.tables.wording import counted, listed, quoted

Values: TypeAlias = Floats | pd.Categorical

_FEWEST_IDENTIFIERS = 10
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
        self, name: str, cells: pa.ChunkedArray, *, exclude: bool, keep: bool, categorical: bool
    ) -> Column:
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
                column = self._numeric(name, meaning, keep)
            else:
                column = _categorical(name, meaning, keep or categorical, is_untyped(cells))
        if exclude:
            return Column(name, column.kind, None, {"excluded": "excluded on request"})
        return column

    def _numeric(self, name: str, numbers: Numbers, keep: bool) -> Column:
        values, findings = numbers.values, {}
        kind: Kind = "date" if numbers.dates else "numeric"
        if numbers.unreadable:
            findings["unreadable_values"] = f"{listed(numbers.unreadable)} read as missing"
        if (infinite := np.isinf(values)).any():
            values = np.where(infinite, np.nan, values)
            findings["infinite_values"] = (
                f"{counted(infinite.sum(), 'infinite value')} read as missing"
            )
        low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
        if not low < high:
            single = Levels.of(pa.chunked_array([values]))
            return _single_valued(name, kind, single, findings)
        if numbers.dates:
            findings["time_column"] = "used as a number of days"
        elif not keep and _dense_serials(values, high - low + 1):
            consecutive = high - low < len(values) + self.dropped_rows
            if consecutive and not _is_ranking(values, self.labels):
                return Column(name, "identifier", None, {"identifier": "numbers the rows"})
            findings["possible_identifier"] = "a different whole number in every row"
        return Column(name, kind, values, findings)


def _dense_serials(values: Floats, span: float) -> bool:
    """Whole numbers that never repeat, in a range so tight that measurements would."""
    rows = len(values)
    if not _FEWEST_IDENTIFIERS <= rows <= span <= 2 * rows:
        return False
    return bool((values == np.round(values)).all()) and len(pd.unique(values)) == rows


def _is_ranking(values: Floats, labels: Ints) -> bool:
    """Tells a ranked measurement from the row numbers of a shuffled table.

    Row numbers say nothing about the class or, if the table was once sorted by class, everything.
    A measurement lies in between.
    """
    steps = np.diff(values)
    sizes = np.bincount(labels)
    class_changes = np.count_nonzero(np.diff(labels[np.argsort(values)]))
    if (steps > 0).all() or (steps < 0).all() or class_changes < 2 * len(sizes):
        return False
    # Kruskal and Wallis's statistic, against a level that chance passes once in thousands.
    scores = (values - values.mean()) / values.std()
    statistic = (np.bincount(labels, scores) ** 2 / sizes).sum()
    return bool(statistic > len(sizes) + 4 * np.sqrt(2 * len(sizes)) + 3)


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
