"""One table for most tests. The same shapes and settings share their compiled code."""

import numpy as np

VIEWS = [[0, 1], [2, 3], [4, 5]]
SMALL = {"width": 8, "learning_rate": 0.01, "max_epochs": 8}


def table(rows, seed=0):
    """Three classes. View 0 tells "a" from the rest, view 1 tells "b", and view 2 is noise."""
    rng = np.random.default_rng(seed)
    y = rng.choice(["a", "b", "c"], rows)
    X = rng.normal(size=(rows, 6))
    X[y == "a", :2] += 4
    X[y == "b", 2:4] += 4
    return X, y


X, Y = table(200)
NEW_X, NEW_Y = table(300, seed=1)
