"""Numbers as people write them: 1.234,5 or $1,234.50 or (12) or 63% or 5 kg."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import Literal, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Floats
from samo.errors import InputError
from samo.tables.wording import quoted

_WORDS = ("na", "n/a", "n.a.", "nan", "null", "none", "nil", "missing", "unknown", "<na>", "<null>")
MISSING = frozenset(
    {"", "?", ".", "-", "--", "\u2013", "\u2014", "NaN", "\\N"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
    | {"#NV", "#N/D", "#N/B", "#WERT!", "#VALEUR!", "#VALORE!", "#¡VALOR!", "#¡DIV/0!"}
    | {"..", "(null)", "[NULL]", "NaT", "0000-00-00", "0000-00-00 00:00:00"}
    | {f".{reason}" for reason in ascii_lowercase}  # Stata's
    | {spell(word) for word in _WORDS for spell in (str.lower, str.upper, str.title)}
)
"""The spellings of a missing number."""
MISSING_TEXTS = pa.array(sorted(MISSING))

CURRENCY_CODE = r"(?:USD|EUR|GBP|CHF|INR|JPY|CNY|CAD|AUD|Rs|kr)\.? ?"

_MINUS = "[-\u2212\u2013]"
_LETTER = r"[A-Za-z°\x{c0}-\x{4ff}\x{4e00}-\x{9fff}]"
_PARTS = (
    rf"^(?P<before>(?:[(+ ]|{_MINUS}|[A-Z]{{0,2}}\p{{Sc}}|{CURRENCY_CODE})*)"
    r"(?P<digits>[.,]?\d(?:[\d.,'\x{2019} ]*\d)?(?:[eE][-+]?\d+)?)\.? ?"
    rf"(?P<unit>%|\p{{Sc}}|(?:sq\.? )?{_LETTER}+(?:/{_LETTER}+)?[23]?)?(?P<after>\)|{_MINUS})?$"
)
_ACCOUNTING_ZERO = rf"^(?:\p{{Sc}} *{_MINUS}|{_MINUS} *\p{{Sc}})$"
_MULTIPLES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9}
_EITHER = re.compile(r"\D*[1-9]\d{0,2}[.,]\d{3}\D*")
_DOLLARS_OR_POUNDS = r"^\W*[$£] ?\d{1,3},\d{3}"
_GROUPS = r"[1-9]\d{{0,2}}(?:[{0}'\x{{2019}} ]\d{{2,3}})*[{0}'\x{{2019}} ]\d{{3}}"
_WELL_FORMED = {
    mark: rf"^(?:\d*|{_GROUPS.format(other)})(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?$"
    for mark, other in (".,", ",.")
}
_MANY_CELLS = 100


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The mark of the numbers that can be read in one way only."""
    marked = [
        cell for cell in cells if ("." in cell or "," in cell) and not _EITHER.fullmatch(cell)
    ]
    if not marked:
        return None
    digits = pc.utf8_trim(pa.array(marked), " +-()%$€£")
    point, comma = (
        pc.sum(pc.match_substring_regex(digits, pattern)).as_py()
        for pattern in _WELL_FORMED.values()
    )
    return None if point == comma else "." if point > comma else ","


def plain_numbers(text: pa.Array | pa.ChunkedArray, decimal: str | None) -> Floats | None:
    """The quick way, for texts that are all gaps or bare numbers with the file's decimal mark."""
    if decimal == "." and len(text) > _MANY_CELLS:
        with suppress(pa.ArrowInvalid):
            _floats(text[:_MANY_CELLS])  # a failure costs more than a success
            return _floats(text)
    text = pc.if_else(pc.is_in(text, MISSING_TEXTS), None, text)
    if decimal != ".":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        text = pc.replace_substring(text, ",", ".") if decimal else text
    with suppress(pa.ArrowInvalid):
        return _floats(text)
    return None


class _Parts(NamedTuple):
    digits: pa.Array
    currency: pa.Array
    unit: pa.Array
    negative: pa.Array
    infinite: pa.Array

    @classmethod
    def of(cls, text: pa.Array) -> Self:
        text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), _ACCOUNTING_ZERO, "0")
        parts = pc.extract_regex(text, _PARTS)
        before, digits, unit, after = (part.fill_null("") for part in parts.flatten())
        return cls(
            digits,
            pc.replace_substring_regex(before, r"\P{Sc}", ""),
            pc.replace_substring_regex(unit, r"^(\pL{2,})s$", r"\1"),
            pc.or_(pc.match_substring_regex(before, _MINUS), pc.not_equal(after, "")),
            pc.match_substring_regex(text, r"^[-+]?(inf|infinity|∞)$", ignore_case=True),
        )


