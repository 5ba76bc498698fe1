"""Puts the reader's cleaning in front of a model, so that it predicts from a table as saved.

The result must load without samo. So its steps are pandas's own functions, and what they need to
know is learnt from what the reader made of each cell. A number or date that fits nothing learnt
raises an error.
"""

import re
import unicodedata
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from samo.tables.cells.dates import days
from samo.tables.cells.levels import BLANKS, Levels
from samo.tables.cells.numbers import MISSING, plain_numbers
from samo.tables.cells.values import is_untyped
from samo.tables.columns import GAP_WORDS
from samo.tables.formats.files import read_file
from samo.tables.names import distinct_names
from samo.tables.options import Limits
from samo.tables.reading import read_table
from samo.tables.rows import rows_to_drop
from samo.tables.wording import listed, quoted
from samo.tasks.options import SplitOptions

Steps = list[FunctionTransformer]

_PADDING = r"^[\s\x00\u200b\ufeff]+|[\s\x00\u200b\ufeff]+$"
_PANDAS_GAPS = GAP_WORDS - {"\\N"} | {"None"}
_NO_CELL = "<no cell>"
_SHORT_DATES = [s.join([*order, "%y"]) for order in (("%d", "%m"), ("%m", "%d")) for s in "/-."]
_SAMPLE = 20


def with_cleaning(model: Pipeline, path: Path | str, options: SplitOptions) -> Pipeline:
    """`model` has been fitted to what the reader made of this file."""
    table = read_table(Path(path), options.reading())
    raw = read_file(Path(path), options.reading(), Limits())
    positions = {name: at for at, name in enumerate(distinct_names(raw.names))}
    target = positions[table.report.target]
    kept = np.ones(len(raw.row_numbers), bool)
    for rows in rows_to_drop(raw, target, Levels.of(raw.columns[target])).values():
        kept[rows] = False
    kinds = {column.name: column.kind for column in table.report.columns}

    plain: list[str] = []
    parts = [(_numbers({}), plain)]
    for name, values in table.dataset.features.items():
        cells = raw.columns[positions[name]].filter(kept)
        if kinds[name] == "numeric" and (
            not is_untyped(cells) or _same(plain_numbers(cells, "."), values).all()
        ):
            plain.append(name)
            continue
        levels = Levels.of(cells)
        texts = levels.spread(np.array(levels.texts.to_pylist(), object), np.nan)
        learn = {"date": _learn_dates, "numeric": _learn_numbers}.get(kinds[name], _learn_levels)
        parts.append((learn(values.set_axis(pd.Index(texts, object))), [name]))

    cleaner = ColumnTransformer(
        [(f"part_{at}", make_pipeline(*steps), names) for at, (steps, names) in enumerate(parts)],
        verbose_feature_names_out=False,
    )
    cleaner.set_output(transform="pandas")
    cleaner.fit(pd.DataFrame(np.nan, [0], table.dataset.features.columns))
    return Pipeline(
        [("name", make_pipeline(*_renaming(raw.names))), ("clean", cleaner), *model.steps]
    )


def _step(function: Callable[..., Any], **arguments: Any) -> FunctionTransformer:
    return FunctionTransformer(function, kw_args=arguments, feature_names_out="one-to-one")


def _renaming(names: list[str]) -> Steps:
    """pandas keeps the spaces around a name, and counts unnamed columns from 0."""
    unnamed = {
        f"{prefix}{at}": ours
        for at, ours in enumerate(distinct_names(names))
        for prefix in ("", "Unnamed: ")
        if not names[at] and f"{prefix}{at}" not in names
    }
    changes = (str, str.strip, unnamed)
    return [FunctionTransformer(pd.DataFrame.rename, kw_args={"columns": c}) for c in changes]


def _rewriting(patterns: dict[str, str]) -> Steps:
    return [
        _step(pd.DataFrame.replace, to_replace=p, value=v, regex=True) for p, v in patterns.items()
    ]


def _trimming(exceptions: dict[str, Any]) -> Steps:
    return [
        _step(pd.DataFrame.astype, dtype=object),
        *_rewriting({_PADDING: ""}),
        _step(pd.DataFrame.replace, to_replace=dict.fromkeys(sorted(MISSING), np.nan) | exceptions),
    ]


def _run(steps: Steps, texts: Iterable[Any]) -> pd.Series:
    return make_pipeline(*steps).fit_transform(pd.DataFrame({"": list(texts)}, dtype=object))[""]


def _same(ours: Any, values: pd.Series) -> Any:
    return np.isclose(np.nan if ours is None else ours, values, rtol=1e-12, atol=0, equal_nan=True)


def _distinct(values: pd.Series) -> pd.Series:
    return values[values.index.notna() & ~values.index.duplicated()]


