"""A column's levels, and the other spellings that mean them."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from math import nan
from typing import Self

import numpy as np

from samo.tables.cells.levels import GAP_WORDS, Levels, plainly
from samo.tables.inputs import UNSEEN

_TRUTHS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_IDLE_ZEROS = re.compile(r"(?:[ t]00:00:00)?(?:(?<=\d)\.0+)?$")


@dataclass(frozen=True)
class Categories:
    levels: tuple[str, ...]
    spellings: dict[str, str] = field(default_factory=dict)
    """The other texts that were met, and their levels. The empty text is a gap."""
    gaps: bool = True
    """Whether any were met."""

    @classmethod
    def of(cls, written: Levels, tidy: Levels) -> Self:
        """From the same rows, before and after their spellings were merged."""
        levels, spellings = [*tidy.texts.to_pylist(), ""], {}
        if written is not tidy:
            became = np.empty(len(written.texts) + 1, np.int64)
            became[written.codes] = tidy.codes
            pairs = zip(written.texts.to_pylist(), became[:-1], strict=True)
            spellings = {text: levels[code] for text, code in pairs if text != levels[code]}
        return cls(tuple(sorted(levels[:-1])), spellings, bool(tidy.codes.min() < 0))

    @cached_property
    def known(self) -> dict[str, float]:
        """The position of each text that was met, or NaN for a gap."""
        positions = {level: float(at) for at, level in enumerate(self.levels)}
        merged = {text: positions.get(level, nan) for text, level in self.spellings.items()}
        return dict.fromkeys(GAP_WORDS, nan) | positions | merged

    def position(self, text: str) -> float:
        """By its spelling, else in any case and spacing, else by value: 2134 may be 02134."""
        if text in self.known:
            return self.known[text]
        for key in plainly(text), _value(text):
            if len(found := self._lookalikes.get(key, ())) == 1:
                return next(iter(found))
        return UNSEEN

    def is_ambiguous(self, number: str) -> bool:
        """Whether several levels are this number, as 7 and 007 are."""
        return len(self._lookalikes.get(_value(number), ())) > 1

    @cached_property
    def _lookalikes(self) -> dict[object, set[float]]:
        groups: dict[object, set[float]] = {}
        for text in *self.levels, *self.spellings:
            for key in plainly(text), _value(text):
                groups.setdefault(key, set()).add(self.known[text])
        return groups


def _value(text: str) -> tuple[Decimal | str]:
    """What survives a change of dtype. The tuple keeps it apart from spellings."""
    plain = _IDLE_ZEROS.sub("", plainly(text), count=1)
    with suppress(ArithmeticError):
        if (number := Decimal(_TRUTHS.get(plain, plain))).is_finite():
            return (number,)
    return (plain,)
