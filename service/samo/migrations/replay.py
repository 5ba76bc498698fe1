"""What 0.2.0 recorded of how it read each column, under the names that its pickles use."""

from dataclasses import replace

import pyarrow as pa

from samo.tables.cells.categories import Categories
from samo.tables.cells.clocks import ClockFormat, look_like_clocks
from samo.tables.cells.dates import DateFormat
from samo.tables.cells.numbers import NumberFormat, plain_numbers
from samo.tables.cells.values import Format
from samo.tables.schema import Parser


class _Categories:
    name: str
    meanings: dict[str, str | float]
    """What each text became: a level, or NaN for a gap."""

    def parser(self) -> Parser:
        became = {text: to if isinstance(to, str) else "" for text, to in self.meanings.items()}
        levels = tuple(sorted(set(became.values()) - {""}))
        spellings = {text: level for text, level in became.items() if text != level}
        return Parser(self.name, categories=Categories(levels, spellings))


class _DateNotation:
    day_first: bool | None

    def format(self) -> Format:
        return DateFormat(self.day_first, zone="")


class _NumberNotation:
    precedents: pa.Array
    """The column's texts. Bare numbers left only 0.5 if they were fractions, and else 1.5."""
    decimal: str | None

    def format(self) -> Format:
        if look_like_clocks(self.precedents):
            return ClockFormat.fit(self.precedents)[0]
        form, values = NumberFormat.fit(self.precedents, self.decimal)
        if plain_numbers(self.precedents, self.decimal) is None:
            return form
        return replace(form, fractions=bool(values.max() <= 1), maybe_seconds=True)


class _Quantities:
    name: str
    notation: _DateNotation | _NumberNotation

    def parser(self) -> Parser:
        return Parser(self.name, self.notation.format())


class Replay:
    columns: dict[int, _Categories | _Quantities]

    def parsers(self) -> tuple[Parser, ...]:
        return tuple(column.parser() for column in self.columns.values())
