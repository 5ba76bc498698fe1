"""Free text as TF-IDF of words, pairs of words and runs of characters.

Terms are hashed for all rows at once in NumPy. scikit-learn's vectorizers take a Python step for
each term, which costs more than the models do when every fold encodes afresh.
"""

import re
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from samo.arrays import Ints
from samo.catalogue.rows import Singles

_BITS = 22
_MOST_TERMS = 30_000
_MOST_CHARACTERS = 3000
_SPELLED_CHARACTERS = 120
_RUNS = (3, 4)
_BATCH = 5000
_MIX = np.uint64(0x9E3779B97F4A7C15)
_SIGN = re.compile(r"[^\w\s]")
_SPACE = ord(" ")


class Terms:
    """The terms that two rows or more share. Words and runs each have length 1 in a row."""

    def fit_transform(self, texts: NDArray[np.object_]) -> Any:
        found = [_terms(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
        terms, rows = np.unique(np.concatenate([term for _, term, _ in found]), return_counts=True)
        kept = np.sort(np.argsort(-rows, kind="stable")[: min((rows > 1).sum(), _MOST_TERMS)])
        # The last term matches nothing, and gives the look-up somewhere to end.
        self.terms = np.append(terms[kept], 2 << _BITS)
        self.rarity = np.append(1 + np.log(len(texts) / rows[kept]), 0).astype(np.float32)
        return self._matrix(found, len(texts))

    def transform(self, texts: NDArray[np.object_]) -> Any:
        found = [_terms(texts[at : at + _BATCH]) for at in range(0, len(texts), _BATCH)]
        return self._matrix(found, len(texts))

    def _matrix(self, found: list[tuple[Ints, Ints, Ints]], count: int) -> Any:
        row = np.concatenate([part[0] + index * _BATCH for index, part in enumerate(found)])
        term, times = (np.concatenate([part[kind] for part in found]) for kind in (1, 2))
        column = self.terms.searchsorted(term)
        known = self.terms[column] == term
        row, column = row[known], column[known]
        values = (1 + np.log(times[known], dtype=np.float32)) * self.rarity[column]
        group = 2 * row + (term[known] >> _BITS)
        values /= np.sqrt(np.bincount(group, values**2))[group]
        ends = row.searchsorted(np.arange(count + 1))
        parts = values, column.astype(np.int32), ends.astype(np.int32)
        return sparse.csr_array(parts, shape=(count, len(self.terms)))


def ridge(terms: Any, targets: Singles, steps: int = 5, penalty: float = 2) -> Singles:
    """Coefficients for all the targets at once, by a few steps of conjugate gradients."""
    residual = terms.T @ targets
    solution, direction = np.zeros_like(residual), residual.copy()
    size = np.einsum("ij,ij->j", residual, residual)
    for _ in range(steps):
        image = terms.T @ (terms @ direction) + penalty * direction
        length = size / (np.einsum("ij,ij->j", direction, image) + 1e-20)
        solution += length * direction
        residual -= length * image
        before, size = size, np.einsum("ij,ij->j", residual, residual)
        direction = residual + size / (before + 1e-20) * direction
    return np.asarray(solution, np.float32)


def _terms(texts: NDArray[np.object_]) -> tuple[Ints, Ints, Ints]:
    """Each row's distinct terms, in order: the row, the term's hash and how often it occurs."""
    cells = [_SIGN.sub(_spaced, str(text)[:_MOST_CHARACTERS].lower()) for text in texts.flat]
    cells = [f" {' '.join(cell.split())} " for cell in cells]
    joined = "".join(cells).encode("utf-32-le", "replace")
    letters = np.frombuffer(joined, np.uint32).astype(np.uint64)
    lengths = np.array([len(cell) for cell in cells])
    cell = np.repeat(np.arange(len(cells)), lengths)
    place = np.arange(len(letters))

    inside = letters != _SPACE
    starts = np.flatnonzero(inside[1:] & ~inside[:-1]) + 1
    in_word = place - np.maximum.accumulate(place * ~inside)
    powers = np.cumprod(np.full(in_word.max() + 1, _MIX))
    words = np.add.reduceat(letters * inside * powers[in_word], starts)
    paired = cell[starts[1:]] == cell[starts[:-1]]
    pairs = ((words[:-1] >> 7) * _MIX + words[1:])[paired]
    groups = [(words, cell[starts], 0), (pairs, cell[starts[1:]][paired], 0)]

    left = (np.cumsum(lengths) - lengths + np.minimum(lengths, _SPELLED_CHARACTERS))[cell] - place
    runs = letters
    for length in range(2, max(_RUNS) + 1):
        runs = runs[:-1] * _MIX + letters[length - 1 :]
        if length in _RUNS:
            whole = np.flatnonzero(left >= length)
            groups.append((runs[whole], cell[whole], 1))

    keys = []
    for hashes, cells_of, kind in groups:
        row, column = np.divmod(cells_of, texts.shape[1])
        salted = (hashes ^ hashes >> 29) + column.astype(np.uint64)
        term = (salted * _MIX >> 64 - _BITS).astype(np.int64)
        keys.append((2 * row + kind) << _BITS | term)
    distinct, times = np.unique(np.concatenate(keys), return_counts=True)
    return distinct >> _BITS + 1, distinct & (2 << _BITS) - 1, times


def _spaced(sign: re.Match[str]) -> str:
    return f" {sign[0]} "
