"""With the caps off, every value that is not mended equals stock pymfe's."""

import numpy as np
import pytest
from sklearn.datasets import load_iris, load_wine

from benchmarks import stock_pymfe
from samo.profiling.canonical import CanonicalTable
from samo.profiling.metafeatures.extraction import extract
from samo.profiling.metafeatures.sample import NO_CAPS


def random_table(seed):
    """Skewed numbers in odd units, coarse numbers, categories and gaps, in varying amounts."""
    rng = np.random.default_rng(seed)
    rows, classes = rng.integers(80, 400), rng.integers(2, 6)
    labels = rng.choice(classes, rows, p=rng.dirichlet(np.full(classes, 20)))
    kinds = rng.choice(3, rng.integers(4, 16), p=np.roll([0.8, 0.1, 0.1], seed))
    signal = rng.normal(size=(classes, len(kinds)))[labels] + rng.normal(size=(rows, len(kinds)))
    smooth = np.exp(signal / 2) * 10.0 ** rng.integers(-2, 4, len(kinds))
    coarse = np.round(signal)
    levels = np.digitize(signal - np.median(signal, axis=0), [-1, 0, 1])
    cells = np.choose(kinds, [smooth, coarse, levels])
    cells[rng.random(cells.shape) < 0.05 * (seed % 2)] = np.nan
    return CanonicalTable(cells, kinds == 2, labels)


def disagreements(table):
    return stock_pymfe.disagreements(table, extract(table, NO_CAPS), stock_pymfe.extract(table))


@pytest.mark.parametrize("seed", range(12))
def test_random_tables(seed):
    assert disagreements(random_table(seed)) == []


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_real_tables_in_the_files_order(load):
    cells, labels = load(return_X_y=True)
    assert disagreements(CanonicalTable(cells, np.zeros(cells.shape[1], bool), labels)) == []


def test_the_comparison_notices_a_small_difference():
    table = random_table(0)
    features = extract(table, NO_CAPS)
    altered = features | {"n1": features["n1"] + 2e-6, "lsc": np.nan}
    assert stock_pymfe.disagreements(table, altered, features) == ["lsc", "n1"]
