"""The command line beside plain Python: its start, a long file, and predicting one."""

import sys
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import samo
from benchmarks.speed.harness import SAMO, as_csv, header, row, run, seconds

REPEATS = 5
LONG_ROWS = 1_000_000


def compare(corpus: Path) -> None:
    header("Work", "samo, s", "Peer", "Peer, s", "Ratio")
    with TemporaryDirectory() as name:
        home = Path(name)

        def command(*arguments: object) -> float:
            return run(*SAMO, *arguments, home=home)

        usual = as_csv(corpus, "german-credit", home)
        command("recommend", usual)  # the first start fills the database
        imports = partial(run, sys.executable, "-c", "import pandas, sklearn.ensemble", home=home)
        ours, theirs = _medians(partial(command, "recommend", usual), imports)
        row(
            "`recommend`, 1,000 rows",
            ours,
            "Importing pandas and scikit-learn",
            theirs,
            ours / theirs,
        )

        table = _long_table()
        table.to_csv(long := home / "long.csv", index=False)
        table[:2000].to_csv(short := home / "short.csv", index=False)
        whole, start, reading = _medians(
            partial(command, "recommend", long),
            partial(command, "recommend", short),
            partial(seconds, partial(pd.read_csv, long)),
        )
        title = "`recommend`, a million rows less 2,000"
        row(title, whole - start, "`read_csv`", reading, (whole - start) / reading)

        command("fit", short, "--out", model := home / "model.samo")
        predictor, out = samo.load(model), home / "out.csv"
        inputs = predictor.schema.transform(table)
        whole, members = _medians(
            partial(command, "predict", model, long, "--out", out),
            partial(seconds, partial(predictor.blend.answers, inputs)),
            repeats=1,
        )
        plain = reading + seconds(partial(pd.read_csv(out).to_csv, out, index=False))
        title = f"`predict`, a million rows, less the members' {members:.1f} s"
        row(title, whole - members, "`read_csv` and `to_csv`", plain, (whole - members) / plain)


def _medians(*timed: partial[float], repeats: int = REPEATS) -> list[float]:
    """In turns, so that a slow spell falls on all alike."""
    return [*map(median, zip(*([each() for each in timed] for _ in range(repeats)), strict=True))]


def _long_table() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    cells = rng.normal(size=(17, LONG_ROWS)).round(4)
    odds = cells[0] * cells[1] + cells[2] + rng.normal(size=LONG_ROWS)
    return pd.DataFrame({f"x{at}": column for at, column in enumerate(cells)}).assign(
        town=rng.choice([f"town {number}" for number in range(40)], LONG_ROWS),
        target=np.where(odds > 0, "stays", "leaves"),
    )
