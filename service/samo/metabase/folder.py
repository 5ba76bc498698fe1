"""The meta-base as a folder of plain files. metabase/README.md describes the format."""

import csv
import hashlib
import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote

from pydantic import ValidationError

from samo.errors import InputError, UnavailableError, describe_invalid
from samo.evaluation.results import CandidateResult
from samo.metabase.entries import (
    CURRENT,
    KINDS,
    DatasetInfo,
    Entry,
    Measurement,
    Score,
    pack_snapshot,
    snapshot_of,
    unpack_snapshot,
    version_of,
)
from samo.metabase.ranker import Ranker, read_ranker
from samo.metabase.snapshot import Snapshot, Versions
from samo.profiling.probe.names import Kind
from samo.spreadsheet import inert
from samo.tables.options import TaskName
from samo.tasks.metrics import MEASURED

FORMAT = 3

_MARKER = "versions.json"
_PLACES: dict[TaskName, str] = {"classification": "", "regression": "regression/"}
_OF_A_TASK = (
    *(f"{table}.csv" for table in ("datasets", *KINDS, "scores")),
    "scores/*.csv",
    "models/*.json",
    "snapshots/*.json.gz",
)
_PATTERNS = tuple(place + pattern for place in _PLACES.values() for pattern in _OF_A_TASK)


@dataclass(frozen=True)
class Metabase:
    """Datasets, the active models, and by id the snapshots that those models learnt from."""

    entries: Sequence[Entry] = ()
    models: Sequence[Ranker] = ()
    snapshots: Mapping[str, Snapshot] = field(default_factory=dict)


class _Marker(Versions, frozen=True):
    format: int = 1


def is_export(folder: Path) -> bool:
    return (folder / _MARKER).is_file()


