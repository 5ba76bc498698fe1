"""Counts of rows, columns and classes. They describe the whole table, before any cap."""

import numpy as np
from pymfe.general import MFEGeneral
from pymfe.info_theory import MFEInfoTheory

from samo.profiling.canonical import CanonicalTable
from samo.profiling.metafeatures.sample import Measures, encoded_widths


def measure(table: CanonicalTable) -> Measures:
    cells, labels = table.cells, table.labels
    categories = np.flatnonzero(table.categorical).tolist()
    class_sizes = np.bincount(labels)
    class_entropy = MFEInfoTheory.ft_class_ent(labels, class_freqs=class_sizes)
    imbalance = (1 - 1 / len(class_sizes)) * np.sum(class_sizes / (len(labels) - class_sizes))
    widths = encoded_widths(table)
    between_extremes = (cells > np.fmin.reduce(cells)) & (cells < np.fmax.reduce(cells))
    return {
        "nr_inst": MFEGeneral.ft_nr_inst(cells),
        "nr_attr": MFEGeneral.ft_nr_attr(cells),
        "attr_to_inst": MFEGeneral.ft_attr_to_inst(cells),
        "inst_to_attr": MFEGeneral.ft_inst_to_attr(cells),
        "nr_cat": MFEGeneral.ft_nr_cat(categories),
        "nr_num": MFEGeneral.ft_nr_num(cells, categories),
        "cat_to_num": MFEGeneral.ft_cat_to_num(cells, categories),
        "num_to_cat": MFEGeneral.ft_num_to_cat(cells, categories),
        # pymfe would sort every column to count its values.
        "nr_bin": np.count_nonzero((widths == 1) & ~between_extremes.any(axis=0)),
        "t2": (widths.sum() + bool(categories)) / len(labels),
        "nr_class": MFEGeneral.ft_nr_class(labels),
        "freq_class": MFEGeneral.ft_freq_class(labels, class_sizes),
        "class_ent": class_entropy,
        "c1": class_entropy / np.log2(len(class_sizes)),
        "c2": 1 - 1 / imbalance,
    }
