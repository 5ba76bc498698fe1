"""`samo study`: the paper's experiments, and ASlib scenarios."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from samo.cli.options import METRIC_HELP, Given, Json, open_service, with_search
from samo.tasks.metrics import PAPER_METRICS, MetricName, parse_metric

if TYPE_CHECKING:
    from samo.study.aslib.report import Report as ScenarioReport
    from samo.study.report import Report

app = typer.Typer(help="Rerun the SAMO paper's experiments, or an ASlib scenario.")


def _add_study(name: str, purpose: str, usual_metrics: Sequence[MetricName]) -> None:
    def command(
        metrics: Annotated[
            list[str] | None,
            Option("--metric", metavar="METRIC", help=f"{METRIC_HELP} Repeatable."),
        ] = None,
        seeds: Annotated[int, Option(metavar="N", help="Repeat with seeds 0 to N - 1.")] = 3,
        ants: Annotated[int, Option(metavar="N", help="Population in the paper recipe.")] = 20,
        iterations: Annotated[
            int, Option(metavar="N", help="Iterations in the paper recipe.")
        ] = 50,
        all_datasets: Annotated[
            bool, Option("--all-datasets", help="Use the whole meta-base, not the paper's part.")
        ] = False,
        split_families: Annotated[
            bool, Option("--split-families", help="Let related datasets fall in different folds.")
        ] = False,
        out: Annotated[
            Path, Option(metavar="FOLDER", help="For tables, plots and the runs to resume from.")
        ] = Path("samo-study"),
        as_json: Json = False,
    ) -> None:
        from samo.app.workers import background_pool
        from samo.cli import output
        from samo.study.design import Design
        from samo.study.rerun import run_study

        chosen = tuple(dict.fromkeys(map(parse_metric, metrics or usual_metrics)))
        design = Design(
            metrics=chosen,
            seeds=seeds,
            ants=ants,
            iterations=iterations,
            all_datasets=all_datasets,
            split_families=split_families,
        )
        with (
            open_service() as service,
            output.progress_bar("Studying") as progress,
            background_pool(service.settings) as pool,
        ):
            report = run_study(name, service.snapshot(), design, out, pool, progress)
        output.show(report, as_json, _print_report)
        print(f"The tables are in {out}.", file=sys.stderr)

    app.command(
        name,
        help=f"{purpose}\n\nTargets: {', '.join(usual_metrics)}, unless --metric names others. A"
        " stopped study goes on where it was when you run it again.\n\n"
        f"Example: samo study {name} --metric accuracy --seeds 1",
    )(command)


def _print_report(report: "Report") -> None:
    from samo.cli.output import print_table, say

    say(report.scope)
    for table in report.tables:
        say()
        say(table.title)
        print_table(table.header, table.lines)
        if table.note:
            say(table.note)


_add_study("optimizers", "Compare the hybrid ant lion optimizer with five rivals.", PAPER_METRICS)
_add_study("learners", "Compare the ensemble with single meta-learners.", PAPER_METRICS)
_add_study("sensitivity", "Vary the search's settings, and take its parts away.", ["accuracy"])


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
    output.show(report, as_json, _print_scenario)


def _print_scenario(report: "ScenarioReport") -> None:
    from samo.cli.output import print_table, say

    title, header, rows = report.table()
    say(title)
    print_table(header, rows)
    say()
    say(f"samo against the random forest: p = {report.p_value_against_forest:.2g}.")
    for note in report.notes:
        say(note)
