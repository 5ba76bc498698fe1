"""The choice of a fusion operator."""

from dataclasses import dataclass
from numbers import Integral
from typing import TYPE_CHECKING

import numpy as np

from samo.errors import InputError, LimitError

if TYPE_CHECKING:
    from samo.fusion.networks.operators import Fusion

OPERATORS = ("sum", "mean", "max", "product", "concat", "mlb", "mfb", "tfn", "lmf", "ptp")
MOST_TENSOR_ENTRIES = 100_000

_SIZES = {"mlb": 128, "mfb": 3, "lmf": 4, "ptp": 32}
_QUICK_TENSOR_ENTRIES = 5000


@dataclass(frozen=True)
class Operator:
    """One of `OPERATORS`, with settings. Its name alone will do where the defaults suit.

    `size` is MLB's width, MFB's window, LMF's rank, or the width of each view in TFN and PTP.
    `degree` is that of PTP's polynomial.
    """

    name: str
    size: int | None = None
    degree: int = 2

    def __post_init__(self) -> None:
        if self.name not in OPERATORS:
            raise InputError(f"There is no operator {self.name!r}. Use {', '.join(OPERATORS)}.")
        numbers = (self.degree, 1 if self.size is None else self.size)
        if not all(isinstance(number, Integral) and number > 0 for number in numbers):
            raise InputError(
                f"An operator's size and degree must be positive integers. Got {self}."
            )


def build(operator: Operator | str, views: int, width: int, rng: np.random.Generator) -> "Fusion":
    from samo.fusion.networks.operators import make_fusion

    chosen = operator if isinstance(operator, Operator) else Operator(operator)
    size = int(chosen.size or _SIZES.get(chosen.name) or _quick_tensor_size(views))
    if chosen.name == "tfn" and (size + 1) ** views > MOST_TENSOR_ENTRIES:
        raise LimitError(
            f"TFN on {views} views of size {size} needs {(size + 1) ** views:,} tensor entries, "
            f"and the limit is {MOST_TENSOR_ENTRIES:,}. Lower the size, or use 'lmf'."
        )
    return make_fusion(chosen.name, size, chosen.degree, views, width, rng)


def _quick_tensor_size(views: int) -> int:
    return max(
        (size for size in range(1, 9) if (size + 1) ** views <= _QUICK_TENSOR_ENTRIES), default=1
    )
