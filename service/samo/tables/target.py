"""Which column is the target, whether it holds classes or amounts, and if it can be learnt."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.errors import InputError
from samo.tables.cells.levels import Levels
from samo.tables.cells.values import Numbers, interpret, is_untyped
from samo.tables.formats.raw import RawTable
from samo.tables.names import USUAL_TARGETS, find, matches
from samo.tables.options import Limits, ReadOptions, TaskName
from samo.tables.schema import Label
from samo.tables.wording import listed, quoted

_MOST_FRACTIONS = 10
_MOST_WHOLE_NUMBERS = 30
_JUDGED_ROWS = 20_000


def choose_target(raw: RawTable, names: list[str], options: ReadOptions, excluded: set[int]) -> int:
    if options.target is not None:
        return find(options.target, raw.names if options.target in raw.names else names)
    if raw.target is not None:
        return raw.target
    for usual in USUAL_TARGETS:
        if set(matches(usual, raw.names)) - excluded:
            return find(usual, raw.names)
    tasks = {
        at: likely_task(cells, raw.decimal)
        for at, cells in enumerate(raw.columns)
        if at not in excluded
    }
    wanted = options.task or ("classification" if "classification" in tasks.values() else None)
    plausible = [at for at, task in tasks.items() if task == (wanted or "regression")]
    if not plausible:
        raise InputError(
            f"No column looks like a target{f' for {wanted}' if wanted else ''}. Name the one to "
            "predict with `target`."
        )
    if len(plausible) > 1:
        offered = plausible if options.task else [at for at, task in tasks.items() if task]
        # The last column is the likeliest, so a long list must not lose it.
        choices = listed([names[position] for position in reversed(offered)])
        raise InputError(f"Name the target column with `target`. It could be {choices}.")
    return plausible[0]


def choose_task(
    cells: pa.ChunkedArray, decimal: str | None, asked: TaskName | None, categorical: bool
) -> tuple[TaskName, str]:
    """With the reason."""
    if categorical and asked == "regression":
        raise InputError("Regression predicts a number. Leave the target out of `categorical`.")
    if not categorical and asked != "classification" and is_continuous(cells, decimal or "."):
        return "regression", "The target is a number with many different values."
    if asked or categorical:
        return asked or "classification", "That was asked for, by name or by the metric."
    if _is_numeric(cells) and len(cells.unique()) > 2:
        return "classification", (
            "The target has few different numbers, which were taken as classes. If they are "
            "amounts, set `task` to regression."
        )
    return "classification", "The target holds labels."


def _is_numeric(cells: pa.ChunkedArray) -> bool:
    with suppress(InputError):
        return isinstance(interpret(cells[:_JUDGED_ROWS], ".", day_first=True), Numbers)
    return False


def find_class(wanted: str, classes: tuple[str, ...]) -> int:
    """By its spelling, or else as the only one that differs by case or a needless .0."""
    for plain in (str, lambda label: label.strip().casefold().removesuffix(".0")):
        if (
            len(found := [at for at, name in enumerate(classes) if plain(name) == plain(wanted)])
            == 1
        ):
            return found[0]
    raise InputError(f"There is no class {quoted(wanted)}. `positive` can be {listed(classes)}.")


def typed_labels(
    cells: pa.ChunkedArray, answers: pd.Categorical, from_file: bool
) -> tuple[Label, ...]:
    """The classes with the user's types. In a file of text, those that pandas would give them."""
    names: list[str] = list(answers.categories)
    if not is_untyped(cells):
        given = cells.take(np.unique(answers.codes, return_index=True)[1]).to_pylist()
        return tuple(
            given if all(isinstance(label, bool | int | float) for label in given) else names
        )
    if from_file and sorted(map(str.lower, names)) == ["false", "true"]:
        return tuple(name.lower() == "true" for name in names)
    if from_file and all(re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})?(\.\d+)?(?<=\d)", n) for n in names):
        numbers = pd.to_numeric(names).tolist()
        return tuple(numbers if len(set(numbers)) == len(names) else names)
    return tuple(names)


def is_continuous(cells: pa.ChunkedArray, decimal: str | None) -> bool:
    meaning = interpret(cells, decimal, day_first=True)
    if not isinstance(meaning, Numbers):
        return False
    values, counts = np.unique(meaning.values[np.isfinite(meaning.values)], return_counts=True)
    whole = (values == np.round(values)).all()
    if len(values) > max(2, counts.sum() / 2):
        return not whole or len(values) > _MOST_FRACTIONS
    if len(values) <= (_MOST_WHOLE_NUMBERS if whole else _MOST_FRACTIONS):
        return False
    # Many classes get numbered from 0 or 1; unlike counts, they have no thin tail.
    numbered = whole and values[0] in (0, 1) and values[-1] - values[0] < len(values)
    return not (numbered and counts.max() <= 10 * counts.min())


def check_classes(name: str, labels: Levels, limits: Limits) -> None:
    if len(labels.texts) == 1:
        raise InputError(
            f"The target {quoted(name)} has only one class or value, "
            f"{quoted(labels.texts[0].as_py())}. There is nothing to learn."
        )
    if labels.counts.max() < 2:
        raise InputError(
            f"No class of the target {quoted(name)} has two rows, so nothing can be learnt and "
            "then tested. Is it the right column?"
        )
    limits.enforce(classes=len(labels.texts))


def likely_task(cells: pa.ChunkedArray, decimal: str | None) -> TaskName | None:
    """What the column would be as a target, unless it could hardly be one."""
    with suppress(InputError):
        first = cells[:_JUDGED_ROWS]
        if len(cells) > _JUDGED_ROWS and len(first.unique()) > _JUDGED_ROWS / 2:
            cells = first
        if is_continuous(cells, decimal):
            meaning = interpret(cells[:_JUDGED_ROWS], decimal, day_first=True)
            return "regression" if isinstance(meaning, Numbers) and not meaning.dates else None
        counts = Levels.of(cells).counts
        return "classification" if 2 <= len(counts) <= counts.sum() / 2 else None
    return None
