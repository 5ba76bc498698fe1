import numpy as np
import pandas as pd

from samo.metabase.samples import read_sample, write_sample
from samo.tables.reading import table_from_arrays


def test_a_sample_comes_back_exactly(tmp_path):
    features = pd.DataFrame(
        {"größe\n": [0.1, np.nan, 1 / 3, 1e300] * 5, "kind": ["b", None, "a", "ü"] * 5}
    )
    sample = table_from_arrays(features, ["x", "y"] * 10).dataset.take(np.array([0, 1, 3, 4]))
    write_sample(sample, tmp_path / "sample")
    again = read_sample(tmp_path / "sample")
    pd.testing.assert_frame_equal(again.features, sample.features)
    assert (again.digest(), again.classes) == (sample.digest(), sample.classes)
