"""Which files look like tables by name. That picks them out of a folder or archive, no more."""

from pathlib import PurePath

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".data", ".dat", ".arff", ".libsvm", ".svm"),
    *(".json", ".jsonl", ".ndjson", ".parquet", ".arrow", ".feather"),
    *(".xlsx", ".xlsm", ".xls", ".ods", ".dta", ".sav", ".zsav", ".sas7bdat", ".xpt", ".zip"),
)
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".zip")


def is_table_name(name: str) -> bool:
    return any(file.suffix.lower() in TABLE_SUFFIXES for file in (PurePath(name), _unpacked(name)))


def without_suffixes(name: str) -> str:
    file = _unpacked(name)
    return file.stem if file.suffix.lower() in TABLE_SUFFIXES else file.name


def _unpacked(name: str) -> PurePath:
    file = PurePath(name)
    return file.with_suffix("") if file.suffix.lower() in _PACKED else file
