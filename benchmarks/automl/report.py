"""Every contender's loss and CPU time, as ratios to those of a baseline."""

import numpy as np
import pandas as pd
from scipy.stats import bootstrap, gmean

from benchmarks.automl.results import is_regression
from benchmarks.quality import print_table

# Keeps a table that everyone solves from deciding the mean. RMSE has units, and gets none.
LOSS_OFFSET = 0.005
HEADER = ["", "Tables", "Failed", "Loss", "On large tables", "On text tables", "Wins", "CPU time"]


def ratios(own: pd.DataFrame, baseline: pd.DataFrame, offset: float = LOSS_OFFSET) -> pd.DataFrame:
    """On the tables that both finished."""

    def seconds(results: pd.DataFrame) -> pd.Series:
        return results.fit_seconds + results.predict_seconds

    loss = (own.loss + offset) / (baseline.loss + offset)
    return pd.DataFrame({"loss": loss, "time": seconds(own) / seconds(baseline)}).dropna()


def outline(own: pd.DataFrame, baseline: pd.DataFrame, tables: pd.DataFrame) -> list[str]:
    own = own[own.index.isin(tables.index)]
    offset = 0 if is_regression(tables) else LOSS_OFFSET
    compared = ratios(own, baseline, offset).join(tables, how="inner")

    def subset(name: str) -> str:
        losses = compared.loss[compared[name]]
        partly = f", {len(losses)} of {tables[name].sum()}"
        return _mean(losses) + (partly if 0 < len(losses) < tables[name].sum() else "")

    return [
        str(len(compared)),
        str(own.loss.isna().sum()),
        _mean(compared.loss, interval=True),
        subset("large"),
        subset("text"),
        f"{(compared.loss < 1).mean():.0%}",
        _mean(compared.time, interval=True),
    ]


def print_summary(results: dict[str, pd.DataFrame], against: str, tables: pd.DataFrame) -> None:
    baseline = results[against].reindex(tables.index)
    title = (
        f"Geometric means of ratios to {against}, with 95% intervals. "
        f"It finished {baseline.loss.count()} of {len(tables)} tables, "
        f"in a median of {(baseline.fit_seconds + baseline.predict_seconds).median():.3g} s."
    )
    others = {name: own for name, own in results.items() if name != against}
    print_table(
        title, HEADER, [[name, *outline(own, baseline, tables)] for name, own in others.items()]
    )


def print_each(results: dict[str, pd.DataFrame], tables: pd.DataFrame) -> None:
    def cell(own: pd.DataFrame, table: str) -> str:
        if table not in own.index:
            return ""
        row = own.loc[table]
        seconds = row.fit_seconds + row.predict_seconds
        return "failed" if pd.isna(row.loss) else f"{row.loss:.4f} ({seconds:.1f} s)"

    rows = [[table, *(cell(own, table) for own in results.values())] for table in tables.index]
    print_table("Loss and CPU time on each table", ["", *results], rows)


def print_coverage(intervals: dict[str, pd.DataFrame], tables: pd.DataFrame) -> None:
    """The test's noise is taken to be the estimate's, scaled to the number of test rows."""
    rows = []
    for name, own in intervals.items():
        own = own.join(tables, how="inner")
        miss, margin = (own.loss - (own.low + own.high) / 2).abs(), (own.high - own.low) / 2
        widened = margin * np.sqrt(1 + own.training_rows / own.test_rows)
        shares = (miss <= margin, miss <= widened, own.loss > (own.low + own.high) / 2 + widened)
        rows.append([name, str(len(own)), *(f"{share.mean():.0%}" for share in shares)])
    header = ["", "Tables", "As printed", "With the test's noise", "Too hopeful"]
    print_table("How often the report's 90% interval holds the test loss", header, rows)
    for name, own in intervals.items():
        if len(held := own.reindex(tables.index, columns=["rows_held"]).rows_held.dropna()):
            print(
                f"\n{name}'s 90% prediction intervals hold {held.mean():.1%} of the test rows "
                f"on average, from {held.min():.0%} to {held.max():.0%}."
            )


def _mean(ratios: pd.Series, interval: bool = False) -> str:
    if ratios.empty:
        return "-"
    mean = f"{gmean(ratios):.3f}"
    if not interval or len(ratios) < 2:
        return mean
    resampled = bootstrap([ratios], gmean, method="percentile", rng=np.random.default_rng(0))
    return "{} ({:.3f} to {:.3f})".format(mean, *resampled.confidence_interval)
