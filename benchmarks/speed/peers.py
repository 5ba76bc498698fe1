"""A whole default POST, against lazypredict and against cross-validating the nine."""

import contextlib
import io
import warnings
from pathlib import Path
from statistics import geometric_mean

import pandas as pd
from sklearn.model_selection import train_test_split

from benchmarks.speed.extraction import MOST_CELLS, MOST_CLASSES, choose
from benchmarks.speed.harness import as_csv, header, row, seconds, serving
from samo.catalogue.paper import PAPER
from samo.catalogue.registry import CATALOGUE
from samo.evaluation.validation import cross_validate
from samo.execution.pool import LocalPool
from samo.tables.reading import read_table

# Starting with the slowest keeps both cores busy, which is the fastest way to try all nine.
SLOWEST_FIRST = sorted(PAPER, key=lambda name: name not in ("mlp", "cnn", "rf", "svm"))


def compare(corpus: Path) -> None:
    header("Table", "Rows", "Columns", "POST, s", "lazypredict, s", "The nine, s", "Sooner")
    gains = []
    with serving() as server, LocalPool() as pool:
        small = as_csv(corpus, "iris", server.home)
        for _ in range(pool.workers):  # so that neither peer is charged for its imports
            try_the_nine(small, pool)
        lazypredict(small)

        for entry in [*choose(corpus, 10, 1_000, 20_000), *heavy(corpus)]:
            path = as_csv(corpus, entry["name"], server.home)
            ours = server.seconds_for(path)
            lazy, nine = lazypredict(path), try_the_nine(path, pool)
            gains.append((lazy / ours, nine / ours))
            sooner = "{:.0f}x, {:.0f}x".format(*gains[-1])
            row(entry["name"], entry["rows"], entry["attributes"], ours, lazy, nine, sooner)
    lazy, nine = map(geometric_mean, zip(*gains, strict=True))
    print(f"\nGeometric means: {lazy:.1f}x sooner than lazypredict, {nine:.1f}x than the nine.")
    for title, part in (("the first ten", gains[:10]), ("the two smallest", gains[:2])):
        print(f"Against lazypredict on {title}: {geometric_mean(g[0] for g in part):.1f}x.")


def heavy(corpus: Path) -> list[dict]:
    """The smallest table of many classes, and the two smallest of many cells, by family."""
    listed = pd.read_csv(corpus / "manifest.csv").query("1000 <= rows <= 20_000")
    listed = listed.assign(cells=listed.rows * listed.attributes).sort_values(["cells", "name"])
    many_classes = listed[listed.classes > MOST_CLASSES][:1]
    many_cells = listed[listed.cells > MOST_CELLS].drop_duplicates("family")[:2]
    return pd.concat([many_classes, many_cells]).to_dict("records")


def lazypredict(path: Path) -> float:
    from lazypredict.Supervised import LazyClassifier

    table = pd.read_csv(path)
    labels = pd.factorize(table.pop("target"))[0]
    split = train_test_split(table, labels, random_state=0)
    with (
        warnings.catch_warnings(action="ignore"),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        return seconds(lambda: LazyClassifier().fit(*split))


def try_the_nine(path: Path, pool: LocalPool) -> float:
    dataset = read_table(path).dataset

    def run() -> None:
        for task in [
            pool.submit(cross_validate, dataset, CATALOGUE[name]) for name in SLOWEST_FIRST
        ]:
            task.result()

    return seconds(run)