def digest_of(folder: Path) -> str:
    """Of an export's content. Far quicker than reading it."""
    digest = hashlib.sha256()
    for path in sorted(path for pattern in (_MARKER, *_PATTERNS) for path in folder.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def write_folder(folder: Path, metabase: Metabase) -> None:
    """Replaces an earlier export and leaves other files alone. Stale measurements are left out."""
    earlier = [path for pattern in _PATTERNS for path in folder.glob(pattern)]
    if earlier and not is_export(folder):
        raise InputError(
            f"{folder} is not an exported meta-base, and {earlier[0].name} in it would be "
            "overwritten. Choose an empty folder."
        )
    files = {folder / name: content for name, content in _files(metabase)}
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.new")
        draft.write_bytes(content)
        draft.replace(path)
    for path in set(earlier) - set(files):
        path.unlink()


def _files(metabase: Metabase) -> Iterator[tuple[str, bytes]]:
    yield _MARKER, _json({"format": FORMAT, **dict(CURRENT)})
    for task, place in _PLACES.items():
        entries = sorted((e for e in metabase.entries if e.info.task == task), key=_name_of)
        models = [model for model in metabase.models if model.plan.task == task]
        if entries or models or not place:
            part = Metabase(entries, models, metabase.snapshots)
            yield from ((place + name, content) for name, content in _files_of_task(part, task))


def _name_of(entry: Entry) -> str:
    return entry.info.name


def _files_of_task(metabase: Metabase, task: TaskName) -> Iterator[tuple[str, bytes]]:
    entries, times = metabase.entries, ("fit_seconds", "predict_seconds")
    scored = ("name", "algorithm", "version", "status", "fold", *MEASURED[task], *times, "reason")
    yield "datasets.csv", _csv(DatasetInfo.model_fields, (dict(entry.info) for entry in entries))
    for kind in KINDS:
        values = {e.info.name: found for e in entries if (found := e.values(kind)) is not None}
        columns = ("name", *sorted(set().union(*values.values())))
        if kind == "rehearsal" and not values:
            continue
        yield f"{kind}.csv", _csv(columns, ({"name": name} | row for name, row in values.items()))
    by_candidate = defaultdict(list)
    for row in _score_rows(entries):
        by_candidate[quote(row["algorithm"], safe="")].append(row)
    for name, rows in by_candidate.items():
        yield f"scores/{name}.csv", _csv(scored, rows)
    snapshots = {}
    for model in metabase.models:
        snapshot = metabase.snapshots[model.snapshot_id]
        snapshots[snapshot.id] = snapshot
        name = model.plan.metric + ("" if model.plan.probe else "-no-probe")
        yield f"models/{name}.json", _json(model.model_dump() | {"snapshot_id": snapshot.id})
    for needed in snapshots.keys() - {snapshot_of(entries, task=task).id}:
        yield f"snapshots/{needed}.json.gz", pack_snapshot(snapshots[needed])


def _json(content: object) -> bytes:
    return json.dumps(content, indent=1).encode() + b"\n"


def _score_rows(entries: Iterable[Entry]) -> Iterator[dict[str, Any]]:
    for entry in entries:
        for _, score in sorted(entry.current().scores.items()):
            result, key = score.result, {"name": entry.info.name, "version": score.version}
            row = key | result.model_dump(exclude={"folds"})
            if not result.folds:
                yield row
            for number, fold in enumerate(result.folds, 1):
                yield row | {"fold": number} | fold.model_dump(exclude_none=True)


def _csv(columns: Iterable[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    lines: list[str] = []
    writer = csv.DictWriter(SimpleNamespace(write=lines.append), list(columns))
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    # Asking the writer for plain newlines would stop it from quoting a carriage return.
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines).encode()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return inert(value)


def read_folder(folder: Path, tasks: Iterable[TaskName] = _PLACES) -> Metabase:
    """A folder that nothing was exported to holds an empty meta-base."""
    if not is_export(folder):
        return Metabase()
    try:
        return _read(folder, tasks)
    except ValidationError as error:
        cause = describe_invalid(error.errors())
    except KeyError as error:
        cause = f"It lacks {error}."
    except (OSError, EOFError, TypeError, ValueError, csv.Error, zlib.error) as error:
        cause = f"{error}."
    raise InputError(f"The meta-base in {folder} is damaged. {cause} Export it again.")


def read_rankers(folder: Path) -> list[Ranker]:
    return [ranker for place in _PLACES.values() for ranker in _rankers(folder / place)]


def _rankers(folder: Path) -> list[Ranker]:
    return [read_ranker(path.read_text("utf-8")) for path in sorted(folder.glob("models/*.json"))]


def _read(folder: Path, tasks: Iterable[TaskName]) -> Metabase:
    marker = _Marker.model_validate_json((folder / _MARKER).read_bytes())
    if marker.format > FORMAT:
        raise UnavailableError(f"A newer samo exported {folder}. Upgrade samo to read it.")
    places = {task: folder / _PLACES[task] for task in tasks}
    parts = [
        _read_task(place, task, marker)
        for task, place in places.items()
        if place == folder or any(place.glob("*.csv"))
    ]
    return Metabase(
        [entry for part in parts for entry in part.entries],
        [model for part in parts for model in part.models],
        {id: snapshot for part in parts for id, snapshot in part.snapshots.items()},
    )


def _read_task(folder: Path, task: TaskName, marker: _Marker) -> Metabase:
    versions = Versions(extractor=marker.extractor, probe=marker.probe)
    infos = map(DatasetInfo.model_validate, _rows(folder, "datasets"))
    entries = {info.name: Entry(info) for info in infos}
    for kind in KINDS:
        if kind == "rehearsal" and not (folder / "rehearsal.csv").exists():
            continue
        for name, measurement in _measurements(folder, kind, versions):
            entries[name].measurements[kind] = measurement
    for name, score in _scores(folder):
        entries[name].scores[score.result.algorithm] = score

    models = _rankers(folder)
    tables = snapshot_of(entries.values(), versions, task)
    snapshots = {tables.id: tables} | {
        path.name.partition(".")[0]: unpack_snapshot(path.read_bytes())
        for path in folder.glob("snapshots/*.json.gz")
    }
    if missing := {model.snapshot_id for model in models} - snapshots.keys():
        # Format 1 hashed its tables in another way, which cannot be checked.
        if marker.format > 1 or len(missing) > 1:
            raise ValueError("Its tables are no longer the ones that its models learnt from")
        snapshots[missing.pop()] = tables
    return Metabase(list(entries.values()), models, snapshots)


def _measurements(
    folder: Path, kind: Kind, versions: Versions
) -> Iterator[tuple[str, Measurement]]:
    for row in _rows(folder, kind):
        name = row.pop("name")
        values = {column: float(cell) if cell else None for column, cell in row.items()}
        yield name, Measurement(version_of(kind, versions), values)


def _scores(folder: Path) -> Iterator[tuple[str, Score]]:
    rows_of_result = defaultdict(list)
    for path in (*folder.glob("scores.csv"), *sorted(folder.glob("scores/*.csv"))):
        for row in _rows(path.parent, path.stem):
            rows_of_result[row["name"], row["algorithm"]].append(row)
    for (name, _), rows in rows_of_result.items():
        folds = [{key: cell or None for key, cell in row.items()} for row in rows if row["fold"]]
        result = rows[0] | {"folds": folds, "reason": rows[0]["reason"] or None}
        # Format 1 had one file, with only the nine, all of version 1.
        yield name, Score(rows[0].get("version", "1"), CandidateResult.model_validate(result))


def _rows(folder: Path, table: str) -> Iterator[dict[str, str]]:
    with (folder / f"{table}.csv").open(encoding="utf-8-sig", newline="") as file:
        lines = csv.reader(file)
        header = next(lines, [])
        for line in filter(None, lines):
            if len(line) != len(header):
                raise ValueError(f"Line {lines.line_num} of {table}.csv does not fit its header")
            yield dict(zip(header, [cell.removeprefix("'") for cell in line], strict=True))