# Each `_learn` takes the reader's values, indexed by the texts that they were read from.
def _learn_numbers(values: pd.Series) -> Steps:
    """Drops the column's own currency, unit and thousands marks."""
    values = _distinct(values)
    texts = values.dropna().index.to_series()
    affixes = texts.str.extract(r"^[-+(]*([^-+(\d.,]*).*\d[.)]?(\D*?)\)?$").dropna()
    before, after = (re.escape(affixes[side].mode().get(0, "").strip()) for side in affixes)
    notations = [
        {
            r"^\((.*)\)$|^\u2212(.*)$": r"-\1\2",
            rf"^([-+]?){before}\s*|\s*{after}$": r"\1",
            rf"(?<=\d)[{thousands}'\u2019\s](?=\d{{3}}(?!\d))": "",
            re.escape(mark): ".",
        }
        for mark, thousands in (".,", ",.")
    ]

    def exceptions(notation: dict[str, str]) -> dict[str, float]:
        read = pd.to_numeric(_run(_rewriting(notation), values.index), errors="coerce")
        return dict(values[values.isna() | ~_same(read, values)])

    notation = min(notations, key=lambda notation: len(exceptions(notation)))
    return _numbers(exceptions(notation), *_rewriting(notation))


def _numbers(exceptions: dict[str, float], *notation: FunctionTransformer) -> Steps:
    return [
        *_trimming(exceptions),
        *notation,
        _step(pd.DataFrame.astype, dtype=float),
        _step(pd.DataFrame.replace, to_replace=[np.inf, -np.inf], value=np.nan),
    ]


def _learn_dates(values: pd.Series) -> Steps:
    """One fixed format, since pandas would guess the day and month afresh for each batch."""
    values = _distinct(values)
    with warnings.catch_warnings(action="ignore"):  # about guesses that ignore `dayfirst`
        guesses = [
            guess_datetime_format(text, dayfirst=order)
            for text in values.index[:_SAMPLE]
            for order in (False, True)
        ]

    def exceptions(spelling: str) -> pd.Series:
        read = pd.to_datetime(values.index, format=spelling, utc=True, errors="coerce")
        return values[values.isna() | ~_same(days(read.tz_localize(None).to_numpy()), values)]

    spellings = dict.fromkeys(["ISO8601", *filter(None, guesses), *_SHORT_DATES])
    spelling = min(spellings, key=lambda spelling: len(exceptions(spelling)))
    epoch, day = pd.Timestamp("1970-01-01", tz="UTC"), pd.Timedelta(days=1)
    zero = epoch - day * int(days(np.array([epoch.to_datetime64()]))[0])
    return [
        *_trimming({text: zero + day * value for text, value in exceptions(spelling).items()}),
        _step(pd.DataFrame.apply, func=partial(pd.to_datetime, format=spelling, utc=True)),
        _step(pd.DataFrame.sub, other=zero),
        _step(pd.DataFrame.div, other=day),
    ]


def _learn_levels(values: pd.Series) -> Steps:
    """Looks cells up by their plainest spelling that keeps the column's levels apart."""
    values = values.astype(object)
    known = _distinct(values)
    exact = [
        _step(pd.DataFrame.astype, dtype="str"),
        _step(pd.DataFrame.fillna, value=_NO_CELL),
        _step(pd.DataFrame.astype, dtype=object),
        *_rewriting({_PADDING: ""}),
    ]
    loose = [
        *exact,
        _step(pd.DataFrame.map, func=partial(unicodedata.normalize, "NFKC")),
        _step(pd.DataFrame.map, func=str.casefold),
        *_rewriting({r"\s+": " ", r"(?<=\d)\.0+$|\.$": ""}),
    ]
    merged = known.groupby(_run(loose, known.index).to_numpy()).nunique(dropna=False).max() > 1
    steps = exact if merged else loose

    # pandas reads the code 007 as 7, or as 7.0 beside a gap.
    numbers = pd.to_numeric(known.index, errors="coerce").astype(float)
    codes = known.set_axis(numbers)[numbers.notna()]
    spellings = [
        *((gap, np.nan) for gap in (*BLANKS, *sorted(GAP_WORDS))),
        *((text, level) for n, level in codes.items() for text in (str(n), f"{n:.15g}")),
        *known.items(),
        (_NO_CELL, _meaning_of_no_cell(values)),
    ]
    texts, levels = zip(*spellings, strict=True)
    # A new level becomes the empty text, which no level is.
    meanings = defaultdict(str, zip(_run(steps, texts), levels, strict=True))
    return [*steps, _step(pd.DataFrame.apply, func=methodcaller("map", meanings))]


def _meaning_of_no_cell(values: pd.Series) -> Any:
    """By default pandas blanks a level such as None, or NA for North America."""
    blanked = values[values.index.isna() | values.index.isin(_PANDAS_GAPS)]
    if blanked.nunique(dropna=False) > 1:
        warnings.warn(
            f"In the column {quoted(values.name)}, pandas.read_csv turns "
            f"{listed(sorted(blanked.dropna().unique()))} into a gap. Read new rows with "
            "keep_default_na=False.",
            stacklevel=2,
        )
        return np.nan
    return blanked.iloc[0] if len(blanked) else np.nan
