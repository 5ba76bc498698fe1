"""A table's categories as ranks, flags, counts and the mean target of each level."""

import numpy as np

from samo.arrays import Ints
from samo.catalogue.rows import Singles
from samo.tables.inputs import UNSEEN, Inputs

_GAP = UNSEEN - 1
_PRIOR_ROWS = 8


class Levels:
    """Gives every level of every column a slot, so that one look-up encodes all of them.

    A gap is a level too. Levels that fewer than two rows have get no rank and no flag.
    """

    def __init__(self, X: Inputs, most_flags: int = 0) -> None:
        self.columns = np.flatnonzero(X.categorical)
        self.highest = np.nan_to_num(X.cells[:, self.columns]).max(axis=0, initial=0)
        sizes = self.highest.astype(int) + 1 - _GAP
        self.starts = np.cumsum(sizes) - sizes
        self.counts = np.bincount(self.slots(X).ravel(), minlength=sizes.sum())
        owners = np.repeat(np.arange(len(sizes)), sizes)
        ranks = np.empty(len(owners), int)
        ranks[np.lexsort((-self.counts, owners))] = np.arange(len(owners)) - self.starts[owners]
        self.ranks = np.where(self.counts > 1, ranks, np.nan).astype(np.float32)
        self.sizes = np.bincount(owners, self.counts > 0, len(sizes))
        # One flag tells two levels apart.
        flagged = self.ranks < np.where(self.sizes == 2, min(most_flags, 1), most_flags)[owners]
        self.flag_count = int(flagged.sum())
        self.flags = np.where(flagged, np.cumsum(flagged) - 1, self.flag_count)

    def slots(self, X: Inputs) -> Ints:
        codes = X.cells[:, self.columns]
        codes[codes > self.highest] = UNSEEN
        return np.asarray(np.fmax(codes, _GAP).astype(np.int64) + (self.starts - _GAP))

    def one_hot(self, slots: Ints) -> Singles:
        flags = np.zeros((len(slots), self.flag_count + 1), np.float32)
        flags[np.arange(len(slots))[:, None], self.flags[slots]] = 1
        return flags[:, :-1]

    def means(self, slots: Ints, targets: Singles) -> Singles:
        """Of the centred targets by slot, drawn towards 0 where a level has few rows."""
        flat, size = slots.ravel(), len(self.counts)
        sums = [np.bincount(flat, target.repeat(slots.shape[1]), size) for target in targets.T]
        rows = np.bincount(flat, minlength=size) + _PRIOR_ROWS
        return np.asarray((np.array(sums) / rows).T, np.float32)