@dataclass(frozen=True)
class NumberFormat:
    mark: str = "."
    symbols: tuple[str, ...] | None = None
    """The currency and the unit: 3 lb beside 5 kg is not the number 3. None for bare numbers."""
    multiples: tuple[str, ...] = ("k", "K")
    fractions: bool = False
    """Whether 25% is 0.25."""
    maybe_seconds: bool = False
    """Whether they may have been times. 0.2.0's models did not record it."""
    kind: Literal["numbers"] = "numbers"

    @classmethod
    def fit(cls, text: pa.Array, decimal: str | None) -> tuple[Self, Floats]:
        """The column's own decimal mark overrules the file's."""
        if (numbers := plain_numbers(text, decimal)) is not None:
            return cls(decimal or "."), numbers
        parts = _Parts.of(text)
        mark = _mark_of(text, parts.digits, decimal, to_scale=False)
        units = set(parts.unit.unique().to_pylist()) - {""}
        # An M or a B that stands alone is likelier to be a unit.
        scaled = units <= set(_MULTIPLES) and units not in ({"M"}, {"B"})
        multiples = () if not scaled else tuple(_MULTIPLES) if units else cls.multiples
        symbols = _usual(parts.currency), "" if scaled else _usual(parts.unit)
        fitted = cls(mark, symbols, multiples)
        numbers = fitted._values(parts)
        bare = np.abs(numbers[np.asarray(pc.not_equal(parts.unit, "%")) & np.isfinite(numbers)])
        if bare.size and 0 < bare.max() <= 1:
            fitted = replace(fitted, fractions=True)
            numbers = fitted._values(parts)
        return fitted, numbers

    def parse(self, text: pa.Array, decimal: str | None = None) -> Floats:
        """NaN where a text is no number. Bare numbers may have their own file's `decimal` mark."""
        if self.symbols is None and decimal not in (None, self.mark):
            text = pc.replace_substring_regex(
                text, rf"^([-+]?\d*)[{decimal}](\d+)$", rf"\1{self.mark}\2"
            )
        numbers = plain_numbers(text, self.mark)
        return self._values(_Parts.of(text)) if numbers is None else numbers

    @np.errstate(over="ignore")  # 1e308K is infinite, which the column reports.
    def _values(self, parts: _Parts) -> Floats:
        readable = pc.match_substring_regex(parts.digits, _WELL_FORMED[self.mark])
        for symbol in parts.currency, parts.unit:
            fits = pc.is_in(symbol, pa.array(["", *self.multiples, *(self.symbols or ())]))
            if not any(self.symbols or ()):
                fits = pc.or_(fits, pc.match_substring_regex(symbol, r"^[%\p{Sc}]$"))
            readable = pc.and_(readable, fits)
        plain = pc.replace_substring_regex(parts.digits, rf"[^-+\deE{self.mark}]", "")
        plain = pc.if_else(pc.and_(readable, pc.not_equal(plain, "")), plain, None)
        numbers = _floats(pc.replace_substring(plain, ",", "."))
        for letter in self.multiples:
            scaled = np.round(numbers * _MULTIPLES[letter], 3)
            numbers = np.where(pc.equal(parts.unit, letter), scaled, numbers)
        if self.fractions:
            numbers = np.where(pc.equal(parts.unit, "%"), numbers / 100, numbers)
        return np.where(parts.infinite, np.inf, np.where(parts.negative, -numbers, numbers))


def _floats(text: pa.Array | pa.ChunkedArray) -> Floats:
    return np.asarray(text.cast(pa.float64()))


def _usual(symbols: pa.Array) -> str:
    """The commonest. Letters are a unit only if most cells have them."""
    written = symbols.filter(pc.not_equal(symbols, "")).value_counts().to_pylist()
    count, symbol = max(((each["counts"], each["values"]) for each in written), default=(0, ""))
    return symbol if count > len(symbols) / 2 or not symbol[:1].isalpha() else ""


def check_scale(text: pa.Array) -> None:
    """Refuses numbers that would be a thousand times larger with the other decimal mark."""
    _mark_of(text, _Parts.of(text).digits, None, to_scale=True)


def _mark_of(text: pa.Array, digits: pa.Array, decimal: str | None, to_scale: bool) -> str:
    """If every number has the mark, a wrong guess only scales the column, which no model sees."""
    marked = digits.filter(pc.match_substring_regex(digits, "[.,]"))
    sample = marked[:: len(marked) // 500 + 1].to_pylist()
    if shown := decimal_mark(sample) or decimal:
        return shown
    doubtful = [cell for cell in sample if _EITHER.fullmatch(cell)]
    if not doubtful or pc.any(pc.match_substring_regex(text, _DOLLARS_OR_POUNDS)).as_py():
        return "."
    if to_scale or pc.any(pc.match_substring_regex(digits, r"^\d+$")).as_py():
        raise InputError(
            f"{quoted(doubtful[0])} could have a decimal mark or a thousands mark. "
            "Set `decimal` to . or , or save the numbers without thousands marks."
        )
    return "," if "," in doubtful[0] else "."
