import numpy as np
import pandas as pd
import pytest

from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import read_table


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
        return read_table(path, ReadOptions(target=target, **options), limits or Limits())

    return read
