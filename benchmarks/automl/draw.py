"""Draws the tables, and writes their splits where both environments can read them.

The rule was fixed before any result was seen. Tables of 200 rows or more are shuffled by a hash
of their name, and taken one to a family: every text table, then large ones until there are 12,
then smaller ones until there are 40.

Regression has only 24 set-aside families. All are taken, and the next eight in that order are held
out with them: no design choice uses them, and the benchmark's rankers must not have seen them.
"""

import hashlib
from pathlib import Path

import pandas as pd

from benchmarks.automl.tasks import TARGET, split, training_rows
from samo.ranking.evaluation import is_set_aside

TABLES = 40
LARGE_TABLES = 12
REGRESSION_TABLES = 32
FEWEST_ROWS = 200
LARGE_TRAINING_ROWS = 5_000


def export(corpus: Path, text: Path | None, work: Path, set_aside: bool) -> pd.DataFrame:
    """Without a folder of `text`, the corpus is one of regression tables."""
    if text is None:
        listed = _shuffled(_manifest(corpus, text=False))
        held_out = held_out_for_regression(listed)
        drawn = held_out if set_aside else draw(listed[~listed.family.isin(held_out.family)])
    else:
        listed = _shuffled(pd.concat([_manifest(corpus, text=False), _manifest(text, text=True)]))
        drawn = draw(listed[listed.family.map(is_set_aside) == set_aside])
    (work / "splits").mkdir(parents=True, exist_ok=True)
    rows = []
    for table in drawn.itertuples():
        train, test = split(pd.read_parquet(table.path), regression=text is None)
        for part, frame in (("train", train), ("test", test)):
            frame.to_parquet(work / "splits" / f"{table.name}.{part}.parquet", index=False)
        rows.append(
            {
                "table": table.name,
                "family": table.family,
                "origin": table.origin,
                "training_rows": len(train),
                "test_rows": len(test),
                "rows_left_out": table.rows - len(train) - len(test),
                "columns": train.shape[1] - 1,
                "classes": 0 if text is None else train[TARGET].nunique(),
                "large": table.large,
                "text": table.text,
            }
        )
    tables = pd.DataFrame(rows)
    tables.to_csv(work / "tables.csv", index=False)
    return tables


def _shuffled(listed: pd.DataFrame) -> pd.DataFrame:
    return listed.assign(
        large=listed.rows.map(training_rows) >= LARGE_TRAINING_ROWS,
        lot=listed.name.map(lambda name: hashlib.sha256(name.encode()).hexdigest()),
    ).sort_values("lot")


def held_out_for_regression(listed: pd.DataFrame) -> pd.DataFrame:
    aside = listed.family.map(is_set_aside)
    offered = pd.concat([listed[aside], listed[~aside & (listed.rows >= FEWEST_ROWS)]])
    return offered.drop_duplicates("family").head(REGRESSION_TABLES).sort_values("lot")


def draw(listed: pd.DataFrame) -> pd.DataFrame:
    pool = listed[listed.rows >= FEWEST_ROWS]

    def extend(drawn: pd.DataFrame, offered: pd.DataFrame, count: int) -> pd.DataFrame:
        fresh = offered[~offered.family.isin(drawn.family)].drop_duplicates("family")
        return pd.concat([drawn, fresh.head(count)])

    drawn = pool[pool.text].drop_duplicates("family")
    drawn = extend(drawn, pool[pool.large], LARGE_TABLES - drawn.large.sum())
    drawn = extend(drawn, pool[~pool.large], TABLES - len(drawn))
    # In shuffled order, an unfinished run is still a fair sample.
    return drawn.sort_values("lot")


def check_unseen(metabase: Path, families: set[str]) -> None:
    """A ranker that has met a table's family would flatter samo."""
    known = {name for path in metabase.rglob("datasets.csv") for name in pd.read_csv(path).family}
    if seen := sorted(filter(is_set_aside, known)):
        raise SystemExit(f"{metabase} holds {len(seen)} set-aside families, such as {seen[0]}.")
    if seen := known & families:
        print(f"The rankers saw {len(seen)} of these families: tune on this, but do not quote it.")


def _manifest(folder: Path, text: bool) -> pd.DataFrame:
    manifest = pd.read_csv(folder / "manifest.csv")
    return manifest.assign(text=text, path=[folder / f"{name}.parquet" for name in manifest.name])
