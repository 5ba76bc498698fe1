"""The rows that the released models learnt from and were asked about."""

import numpy as np
import pandas as pd

ROWS = 90


def messy(new=False):
    """A column of each kind, all of which sway a linear model. New rows have unseen values."""
    rng = np.random.default_rng(int(new))

    def written(pattern, low, high):
        return [pattern.format(number) for number in rng.integers(low, high, ROWS)]

    def drawn(*values):
        return rng.choice(np.array(values, object), ROWS)

    moments = pd.Timestamp("2024-03-01") + pd.to_timedelta(rng.integers(0, 900, ROWS), "min")
    return pd.DataFrame(
        {
            "id": [f"row-{at}" for at in range(ROWS)],
            "size": np.where(rng.random(ROWS) < 0.1, np.nan, rng.normal(size=ROWS)),
            "colour": [" RED", "NA", *drawn("red", "blue", None, "mauve" if new else "red")[2:]],
            "price": written("1.2{},50 €", 10, 99),
            "followers": written("{}.2K", 10, 60 + 30 * new),
            "share": written("{}%", 1, 99) if new else rng.random(ROWS),
            "points": written("{}%", 1, 99) if new else 100 * rng.random(ROWS),
            "shop": written("shop {}", 0, 45 + 20 * new),
            "opens": written("8:{}", 10, 59),
            "wait": pd.to_timedelta(rng.integers(1, 999, ROWS), "s"),
            "joined": written("{}/03/2024", 1, 12 if new else 28),
            "local": moments,
            "zoned": moments[::-1].tz_localize("Asia/Tokyo"),
            "postcode": drawn("02134", "01002", "10001"),
            "member": rng.random(ROWS) < 0.5,
            "ticked": np.where(rng.random(ROWS) < 0.5, np.nan, 1),
            "constant": 7,
            "remark": [f"nothing much to say about {word}" for word in written("{:x}", 0, 1 << 30)],
        }
    )


def plain(new=False):
    return np.random.default_rng(int(new)).normal(size=(ROWS, 4))


def numbered(new=False):
    return pd.DataFrame(plain(new), columns=[3, 1, 2, 0])


def coded(new=False):
    """Two categories: one has more levels than get a column, and in the other none repeats."""
    many, single = np.arange(ROWS) % 40 + 5 * new, np.arange(ROWS) + 45 * new
    return pd.DataFrame({"many": many, "single": single, "size": plain(new)[:, 0]})


def labels(*classes):
    ranks = plain()[:, 0].argsort().argsort()
    return pd.Series(np.array(classes)[ranks * len(classes) // ROWS], name="outcome")
