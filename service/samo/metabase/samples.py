"""A benchmark sample as plain arrays, from which its measurements can be made again."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samo.tables.dataset import Dataset


def write_sample(sample: Dataset, path: Path) -> None:
    levels = {
        name: list(kind.categories) if is_categorical else None
        for (name, kind), is_categorical in zip(
            sample.features.dtypes.items(), sample.categorical, strict=True
        )
    }
    more = {"dates": sorted(sample.dates), "texts": sample.texts, "weights": sample.weights}
    described = {"levels": levels, "classes": sample.classes} | more
    names = json.dumps(described, default=np.ndarray.tolist).encode()
    with path.open("wb") as file:
        target: dict[str, Any] = {} if sample.amounts is None else {"amounts": sample.amounts}
        np.savez_compressed(
            file, cells=sample.matrix(), labels=sample.labels, names=names, **target
        )


def read_sample(path: Path) -> Dataset:
    with np.load(path, allow_pickle=False) as arrays:
        cells, labels, names = arrays["cells"], arrays["labels"], json.loads(arrays["names"].item())
        amounts = arrays.get("amounts")
    columns = {
        name: column
        if levels is None
        else pd.Categorical.from_codes(np.nan_to_num(column, nan=-1).astype(np.int64), levels)
        for (name, levels), column in zip(names["levels"].items(), cells.T, strict=True)
    }
    return Dataset(
        pd.DataFrame(columns),
        labels,
        tuple(names["classes"]),
        frozenset(names.get("dates", ())),
        np.array(names["texts"], object) if names.get("texts") else None,
        weights=np.array(names["weights"]) if names.get("weights") else None,
        amounts=amounts,
    )
