"""Reads a corpus and a folder of files in the wild, and checks them against their manifests.

python benchmarks/corpus_reading.py CORPUS FORMS
"""

import argparse
import csv
import time
from pathlib import Path

from samo.errors import InputError
from samo.tables.options import ReadOptions
from samo.tables.reading import read_table

NO_TARGET = "(none)"


def shape(path: Path, target: str | None) -> tuple[int, int, int] | str:
    """Labelled rows, columns beside the target and classes; or why the file is refused."""
    try:
        report = read_table(path, ReadOptions(target=target)).report
    except InputError as error:
        return str(error)
    return report.rows, len(report.columns), report.classes


def check(folder: Path, manifest: str, counts: tuple[str, str, str]) -> bool:
    with (folder / manifest).open(encoding="utf-8") as lines:
        entries = list(csv.DictReader(lines))
    right, start = 0, time.process_time()
    for entry in entries:
        path = folder / (entry.get("file") or f"{entry['name']}.parquet")
        if (target := entry.get("target_column")) == NO_TARGET:
            found = shape(path, None)
            correct = "No column looks like a class" in found
        else:
            found = shape(path, target)
            correct = found == tuple(int(entry[count]) for count in counts)
        right += correct
        if not correct:
            print(f"{path.name}: expected {[entry[count] for count in counts]}, found {found}")
    print(f"{folder.name}: {right} of {len(entries)} in {time.process_time() - start:.1f} CPU s")
    return right == len(entries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="Parquet files and manifest.csv")
    parser.add_argument("forms", type=Path, help="files of any format and index.csv")
    folders = parser.parse_args()
    passed = [
        check(folders.forms, "index.csv", ("labelled_rows", "true_attribute_count", "classes")),
        check(folders.corpus, "manifest.csv", ("rows", "attributes", "classes")),
    ]
    raise SystemExit(not all(passed))
