"""What to do with each column, and why."""

import re
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.arrays import Floats, Ints
from samo.errors import InputError
from samo.tables.cells.categories import Categories
from samo.tables.cells.levels import GAP_WORDS, Levels
from samo.tables.cells.numbers import NumberFormat
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.report import ColumnReport, Kind
from samo.tables.schema import Parser
from samo.tables.serials import is_index, serial_verdict
from samo.tables.wording import counted, listed, quoted

Values: TypeAlias = Floats | pd.Categorical

_NEARLY_ALL = 0.9
_MANY_LEVELS = 50
_WORDS_OF_A_PHRASE = 1.8
_LEAST_VOCABULARY = 3


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: Values | None
    """None if the column is left out."""
    findings: dict[str, str]
    """What the user should know, by warning code."""
    parser: Parser | None = None
    """Reads more cells as `values` were read."""
    words: Levels | None = None
    """Its cells, if it is offered as free text."""

    def report(self) -> ColumnReport:
        reason = "; ".join(self.findings.values()) or None
        used = self.values is not None or self.words is not None
        return ColumnReport(name=self.name, kind=self.kind, used=used, reason=reason)

    def also_as_category(self) -> "Column":
        assert self.words
        parser = Parser(self.name, categories=Categories.of(self.words, self.words))
        return replace(self, values=self.words.categorical(), parser=parser)


@dataclass(frozen=True)
class ColumnReader:
    labels: Ints
    ordered: bool
    """Whether the labels are quantile groups of a number."""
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
        text: bool = False,
        index: bool = False,
    ) -> Column:
        """`index` says that the column stands where pandas and R write their row names."""
        try:
            meaning = (
                Levels.of(cells)
                if categorical or text
                else interpret(cells, self.decimal, self.day_first)
            )
        except InputError as error:
            if is_untyped(cells) and not exclude:
                raise InputError(f"In the column {quoted(name)}, {error}") from error
            column = Column(name, "text", None, {"unusable_column": "not single plain values"})
        else:
            if isinstance(meaning, Numbers):
                column = self._numeric(name, meaning, keep, index)
            elif text:
                column = _free_text(name, meaning)
            else:
                column = _categorical(name, meaning, keep or categorical, is_untyped(cells))
                if "many_levels" in column.findings and not categorical:
                    column = _with_words(column, meaning)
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
        least, most, form = np.fmin.reduce(values), np.fmax.reduce(values), numbers.format
        if isinstance(form, NumberFormat) and form.symbols is None and -1 <= least <= most <= 1:
            form = replace(form, fractions=True)
        parser = Parser(name, form, numbers.unreadable)
        if not least < most:
            single = Levels.of(pa.chunked_array([values]))
            parser = replace(parser, categories=Categories.of(single, single))
            return _single_valued(parser, kind, single, findings)
        if numbers.dates:
            findings["time_column"] = "used as a number of days"
        elif not keep:
            verdict = serial_verdict(values, self.labels, self.dropped_rows, name, self.ordered)
            if verdict == "certain" or (index and is_index(values)):
                return Column(name, "identifier", None, {"identifier": "numbers the rows"})
            if verdict:
                findings["possible_identifier"] = "a different whole number in every row"
        return Column(name, kind, values, findings, parser)


def _categorical(name: str, levels: Levels, keep: bool, untyped: bool) -> Column:
    rows, filled, distinct = len(levels.codes), levels.counts.sum(), len(levels.texts)
    if not keep and filled > rows / 2 and distinct >= max(_NEARLY_ALL * filled, 3):
        if _are_phrases(levels):
            return _free_text(name, levels)
        return Column(name, "identifier", None, {"identifier": "its values hardly ever repeat"})
    tidy, findings = tidy_spellings(_without_gap_words(levels)) if untyped else (levels, {})
    parser, levels = Parser(name, categories=Categories.of(levels, tidy)), tidy
    if len(levels.texts) < 2:
        return _single_valued(parser, "categorical", levels, findings)
    if len(levels.texts) > _MANY_LEVELS:
        findings["many_levels"] = f"{len(levels.texts):,} levels, of which the rare are pooled"
    return Column(name, "categorical", levels.categorical(), findings, parser)


def _free_text(name: str, levels: Levels) -> Column:
    return Column(name, "text", None, {"free_text": "free text"}, words=levels)


def _with_words(column: Column, levels: Levels) -> Column:
    """Job titles and product names are categories, but the rare ones share words."""
    if not _are_phrases(levels):
        return column
    return replace(column, findings=column.findings | {"words": "also read as text"}, words=levels)


def _are_phrases(levels: Levels) -> bool:
    """Numbers are not words: "Patient number 17" only counts the rows."""
    sample = levels.texts.sort()[:: len(levels.texts) // 1000 + 1].to_pylist()
    words = [word for text in sample for word in text.split() if not re.search(r"\d", word)]
    return len(words) >= _WORDS_OF_A_PHRASE * len(sample) and len(set(words)) >= _LEAST_VOCABULARY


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


def _single_valued(parser: Parser, kind: Kind, levels: Levels, findings: dict[str, str]) -> Column:
    """A ticked-or-blank column is informative, unless one row alone makes the difference."""
    name, filled = parser.name, levels.counts.sum()
    if 2 <= filled <= len(levels.codes) - 2:
        findings["presence"] = "one value and gaps, used as present or absent"
        return Column(name, "categorical", levels.categorical(), findings, parser)
    return Column(
        name, kind, None, {"constant_column": "constant" if filled > 1 else "empty or nearly so"}
    )
