"""Numbers as people write them: 1.234,5 or $1,234.50 or (12) or 63% or 5 kg."""

import re
from collections.abc import Sequence
from contextlib import suppress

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
    | {spell(word) for word in _WORDS for spell in (str.lower, str.upper, str.title)}
)
"""The spellings of a missing number."""
MISSING_TEXTS = pa.array(sorted(MISSING))

_MINUS = "[-\u2212\u2013]"
_LETTER = r"[A-Za-z°\x{c0}-\x{4ff}\x{4e00}-\x{9fff}]"
_PARTS = (
    rf"^(?P<before>(?:[(+ ]|{_MINUS}|[A-Z]{{0,2}}\p{{Sc}}|(?:USD|EUR|GBP|CHF) )*)"
    r"(?P<digits>[.,]?\d(?:[\d.,'\x{2019} ]*\d)?(?:[eE][-+]?\d+)?)\.? ?"
    rf"(?P<unit>%|\p{{Sc}}|{_LETTER}+(?:/{_LETTER}+)?[23]?)?(?P<after>\)|{_MINUS})?$"
)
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


def parse_numbers(text: pa.Array, decimal: str | None) -> Floats:
    """NaN where a text is no number. The column's own decimal mark overrules the file's."""
    if (numbers := plain_numbers(text, decimal)) is not None:
        return numbers
    parts = pc.extract_regex(pc.utf8_normalize(text, "NFKC"), _PARTS)
    before, digits, unit, after = (part.fill_null("") for part in parts.flatten())
    marked = digits.filter(pc.match_substring_regex(digits, "[.,]"))
    sample = marked[:: len(marked) // 500 + 1].to_pylist()
    mark = decimal_mark(sample) or decimal or _assumed_mark(sample, digits)
    readable = pc.and_(pc.match_substring_regex(digits, _WELL_FORMED[mark]), _in_one_unit(unit))
    plain = pc.replace_substring_regex(digits, rf"[^-+\deE{mark}]", "")
    plain = pc.if_else(pc.and_(readable, pc.not_equal(plain, "")), plain, None)
    numbers = _floats(pc.replace_substring(plain, ",", "."))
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


def _in_one_unit(units: pa.Array) -> pa.Array:
    """Which cells have the column's unit, or none. 3 lb beside 5 kg is not the number 3."""
    written = units.filter(pc.not_equal(units, "")).value_counts()
    usual = ""
    if len(written):
        unit, count = written[int(np.argmax(written.field("counts")))].values()
        if count.as_py() > len(units) / 2 or not unit.as_py()[0].isalpha():
            usual = unit.as_py()
    return pc.is_in(units, pa.array(["", usual]))


def _assumed_mark(marked: list[str], digits: pa.Array) -> str:
    """If every number has the mark, a wrong guess only scales the column, which no model sees."""
    doubtful = [cell for cell in marked if _EITHER.fullmatch(cell)]
    if doubtful and pc.any(pc.match_substring_regex(digits, r"^\d+$")).as_py():
        raise InputError(
            f"{quoted(doubtful[0])} could have a decimal mark or a thousands mark. "
            "Set `decimal` to . or , or save the numbers without thousands marks."
        )
    return "," if doubtful and "," in doubtful[0] else "."
