"""Queries on the meta-base: datasets, their features and probe, and their scores."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter
from sqlalchemy import Connection

from samo.errors import NotFoundError
from samo.evaluation.results import CandidateResult
from samo.metabase.entries import DatasetInfo, Entry, Measurement, Score
from samo.metabase.snapshot import Values
from samo.store.database import erase, upsert
from samo.store.schema import datasets, measurements, samples, scores, shipped_datasets
from samo.tables.options import TaskName

_VALUES = TypeAdapter(Values)


def save(connection: Connection, entries: Sequence[Entry]) -> None:
    """Adds to what is stored, except that a changed digest drops what was measured under it."""
    stored = _infos(connection, [entry.info.name for entry in entries])
    for info in (entry.info for entry in entries if entry.info.name in stored):
        if info.table_digest != stored[info.name].table_digest:
            connection.execute(measurements.delete().filter_by(dataset=info.name))
        if info.sample_digest != stored[info.name].sample_digest:
            connection.execute(scores.delete().filter_by(dataset=info.name))
            erase(connection, samples.delete().filter_by(owner=info.name))

    _touch(connection, stored)
    upsert(connection, datasets, [dict(entry.info) for entry in entries])
    measurement_rows = [
        _row(entry, each.version, _VALUES.dump_json(each.values).decode(), kind=kind)
        for entry in entries
        for kind, each in entry.measurements.items()
    ]
    upsert(connection, measurements, measurement_rows)
    score_rows = [
        _row(entry, each.version, each.result.model_dump_json(), algorithm=algorithm)
        for entry in entries
        for algorithm, each in entry.scores.items()
    ]
    upsert(connection, scores, score_rows)


def _row(entry: Entry, version: str, content: str, **key: str) -> dict[str, str]:
    return {"dataset": entry.info.name, "version": version, "content": content, **key}


def names_of(connection: Connection, task: TaskName) -> Sequence[str]:
    return connection.scalars(sa.select(datasets.c.name).filter_by(task=task)).all()


def load(connection: Connection, names: Collection[str] | None = None) -> dict[str, Entry]:
    """Those of the named datasets that exist, or all."""
    entries = {name: Entry(info) for name, info in _infos(connection, names).items()}
    for row in _select(connection, measurements.c.dataset, list(entries)):
        values = _VALUES.validate_json(row.content)
        entries[row.dataset].measurements[row.kind] = Measurement(row.version, values)
    for row in _select(connection, scores.c.dataset, list(entries)):
        result = CandidateResult.model_validate_json(row.content)
        entries[row.dataset].scores[row.algorithm] = Score(row.version, result)
    return entries


def following(connection: Connection, after: str | None, limit: int, task: TaskName) -> list[Entry]:
    """The next datasets in the order of their names."""
    name = datasets.c.name
    names = sa.select(name).filter_by(task=task).where(name > (after or ""))
    names = names.order_by(name).limit(limit)
    return list(load(connection, connection.scalars(names).all()).values())


def name_of_table(connection: Connection, table_digest: str) -> str | None:
    """The dataset with this content, whatever the order and the names of its rows and columns."""
    names = sa.select(datasets.c.name).filter_by(table_digest=table_digest).order_by("name")
    return connection.scalars(names).first()


def remove(connection: Connection, names: Collection[str]) -> None:
    """All of them or none. Models keep their own snapshots, so they go on answering."""
    if unknown := sorted(set(names) - set(_infos(connection, names))):
        raise NotFoundError(
            f"The meta-base has no dataset {unknown[0]!r}. `samo metabase list` shows the names."
        )
    erase(connection, datasets.delete().where(datasets.c.name.in_(names)))
    _touch(connection, names)


def _touch(connection: Connection, names: Collection[str]) -> None:
    """From now on, shipments leave these names alone."""
    touched = shipped_datasets.update().where(shipped_datasets.c.name.in_(list(names)))
    connection.execute(touched.values(untouched=False))


def _infos(connection: Connection, names: Collection[str] | None) -> dict[str, DatasetInfo]:
    rows = _select(connection, datasets.c.name, names)
    return {row.name: DatasetInfo.model_validate(row._asdict()) for row in rows}


def _select(
    connection: Connection, name: sa.ColumnElement[str], names: Collection[str] | None
) -> sa.CursorResult[Any]:
    everything = sa.select(name.table).order_by(name)
    return connection.execute(everything if names is None else everything.where(name.in_(names)))
