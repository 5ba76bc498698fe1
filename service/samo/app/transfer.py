"""Moves a meta-base between the database and a folder."""

from pathlib import Path

from pydantic import BaseModel, Field
from sqlalchemy import Connection

from samo.errors import InputError
from samo.metabase.entries import CURRENT
from samo.metabase.folder import Metabase, is_export, read_folder, write_folder
from samo.store import datasets, rankers
from samo.store.database import Database, take_turns


class Exported(BaseModel, frozen=True):
    datasets: int
    models: int


class Imported(BaseModel, frozen=True):
    datasets: int
    kept: list[str] = Field(description="Datasets that differ from the folder's, and stayed")
    models: int
    activated: int


def export_folder(database: Database, folder: Path) -> Exported:
    with database.reading() as connection:
        entries = list(datasets.load(connection).values())
        active = list(rankers.active(connection).values())
        needed = {model.snapshot_id for model in active}
        snapshots = {each: rankers.load_snapshot(connection, each) for each in needed}
    write_folder(folder, Metabase(entries, active, snapshots))
    return Exported(datasets=len(entries), models=len(active))


def import_folder(database: Database, folder: Path, *, replace: bool) -> Imported:
    if not is_export(folder):
        raise InputError(f"{folder} holds no meta-base. Give what `samo metabase export` wrote.")
    metabase = read_folder(folder)
    with database.writing() as connection:
        take_turns(connection, "meta-base")
        return _merge(connection, metabase, replace=replace)


def _merge(connection: Connection, metabase: Metabase, *, replace: bool) -> Imported:
    """Without `replace`, a dataset or active model that the database already has is kept."""
    stored = datasets.load(connection, [entry.info.name for entry in metabase.entries])
    differing = [entry for entry in metabase.entries if stored.get(entry.info.name) != entry]
    kept = set() if replace else {entry.info.name for entry in differing} & set(stored)
    entering = [entry for entry in differing if entry.info.name not in kept]
    datasets.save(connection, entering)

    activated = 0
    for model in metabase.models:
        rankers.save(connection, model.id, model, metabase.snapshots[model.snapshot_id])
        is_vacant = rankers.active_id(connection, model.plan.metric, model.plan.probe) is None
        if is_vacant or (replace and model.versions == CURRENT):
            rankers.activate(connection, model.id)
            activated += 1
    return Imported(
        datasets=len(entering), kept=sorted(kept), models=len(metabase.models), activated=activated
    )
