"""Made-up rows that lie between real ones, for the two measures of non-linearity."""

import numpy as np

from samo.arrays import Floats


def interpolate(classes: list[Floats], seed: int) -> Floats:
    """As many rows as each class has, class after class, each between two of its own."""
    # The legacy generator, drawn from in this order, gives the same rows as pymfe.
    generator = np.random.RandomState(seed)
    made_up = []
    for rows in classes:
        start, end = rows[generator.randint(len(rows), size=(2, len(rows)))]
        made_up.append(start + (end - start) * generator.random_sample(rows.shape))
    return np.vstack(made_up)
