from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from samo.tables.formats.files import read_file
from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import choose_rows, read_table
from samo.tables.schema import Schema

SCHEMA = TypeAdapter(Schema)


@pytest.fixture
def base():
    i = np.arange(60)
    return pd.DataFrame({"a": 3 * (i % 2) + (i % 7) / 10, "b": 7 * i % 11, "y": i % 2})


@pytest.fixture
def read(tmp_path):
    """Reads a frame (saved as CSV), text or bytes from a file whose name gives no hint."""

    def read(content, target="y", limits=None, **options):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        options, limits = ReadOptions(target=target, **options), limits or Limits()
        table = read_table(path, options, limits)
        assert_predictions_see_the_same(table, read_file(path, options, limits))
        return table

    return read


def assert_predictions_see_the_same(table, raw):
    """So every test of the reader is also one of the schema, after a trip through JSON."""
    schema = SCHEMA.validate_json(SCHEMA.dump_json(table.schema))
    assert repr(schema) == repr(table.schema)
    rows, _ = choose_rows(raw, schema.target, "")
    columns = [cells.take(rows) for cells in raw.columns]
    inputs, _ = schema.read(replace(raw, columns=columns, row_numbers=rows), strict=True)
    np.testing.assert_equal(vars(inputs), vars(table.dataset.inputs))
