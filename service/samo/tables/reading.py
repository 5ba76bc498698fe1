"""The reader: a file, a DataFrame or arrays in; a clean dataset and its report out.

Whatever the input, the only errors are `InputError` and its subclass `LimitError`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.arrays import Ints
from samo.errors import InputError
from samo.notices import Notice
from samo.tables.amounts import read_amounts, strata_of, summarise, wild_notices
from samo.tables.cells.levels import GAP_WORDS, Levels
from samo.tables.cells.values import is_untyped
from samo.tables.checks import class_notices, column_notices, leak_notices, size_notices
from samo.tables.columns import Column, ColumnReader, Values, tidy_spellings
from samo.tables.dataset import Dataset
from samo.tables.formats.files import read_file
from samo.tables.formats.frames import read_arrays, read_frame
from samo.tables.formats.raw import RawTable
from samo.tables.names import begins_with_index, distinct_names, find
from samo.tables.options import Limits, ReadOptions
from samo.tables.report import ColumnReport, DroppedRows, TableReport
from samo.tables.rows import EMPTY, NO_LABEL, rows_to_drop
from samo.tables.schema import Parser, Schema, written
from samo.tables.target import check_classes, choose_target, choose_task, find_class, typed_labels
from samo.tables.wording import counted, listed, quoted

_OPTIONS, _LIMITS = ReadOptions(), Limits()
_ROWS_SHOWN = 10
_CELLS_WORTH_COPYING = 5_000_000


@dataclass(frozen=True)
class Table:
    dataset: Dataset
    report: TableReport
    warnings: tuple[Notice, ...]
    schema: Schema


def read_table(
    path: Path,
    options: ReadOptions = _OPTIONS,
    limits: Limits = _LIMITS,
    *,
    name: str | None = None,
) -> Table:
    """The format comes from the content. `name` is only for the report."""
    return table_from_raw(read_file(path, options, limits), options, limits, name or path.name)


def table_from_frame(
    frame: pd.DataFrame,
    options: ReadOptions = _OPTIONS,
    limits: Limits = _LIMITS,
    *,
    name: str | None = None,
) -> Table:
    return table_from_raw(read_frame(frame, limits), options, limits, name or "table")


def table_from_arrays(
    X: Any, y: Any, options: ReadOptions = _OPTIONS, limits: Limits = _LIMITS
) -> Table:
    """`y` is the target, whatever `options.target` says."""
    options = options.model_copy(update={"target": None})
    return table_from_raw(read_arrays(X, y, limits), options, limits, "table")


def table_from_raw(raw: RawTable, options: ReadOptions, limits: Limits, name: str) -> Table:
    limits.enforce(rows=len(raw.row_numbers), columns=len(raw.names))
    if not len(raw.row_numbers):
        raise InputError("The table has a header but no rows.")
    names = distinct_names(raw.names)
    places = {name: at for at, name in enumerate(names)}  # there may be thousands to look up
    exclude, keep, categorical, text = (
        {places[wanted] if wanted in places else find(wanted, names) for wanted in group}
        for group in (options.exclude, options.keep, options.categorical, options.text)
    )
    target = choose_target(raw, names, options, exclude)
    if clash := exclude & {target, *keep, *text}:
        raise InputError(f"{quoted(names[min(clash)])} cannot be both used and excluded.")
    rows, dropped = choose_rows(raw, target, names[target])

    def cells(position: int) -> pa.ChunkedArray:
        column = raw.columns[position]
        return column if len(rows) == len(column) else column.take(rows)

    task, reason = choose_task(cells(target), raw.decimal, options.task, target in categorical)
    answers, findings, amounts, form = pd.Categorical([]), dict[str, str](), None, None
    if task == "regression":
        amounts, form = read_amounts(names[target], cells(target), raw.decimal)
        if (gaps := np.isnan(amounts)).any():
            dropped = _with_unlabelled(dropped, raw.row_numbers[rows[gaps]])
            rows, amounts = rows[~gaps], amounts[~gaps]
        labels = strata_of(amounts)
    else:
        answers, findings = _read_classes(names[target], cells(target), limits)
        labels = answers.codes.astype(np.int64)
    classes, left_out = tuple(answers.categories), len(raw.row_numbers) - len(rows)
    reader = ColumnReader(labels, task == "regression", left_out, raw.decimal, options.day_first)
    columns = [
        reader.read(
            names[at],
            cells(at),
            exclude=at in exclude,
            keep=at in keep,
            categorical=at in categorical,
            text=at in text,
            index=at == 0 and begins_with_index(raw.names),
        )
        for at in range(len(names))
        if at != target and (raw.names[at] or not _is_blank(raw.columns[at]))
    ]
    texts = [column for column in columns if column.words is not None]
    if texts and all(column.values is None for column in columns):
        # The nine and the meta-features need a column, even one that tells them nothing.
        columns[columns.index(texts[0])] = texts[0].also_as_category()
    used = _used(columns)
    counts = dict(zip(classes, np.bincount(labels).tolist(), strict=False))
    if options.positive is not None and task == "regression":
        raise InputError(f"`positive` names a class, but {quoted(names[target])} is a number.")
    positive = None if options.positive is None else find_class(options.positive, classes)
    report = TableReport(
        name=name,
        target=names[target],
        task=task,
        task_reason=reason,
        positive=None if positive is None else classes[positive],
        rows=len(labels),
        classes=len(classes),
        class_counts=counts,
        target_summary=None if amounts is None else summarise(amounts),
        columns=_column_reports(columns, names, options),
        dropped_rows=dropped,
        sheet=raw.sheet,
        encoding=raw.encoding,
    )
    warnings = (
        *leak_notices(used, labels if amounts is None else amounts),
        *raw.notices,
        *_reshaping_notices(raw.names, names, target, dropped),
        *column_notices([Column(names[target], "categorical", answers, findings), *columns]),
        *(class_notices(counts) if amounts is None else wild_notices(names[target], amounts)),
        *size_notices(len(labels)),
    )
    # Copying joins the columns into one block, which is quicker to slice but doubles the memory.
    copy = len(used) * len(labels) < _CELLS_WORTH_COPYING
    features = pd.DataFrame(used, copy=copy)
    dates = frozenset(column.name for column in columns if column.kind == "date")
    words = (
        np.column_stack([written(column.words) for column in texts if column.words])
        if texts
        else None
    )
    schema = Schema(
        names=tuple(raw.names),
        target=target,
        classes=classes,
        labels=typed_labels(cells(target), answers, raw.from_file) if classes else (),
        columns=tuple(c.parser for c in columns if c.parser and c.values is not None),
        texts=tuple(Parser(column.name) for column in texts),
        from_file=raw.from_file,
        amount=form,
    )
    strata = classes or tuple(map(str, range(labels.max() + 1)))
    dataset = Dataset(features, labels, strata, dates, words, positive, amounts=amounts)
    return Table(dataset, report, warnings, schema)


def _column_reports(
    columns: Sequence[Column], names: list[str], options: ReadOptions
) -> tuple[ColumnReport, ...]:
    roles = {names[find(wanted, names)]: role for wanted, role in options.roles().items()}
    return tuple(
        report.model_copy(update={"reason": roles[report.name]}) if report.name in roles else report
        for report in map(Column.report, columns)
    )


def choose_rows(raw: RawTable, target: int, name: str) -> tuple[Ints, tuple[DroppedRows, ...]]:
    try:
        labels = Levels.of(raw.columns[target])
    except InputError as error:
        raise InputError(f"{quoted(name)} cannot be the target. {error}") from error
    wanted = np.ones(len(labels.codes), bool)
    numbers = dict(raw.skipped)
    for reason, positions in rows_to_drop(raw, target, labels).items():
        wanted[positions] = False
        numbers[reason] = raw.row_numbers[positions].tolist()
    if not wanted.any():
        raise InputError(f"No row has a label in the target {quoted(name)}.")
    return np.flatnonzero(wanted), tuple(
        DroppedRows(reason=reason, count=len(rows), first=tuple(rows[:_ROWS_SHOWN]))
        for reason, rows in numbers.items()
        if rows
    )


def _with_unlabelled(dropped: Sequence[DroppedRows], numbers: Ints) -> tuple[DroppedRows, ...]:
    """NA may be a class, so only among amounts does it turn out to be a gap."""
    count, first = len(numbers), numbers[:_ROWS_SHOWN].tolist()
    for blank in (rows for rows in dropped if rows.reason == NO_LABEL):
        count, first = count + blank.count, sorted([*first, *blank.first])[:_ROWS_SHOWN]
    others = (rows for rows in dropped if rows.reason != NO_LABEL)
    return (DroppedRows(reason=NO_LABEL, count=count, first=tuple(first)), *others)


def _read_classes(
    name: str, cells: pa.ChunkedArray, limits: Limits
) -> tuple[pd.Categorical, dict[str, str]]:
    levels = Levels.of(cells)
    findings: dict[str, str] = {}
    if is_untyped(cells) and len(levels.texts) <= 2 * limits.max_classes:
        levels, findings = tidy_spellings(levels)
    check_classes(name, levels, limits)
    if gaps := sorted(GAP_WORDS.intersection(levels.texts.to_pylist())):
        findings["doubtful_labels"] = listed(gaps)
    return levels.categorical(), findings


def _is_blank(cells: pa.ChunkedArray) -> bool:
    """A margin or a trailing separator makes a column with neither a name nor values."""
    return is_untyped(cells) and not len(Levels.of(cells).texts)


def _used(columns: Sequence[Column]) -> dict[str, Values]:
    if used := {column.name: column.values for column in columns if column.values is not None}:
        return used
    reasons = "; ".join(f"{quoted(c.name)}: {c.report().reason}" for c in columns[:_ROWS_SHOWN])
    raise InputError(f"No column is left to learn from ({reasons or 'there is only the target'}).")


def _reshaping_notices(
    given: list[str], names: list[str], target: int, dropped: Sequence[DroppedRows]
) -> Iterator[Notice]:
    pairs = enumerate(zip(given, names, strict=True))
    if renamed := [new for at, (old, new) in pairs if old and old != new and at != target]:
        message = f"Columns that repeat a name were renamed to {listed(renamed)}."
        yield Notice(code="renamed_columns", message=message)
    parts = [
        f"{counted(rows.count, 'row')} ({rows.reason}; first at row {rows.first[0]})"
        for rows in dropped
        if rows.reason != EMPTY
    ]
    if parts:
        yield Notice(code="dropped_rows", message=f"Left out {', '.join(parts)}.")
