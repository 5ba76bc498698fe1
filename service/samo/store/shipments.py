"""Takes in the meta-base that a release ships, around whatever the user has done."""

from pathlib import Path

import sqlalchemy as sa
from sqlalchemy import Connection

from samo.metabase.entries import CURRENT
from samo.metabase.folder import Metabase, digest_of, read_folder
from samo.store import datasets, rankers, schema
from samo.store.database import Database, take_turns, upsert
from samo.store.schema import shipments, shipped_datasets

# 0.2.0 kept no note of which models it had shipped.
_FIRST_SHIPPED = (
    *("067bb7c73d64", "13c0fd714118", "163768ff221c", "349925cfb999", "36fb09fad777"),
    *("52ee1f239cd5", "6205159d96e0", "6490fe1d97ae", "7985a554507f", "c624ee57a7e3"),
    *("d5a1b5180157", "daa1cc9f763e", "dc44c53fa8d0", "dfd60611aeb7", "e1f8dfbd0527"),
    "f6bc8f69def0",
)


def take_in(database: Database, folder: Path) -> None:
    """Once for each content, so an old replica that restarts does not undo a new one's work."""
    digest = digest_of(folder)
    seen = sa.select(shipments).filter_by(digest=digest)
    with database.reading() as connection:
        if connection.scalar(seen):
            return
    metabase = read_folder(folder)
    with database.writing() as connection:
        take_turns(connection, "meta-base")
        if not connection.scalar(seen):
            _take_datasets(connection, metabase)
            _take_models(connection, metabase)
            connection.execute(shipments.insert().values(digest=digest))


def _take_datasets(connection: Connection, metabase: Metabase) -> None:
    """Leaves out those that the user changed, removed, or has under this name or another."""
    untouched = {row.name: row.untouched for row in connection.execute(shipped_datasets.select())}
    stored = connection.execute(schema.datasets.select()).all()
    own = {row.name: row.table_digest for row in stored if not untouched.get(row.name)}
    own_tables = set(own.values())
    entering = [
        entry
        for entry in metabase.entries
        if untouched.get(entry.info.name, entry.info.name not in own)
        and entry.info.table_digest not in own_tables
    ]
    names = {entry.info.name for entry in metabase.entries} | own.keys()
    tables = {entry.info.table_digest for entry in entering}
    renamed = [row.name for row in stored if row.name not in names and row.table_digest in tables]
    datasets.remove(connection, renamed)
    datasets.save(connection, entering)
    marks = [{"name": entry.info.name, "untouched": True} for entry in entering]
    upsert(connection, shipped_datasets, marks)


def _take_models(connection: Connection, metabase: Metabase) -> None:
    """The user's own model stays active, unless this release cannot run it.

    One that was shipped gives way, even if the user has rolled back to it.
    """
    shipped = {*connection.scalars(shipments.select()), *_FIRST_SHIPPED}
    own = set(rankers.chosen_ids(connection)) - shipped
    chosen = (rankers.load(connection, each) for each in own)
    taken = {(model.plan.metric, model.plan.probe) for model in chosen if model.versions == CURRENT}
    for model in metabase.models:
        rankers.save(connection, model.id, model, metabase.snapshots[model.snapshot_id])
        if (model.plan.metric, model.plan.probe) not in taken:
            rankers.activate(connection, model.id, shipped=True)
        if model.id not in shipped:
            connection.execute(shipments.insert().values(digest=model.id))
