"""Short names for the array types used throughout."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

Fold = tuple[Ints, Ints]
"""The training rows, and the test rows."""

Target = NDArray[Any]
"""What models learn: the positions of classes as integers, or amounts as floats."""


def is_amounts(target: Target) -> bool:
    return bool(target.dtype.kind == "f")
