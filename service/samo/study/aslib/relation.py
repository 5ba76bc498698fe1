"""One of a scenario's ARFF files, as columns that are asked for by name."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.errors import InputError
from samo.tables.cells.numbers import MISSING
from samo.tables.formats.files import read_file
from samo.tables.formats.raw import RawTable
from samo.tables.options import Limits, ReadOptions
from samo.tables.wording import quoted

_INSTANCE = "instance_id"


class Relation:
    """Every column is indexed by the instance, and then by the other `keys`, of its rows."""

    def __init__(self, path: Path, *keys: str) -> None:
        options = ReadOptions(categorical=(_INSTANCE, *keys), header=True)
        self._table = _without_blank_rows(read_file(path, options, Limits()))
        if not len(self._table.row_numbers):
            raise InputError("It has no rows.")
        labels = {key: self._labels(key) for key in (_INSTANCE, *keys, "repetition")}
        self.index = pd.MultiIndex.from_frame(pd.DataFrame(labels))
        for row in np.flatnonzero(self.index.duplicated())[:1]:
            raise InputError(
                f"Line {self._line(row)} repeats an earlier line's {' and '.join(labels)}."
            )

    def is_nominal(self, name: str) -> bool:
        return bool(pa.types.is_dictionary(self._cells(name).type))

    def text(self, name: str) -> pd.Series:
        return self._text(name).set_axis(self.index)

    def numbers(self, name: str) -> pd.Series:
        """NaN where a value is missing or infinite."""
        if pa.types.is_floating((cells := self._cells(name)).type):
            numbers = cells.to_pandas()
        else:
            text = self._text(name)
            numbers = pd.to_numeric(text, errors="coerce").astype(float)
            self.refuse(name, numbers.isna() & text.notna() & ~text.isin(MISSING), "a number")
        return numbers.where(np.isfinite(numbers)).set_axis(self.index)

    def refuse(self, name: str, wrong: pd.Series, wanted: str) -> None:
        """Names the first row, if any, whose value in this column is wrong."""
        for row in np.flatnonzero(wrong)[:1]:
            found = quoted(self._text(name).fillna("?").iloc[row])
            raise InputError(
                f"Line {self._line(row)} has {found} for {quoted(name)}, which must be {wanted}."
            )

    def _labels(self, name: str) -> pd.Series:
        labels = self._text(name)
        self.refuse(name, labels.isna(), "given")
        # An id that is declared numeric may be 7.0 in one file and 7 in the next.
        return labels if self.is_nominal(name) else labels.str.replace(r"\.0+$", "", regex=True)

    def _text(self, name: str) -> pd.Series:
        text = self._cells(name).cast(pa.string()).to_pandas().str.strip()
        return text.mask(text.isin(["?", ""]))

    def _cells(self, name: str) -> pa.ChunkedArray:
        found = [at for at, own in enumerate(self._table.names) if own == name] or [
            at for at, own in enumerate(self._table.names) if own.lower() == name.lower()
        ]
        if len(found) != 1:
            raise InputError(f"It needs one attribute {quoted(name)}, and has {len(found)}.")
        return self._table.columns[found[0]]

    def _line(self, row: int) -> int:
        return int(self._table.row_numbers[row])


def _without_blank_rows(table: RawTable) -> RawTable:
    blank = np.ones(len(table.row_numbers), bool)
    for cells in table.columns:
        if blank.any():
            blank &= (cells.cast(pa.string()).to_pandas().fillna("") == "").to_numpy()
    columns = [cells.filter(~blank) for cells in table.columns]
    return replace(table, columns=columns, row_numbers=table.row_numbers[~blank])
