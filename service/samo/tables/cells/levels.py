"""A column as its distinct values, so that each is interpreted once."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from samo.arrays import Ints
from samo.errors import InputError

BLANKS = ("", "?")
GAP_WORDS = {"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}

PADDING = " \t\r\n\0\xa0\u200b\u202f\u3000\ufeff"
_RARE_SHARE = 0.1
_FEW = 16
_WHOLE = re.compile(r"\+?(-?\d+)(?:\.0+|,00?)?")


@dataclass(frozen=True)
class Levels:
    """Distinct texts that all occur, and each row's position among them; -1 is a gap."""

    texts: pa.Array
    codes: Ints

    @classmethod
    def of(cls, cells: pa.ChunkedArray) -> "Levels":
        """Trims the cells. A blank or a question mark is a gap, and nothing else is."""
        if pa.types.is_nested(cells.type):
            raise InputError("Its cells are lists or records, not single values.")
        encoded = cells.dictionary_encode().combine_chunks()
        codes = np.nan_to_num(np.asarray(encoded.indices), nan=-1).astype(np.int64)
        levels = cls(_as_text(encoded.dictionary), codes)
        if len(levels.texts) <= _FEW and levels.counts.all() and _clean(levels.texts.to_pylist()):
            return levels
        trimmed = pc.utf8_trim(levels.texts, PADDING)
        return levels.renamed(pc.if_else(levels.counts > 0, trimmed, None))

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def spread(self, values: ArrayLike, gap: float) -> np.ndarray:
        """One value for each row, from one for each level."""
        return np.asarray(np.concatenate((values, [gap]))[self.codes])

    def renamed(self, texts: pa.Array) -> "Levels":
        """Levels that get the same text become one, and those that get none become gaps."""
        distinct = texts.unique().drop_null()
        distinct = distinct.filter(pc.invert(pc.is_in(distinct, pa.array(BLANKS))))
        positions = pc.index_in(texts, distinct).fill_null(-1)
        return Levels(distinct, self.spread(positions, -1))

    def replaced(self, spellings: dict[str, str]) -> "Levels":
        if not spellings:
            return self
        return self.renamed(pa.array([spellings.get(t, t) for t in self.texts.to_pylist()]))

    def categorical(self) -> pd.Categorical:
        texts = self.texts.to_pylist()
        order = sorted(range(len(texts)), key=texts.__getitem__)
        dtype = (_shared_dtype if len(texts) <= _FEW else _dtype)(*sorted(texts))
        codes = self.spread(np.argsort(order), -1)
        return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)

    def tidied(self) -> tuple["Levels", dict[str, str], list[str]]:
        """Merges slips of spelling. Returns the merges too, and the lookalikes left apart.

        Real classes can differ by case alone, as C_M and C_m do among chords. So one common
        lookalike is taken as a sign that none of the column's lookalikes is a slip.
        """
        levels = self.replaced(_equal_spellings(self.texts.to_pylist()))
        groups = defaultdict(list)
        for text, count in zip(levels.texts.to_pylist(), levels.counts, strict=True):
            groups[plainly(text)].append((count, text))
        merges, common = {}, []
        for group in groups.values():
            *odd, (most, usual) = sorted(group)
            for count, text in odd:
                if count <= max(_RARE_SHARE * most, most >= 3):
                    merges[text] = usual
                else:
                    common += [usual, text]
        return (levels, {}, common) if common else (levels.replaced(merges), merges, [])


def plainly(text: str) -> str:
    """Without what slips of spelling differ in."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def _dtype(*levels: str) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(levels, dtype="str"))


# Wide tables have thousands of columns with the same few levels, and a dtype is slow to make.
_shared_dtype = lru_cache(maxsize=32)(_dtype)


def _clean(texts: list[str | None]) -> bool:
    plain = {text.strip(PADDING) for text in texts if text is not None}.difference(BLANKS)
    return plain == set(texts) and len(plain) == len(texts)


def _equal_spellings(texts: list[str]) -> dict[str, str]:
    """Texts that are certainly one value: 1, +1 and 1.0; True and TRUE; an accent typed apart."""
    shortest: dict[str, str] = {}
    spellings = {}
    for text in sorted(texts, key=lambda text: (len(text), text)):
        key = unicodedata.normalize("NFC", text)
        if whole := _WHOLE.fullmatch(key):
            key = whole[1]
        elif key.lower() in ("true", "false"):
            key = key.lower()
        if shortest.setdefault(key, text) != text:
            spellings[text] = shortest[key]
    return spellings


def _as_text(values: pa.Array) -> pa.Array:
    if values.type == pa.string():
        return values
    if pa.types.is_boolean(values.type):
        return pc.if_else(values, "True", "False")
    if pa.types.is_floating(values.type):
        values = pc.if_else(pc.is_nan(values), None, values)
    try:
        return values.cast(pa.string())
    except pa.ArrowException as error:
        raise InputError(f"Its cells are of the type {values.type}, not values.") from error
