"""Which files a `metabase add` means, and what each dataset is called."""

import csv
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from samo.errors import InputError
from samo.tables.formats.suffixes import TABLE_SUFFIXES, is_table_name, without_suffixes

_MANIFEST = "manifest.csv"


@dataclass(frozen=True)
class DatasetFile:
    path: Path
    name: str
    family: str | None
    origin: str | None


def find_dataset_files(paths: Iterable[Path], family: str | None = None) -> list[DatasetFile]:
    """Files as given, and the tables directly in each folder. `family` overrides a manifest."""
    found = (file for path in paths for file in (_tables_in(path) if path.is_dir() else [path]))
    files = list(dict.fromkeys(file.absolute() for file in found))
    manifests = {folder: _manifest(folder) for folder in {file.parent for file in files}}
    described = []
    for file in files:
        name = dataset_name(name_of(file))
        row = manifests[file.parent].get(name, {})
        described.append(DatasetFile(file, name, family or row.get("family"), row.get("origin")))
    return described


def dataset_name(file_name: str) -> str:
    return without_suffixes(file_name)


def name_of(file: Path) -> str:
    """A file system allows names that are not valid text, which JSON and databases do not."""
    return os.fsencode(file.name).decode(errors="replace")


def _tables_in(folder: Path) -> list[Path]:
    tables = sorted(
        file
        for file in folder.iterdir()
        if file.is_file()
        and is_table_name(file.name)
        and file.name != _MANIFEST
        and not file.name.startswith((".", "~$"))
    )
    if not tables:
        raise InputError(f"{folder} has no file ending in {', '.join(TABLE_SUFFIXES)}.")
    return tables


def _manifest(folder: Path) -> dict[str, dict[str, str]]:
    path = folder / _MANIFEST
    if not path.is_file():
        return {}
    remedy = "Save it as UTF-8 CSV whose first line is name,family,origin."
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            separator = max(",;\t", key=file.readline().count)
            file.seek(0)
            reader = csv.DictReader(file, restval="", delimiter=separator)
            header = reader.fieldnames = [name.strip().lower() for name in reader.fieldnames or ()]
            rows = [{column: row[column].strip() for column in header} for row in reader]
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{path} cannot be read: {error}. {remedy}") from error
    if "name" not in header:
        raise InputError(f"{path} has no column called name. {remedy}")
    return {row["name"]: row for row in rows}
