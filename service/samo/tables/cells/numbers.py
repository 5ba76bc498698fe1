"""Numbers as people write them: 1.234,5 or $1,234.50 or (12) or 63% or 5 kg."""

import re
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_lowercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samo.arrays import Floats
from samo.errors import InputError
from samo.tables.cells.clocks import look_like_clocks, parse_clocks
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
_GROUPS = r"[1-9]\d{{0,2}}(?:[{0}'\x{{2019}} ]\d{{2,3}})*[{0}'\x{{2019}} ]\d{{3}}"
_WELL_FORMED = {
    mark: rf"^(?:\d*|{_GROUPS.format(other)})(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?$"
    for mark, other in (".,", ",.")
}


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
    text = pc.if_else(pc.is_in(text, MISSING_TEXTS), None, text)
    if decimal != ".":
        if pc.any(pc.match_substring(text, ".")).as_py():
            return None
        text = pc.replace_substring(text, ",", ".") if decimal else text
    with suppress(pa.ArrowInvalid):
        return _floats(text)
    return None


@np.errstate(over="ignore")  # 1e308K is infinite, which the column reports.
def parse_numbers(text: pa.Array, decimal: str | None) -> Floats:
    """NaN where a text is no number. The column's own decimal mark overrules the file's."""
    if (numbers := plain_numbers(text, decimal)) is not None:
        return numbers
    if look_like_clocks(text):
        return parse_clocks(text)
    text = pc.replace_substring_regex(pc.utf8_normalize(text, "NFKC"), _ACCOUNTING_ZERO, "0")
    parts = pc.extract_regex(text, _PARTS)
    before, digits, unit, after = (part.fill_null("") for part in parts.flatten())
    marked = digits.filter(pc.match_substring_regex(digits, "[.,]"))
    sample = marked[:: len(marked) // 500 + 1].to_pylist()
    mark = decimal_mark(sample) or decimal or _assumed_mark(sample, digits)
    multiples = _multiples(unit)
    comparable = _in_one_unit(pc.replace_substring_regex(before, r"\P{Sc}", ""))
    if multiples is None:
        comparable = pc.and_(comparable, _in_one_unit(unit))
    readable = pc.and_(pc.match_substring_regex(digits, _WELL_FORMED[mark]), comparable)
    plain = pc.replace_substring_regex(digits, rf"[^-+\deE{mark}]", "")
    plain = pc.if_else(pc.and_(readable, pc.not_equal(plain, "")), plain, None)
    numbers = _floats(pc.replace_substring(plain, ",", "."))
    if multiples is not None:
        numbers = np.where(multiples > 1, np.round(numbers * multiples, 3), numbers)
    negative = pc.or_(pc.match_substring_regex(before, _MINUS), pc.not_equal(after, ""))
    numbers = np.where(negative, -numbers, numbers)
    percent = np.asarray(pc.equal(unit, "%"))
    bare = np.abs(numbers[~percent & ~np.isnan(numbers)])
    if bare.size and 0 < bare.max() <= 1:
        numbers[percent] /= 100
    infinite = pc.match_substring_regex(text, r"^[-+]?(inf|infinity|∞)$", ignore_case=True)
    return np.where(infinite, np.inf, numbers)


def _floats(text: pa.Array | pa.ChunkedArray) -> Floats:
    return np.asarray(text.cast(pa.float64()))


def _multiples(units: pa.Array) -> Floats | None:
    """For 950, 1.2K and 3M. An M or a B that stands alone is likelier to be a unit."""
    written = set(units.unique().to_pylist()) - {""}
    if not written <= set(_MULTIPLES) or written in (set(), {"M"}, {"B"}):
        return None
    positions = pc.index_in(units, pa.array(list(_MULTIPLES))).fill_null(-1)
    return np.asarray(np.append(list(_MULTIPLES.values()), 1)[positions])


def _in_one_unit(units: pa.Array) -> pa.Array:
    """Which cells have the column's unit, or none. 3 lb beside 5 kg is not the number 3."""
    singular = pc.replace_substring_regex(units, r"^(\pL{2,})s$", r"\1")
    written = singular.filter(pc.not_equal(singular, "")).value_counts().to_pylist()
    count, unit = max(((each["counts"], each["values"]) for each in written), default=(0, ""))
    usual = unit if count > len(units) / 2 or not unit[:1].isalpha() else ""
    return pc.is_in(singular, pa.array(["", usual]))


def _assumed_mark(marked: list[str], digits: pa.Array) -> str:
    """If every number has the mark, a wrong guess only scales the column, which no model sees."""
    doubtful = [cell for cell in marked if _EITHER.fullmatch(cell)]
    if doubtful and pc.any(pc.match_substring_regex(digits, r"^\d+$")).as_py():
        raise InputError(
            f"{quoted(doubtful[0])} could have a decimal mark or a thousands mark. "
            "Set `decimal` to . or , or save the numbers without thousands marks."
        )
    return "," if doubtful and "," in doubtful[0] else "."
