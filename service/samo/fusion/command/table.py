"""A file as views: the reader's table, the rows that lack a label, and where each row stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from samo.arrays import Bools, Ints
from samo.errors import InputError
from samo.fusion.command.definitions import locate
from samo.notices import Notice
from samo.tables.cells.levels import Levels
from samo.tables.formats.files import read_file
from samo.tables.formats.raw import RawTable
from samo.tables.inputs import UNSEEN
from samo.tables.names import distinct_names, find
from samo.tables.options import Limits, ReadOptions
from samo.tables.reading import Table, table_from_raw
from samo.tables.report import TableReport
from samo.tables.rows import rows_to_drop
from samo.tables.schema import written
from samo.tables.target import choose_target
from samo.tables.wording import quoted

NO_VIEW = "in no view"

_REASONS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class ViewTable:
    """The labelled rows, and after them the unlabelled ones, whose label is -1."""

    features: pd.DataFrame
    labels: Ints
    classes: tuple[str, ...]
    views: dict[str, list[str]]
    """The used columns of each view."""
    present: Bools
    """(rows, views): whether the row has any cell of the view."""
    row_numbers: Ints
    identifiers: pa.ChunkedArray | None
    """The first column that names the rows, as it was saved."""
    report: TableReport
    warnings: tuple[Notice, ...]


def read_views(
    path: Path, definitions: Mapping[str, str], options: ReadOptions, limits: Limits, name: str
) -> ViewTable:
    raw = read_file(path, options, limits)
    names = distinct_names(raw.names)
    excluded, kept = ({find(n, names) for n in group} for group in (options.exclude, options.keep))
    target = choose_target(raw, names, options, excluded)
    asked = locate(definitions, names, target)
    unviewed = set(names).difference(*asked.values(), [names[target]])
    # Excluded, a column that no model will see can neither stop the reading nor raise a warning.
    changes = {
        "exclude": (*options.exclude, *unviewed),
        "keep": tuple(names[at] for at in kept if names[at] not in unviewed),
    }
    table = table_from_raw(raw, options.model_copy(update=changes), limits, name)
    views = {view: _usable(view, columns, table) for view, columns in asked.items()}

    labelled, unlabelled = _examples(raw, target)
    further, notices = _read_further(raw, table, unlabelled)
    rows = np.concatenate([labelled, unlabelled[further.index]])
    features = _joined(table.dataset.features, further)
    naming = [column.name for column in table.report.columns if column.kind == "identifier"]
    columns = tuple(
        column.model_copy(update={"reason": NO_VIEW}) if column.name in unviewed else column
        for column in table.report.columns
    )
    return ViewTable(
        features,
        np.append(table.dataset.labels, np.full(len(further), -1)),
        table.dataset.classes,
        views,
        np.column_stack([_present(features[names], table) for names in views.values()]),
        raw.row_numbers[rows],
        raw.columns[names.index(naming[0])].take(rows) if naming else None,
        table.report.model_copy(update={"columns": columns}),
        (*table.warnings, *notices),
    )


def _usable(view: str, columns: Sequence[str], table: Table) -> list[str]:
    if used := [name for name in columns if name in table.dataset.features]:
        return used
    reasons = {column.name: column.reason for column in table.report.columns}
    why = (f"{quoted(name)}: {reasons.get(name, 'empty')}" for name in columns[:_REASONS_SHOWN])
    raise InputError(
        f"The view {quoted(view)} has no column to learn from in the labelled rows "
        f"({'; '.join(why)})."
    )


def _examples(raw: RawTable, target: int) -> tuple[Ints, Ints]:
    """The positions of the rows that the reader keeps, and of those that only lack a label."""
    labels = Levels.of(raw.columns[target])
    dropped = rows_to_drop(raw, target, labels)
    labelled = np.delete(np.arange(len(labels.codes)), np.concatenate([*dropped.values()]))
    if not len(unlabelled := dropped["no label"]):
        return labelled, unlabelled
    # The reader looks for totals among labelled rows, so each of these gets a label of its own.
    codes = labels.codes.copy()
    codes[unlabelled] = len(labels.texts) + np.arange(len(unlabelled))
    texts = pa.concat_arrays([labels.texts, pa.nulls(len(unlabelled), labels.texts.type)])
    others = rows_to_drop(raw, target, Levels(texts, codes))
    return labelled, np.setdiff1d(unlabelled, np.concatenate([*others.values()]))


def _read_further(raw: RawTable, table: Table, rows: Ints) -> tuple[pd.DataFrame, list[Notice]]:
    """Reads unlabelled rows as the labelled were read. One with nothing familiar is a note."""
    known = table.dataset.features
    if not len(rows):
        return known[:0], []
    new = replace(
        raw, columns=[c.take(rows) for c in raw.columns], row_numbers=raw.row_numbers[rows]
    )
    inputs, doubts = table.schema.read(new)
    unseen = inputs.categorical & (inputs.cells == UNSEEN)
    further = pd.DataFrame(inputs.cells, columns=known.columns)
    columns = dict(zip(distinct_names(raw.names), new.columns, strict=True))
    for name, kind in known.dtypes[table.dataset.categorical].items():
        levels = further[name].map(dict(enumerate(kind.categories))).astype(object)
        further[name] = levels.mask(further[name] == UNSEEN, written(Levels.of(columns[name])))
    familiar = (~unseen & ~np.isnan(inputs.cells)).any(axis=1)
    unreadable = [doubt for doubt in doubts if doubt.code == "unreadable_values"]
    return further[familiar], [Notice(code=d.code, message=d.message) for d in unreadable]


def _joined(labelled: pd.DataFrame, unlabelled: pd.DataFrame) -> pd.DataFrame:
    if unlabelled.empty:
        return labelled
    categories = dict.fromkeys(labelled.select_dtypes("category"), "category")
    return pd.concat([labelled, unlabelled], ignore_index=True).astype(categories)


def _present(view: pd.DataFrame, table: Table) -> Bools:
    """In a view of nothing but boxes that are ticked or blank, a blank row is an answer too."""
    kinds = table.dataset.features.dtypes[view.columns]
    boxes = all(isinstance(k, pd.CategoricalDtype) and len(k.categories) == 1 for k in kinds)
    return np.asarray(view.notna().any(axis=1) | boxes)
