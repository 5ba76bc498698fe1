"""`samo study aslib`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from samo.cli.options import Given, Json, with_search

if TYPE_CHECKING:
    from samo.study.aslib.report import Report

app = typer.Typer()


@app.command()
@with_search
def aslib(
    folder: Annotated[
        Path, Argument(metavar="FOLDER", help="A scenario, with its description.txt.")
    ],
    search: Given,
    seeds: Annotated[
        int, Option(metavar="N", min=1, max=100, help="Average this many seeds, from --seed up.")
    ] = 1,
    measure: Annotated[
        str | None, Option(metavar="NAME", help="A performance measure; by default the first.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Keep each fold's result here, to resume.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Train and score the ensemble on an ASlib scenario, with the scenario's own folds.

    Example: samo study aslib OPENML-WEKA-2017 --seeds 5
    """
    from samo.app.workers import background_pool
    from samo.cli import output
    from samo.ensemble.selection import SearchSettings
    from samo.settings import load_settings
    from samo.study.aslib.crossvalidation import study_scenario
    from samo.study.aslib.scenario import read_scenario

    settings, scenario = SearchSettings(**search), read_scenario(folder, measure)
    with (
        output.progress_bar("Cross-validating") as progress,
        background_pool(load_settings()) as pool,
    ):
        report = study_scenario(scenario, settings, seeds, out, pool, progress)
    output.show(report, as_json, _print_report)


def _print_report(report: "Report") -> None:
    from samo.cli.output import print_table, say

    title, header, rows = report.table()
    say(title)
    print_table(header, rows)
    say()
    say(f"samo against the random forest: p = {report.p_value_against_forest:.2g}.")
    for note in report.notes:
        say(note)
