"""LIBSVM and SVMlight: a label, then index:value for whatever is not zero."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from samo.errors import InputError
from samo.tables.formats.raw import RawTable, Request
from samo.tables.formats.text import TextFile

_ROW = re.compile(r"(?:[-+.,\de]++(?!:))?+(?:\s*+(?:qid|\d++):[-+.\de]++)*+", re.IGNORECASE)
_CLOCK = re.compile(r"[012]?\d:[0-5]\d")


def is_libsvm(head: str) -> bool:
    """A class and a time of day look much the same."""
    rows = [line.partition("#")[0].strip() for line in head.split("\n", 100)[:100]]
    rows = rows[:-1] or rows
    if not all(map(_ROW.fullmatch, rows)):
        return False
    return any(":" in pair and not _CLOCK.fullmatch(pair) for row in rows for pair in row.split())


def read_libsvm(file: TextFile, request: Request) -> Iterator[RawTable]:
    """The columns are `label`, `f1`, `f2` and so on."""
    from sklearn.datasets import load_svmlight_file

    with file.source.seekable() as stream:
        request.limits.enforce(bytes=stream.seek(0, 2))
        stream.seek(0)
        matrix, labels = load_svmlight_file(stream, zero_based=True, multilabel=True)
    if max(map(len, labels)) > 1:
        raise InputError("Rows of the LIBSVM file have several labels, and samo predicts one.")
    # New rows need not mention every index that the training table did.
    known = [int(name[1:]) for name in request.known if re.fullmatch(r"f[0-9]+", name)]
    first = int(0 not in known and 0 not in matrix.indices)
    indices = range(first, max([matrix.shape[1] - 1, *known]) + 1)
    request.limits.enforce(rows=len(labels), columns=len(indices) + 1)
    matrix.resize(len(labels), indices.stop)
    label = pa.array([next(iter(own), None) for own in labels], pa.float64())
    columns = [pa.chunked_array([cells]) for cells in (label, *matrix.T.toarray("C")[first:])]
    names = ["label", *(f"f{index}" for index in indices)]
    yield RawTable(names, columns, np.arange(len(labels)) + 1, target=0, decimal=".")
