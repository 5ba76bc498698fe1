"""`samo recommend`, `samo features`, `samo history` and `samo pipeline`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from samo.cli.options import (
    METRIC_HELP,
    AskedMetric,
    Cursor,
    File,
    Given,
    Json,
    Limit,
    open_service,
    with_reading,
)
from samo.cli.text import printable
from samo.errors import InputError

if TYPE_CHECKING:
    from samo.tables.options import ReadOptions
    from samo.tables.reading import Table

app = typer.Typer()


@app.command()
@with_reading
def recommend(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="One table or several.")],
    reading: Given,
    metric: AskedMetric = None,
    probe: Annotated[bool, Option(help="Also try quick models on a small sample.")] = True,
    candidates: Annotated[
        list[str] | None, Option(metavar="A,B", help="Rank only these: names, paper or all.")
    ] = None,
    verify: Annotated[
        float | None,
        Option(metavar="SECONDS", help="Then measure them on the table, for at most this long."),
    ] = None,
    exhaustive: Annotated[
        bool, Option("--exhaustive", help="Measure all of them on every fold.")
    ] = False,
    group: Annotated[
        str | None, Option(metavar="COLUMN", help="Keep rows with one value of it in one fold.")
    ] = None,
    time: Annotated[
        str | None, Option(metavar="COLUMN", help="Train on its past, and test on its future.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Rank the candidates for a table.

    Example: samo recommend churn.csv --target churned --metric f1 --verify 30
    """
    from samo.app import verifying
    from samo.app.answers import Question
    from samo.app.measuring import check_folds, profile_here
    from samo.cli import output, printouts
    from samo.settings import load_settings
    from samo.tasks.options import SplitOptions

    question = Question.model_validate(
        {"metric": metric, "probe": probe, "candidates": candidates or None}
    )
    options = question.applied_to(SplitOptions(**reading, group=group, time=time))
    wish = verifying.VerifyOptions(verify_seconds=verify, exhaustive=exhaustive)
    seconds = wish.budget(load_settings())
    has_folds = options.fold_column is not None

    def answer_for(file: Path) -> None:
        if (seconds or has_folds) and file.exists() and not file.is_file():
            raise InputError(
                "A verification reads the table again, so it needs a file, not a pipe."
            )
        table = _read(file, options.reading())
        if has_folds:
            check_folds(file, options, load_settings().limits)
        # For one table, starting a worker would take longer than the work that it could share.
        answer = service.recommend(
            question, partial(profile_here, table, threads=service.settings.workers), options
        )
        if not as_json:
            printouts.recommendation(answer)
        if seconds:
            request = verifying.VerifyRequest.of(answer, options, seconds, exhaustive)
            with output.progress_bar("Verifying") as progress:
                standings = verifying.verify(
                    service.settings, file.resolve(), request, progress, printouts.announcer()
                )
            answer = service.keep_verification(answer, request, standings)
        output.show(answer, as_json, printouts.verification)

    with open_service() as service:
        _for_each(files, answer_for)


def _for_each(files: list[Path], work: Callable[[Path], None]) -> None:
    """Among several, a file that cannot be used is named, and the others are still done."""
    if len(files) == 1:
        work(files[0])
        return
    refused = 0
    for file in files:
        try:
            work(file)
        except InputError as error:
            refused += 1
            print(printable(f"samo: {file}: {error}"), file=sys.stderr)
        sys.stdout.flush()
    if refused:
        raise InputError(f"{refused} of {len(files)} files could not be used.")


@app.command()
@with_reading
def features(file: File, reading: Given, as_json: Json = False) -> None:
    """Measure the 150 meta-features of a table.

    Example: samo features churn.csv --target churned --json
    """
    from samo.app.answers import MetaFeatures
    from samo.app.measuring import features_alone, profile_here
    from samo.cli import output, printouts
    from samo.settings import load_settings
    from samo.tables.options import ReadOptions

    table = _read(file, ReadOptions(**reading))
    profile = profile_here(table, features_alone, load_settings().workers)
    output.show(MetaFeatures.of(profile), as_json, printouts.meta_features)


def _read(file: Path, options: "ReadOptions") -> "Table":
    from samo.app.dataset_files import name_of
    from samo.app.measuring import Source
    from samo.execution.pool import use_one_thread
    from samo.settings import load_settings

    use_one_thread()
    return Source(file, name_of(file), options, load_settings().limits).read()


@app.command()
def history(
    id: Annotated[str | None, typer.Argument(metavar="[ID]", help="Show this one in full.")] = None,
    metric: Annotated[str | None, Option(metavar="METRIC", help=METRIC_HELP)] = None,
    top_algorithm: Annotated[str | None, Option(help="Only where this one ranked first.")] = None,
    dataset: Annotated[str | None, Option(help="Only the table of this name.")] = None,
    since: Annotated[str | None, Option(help="From this ISO date or time on, in UTC.")] = None,
    before: Annotated[str | None, Option(help="Up to, but without, this date or time.")] = None,
    limit: Limit = 50,
    cursor: Cursor = None,
    as_csv: Annotated[
        bool, Option("--csv", help="Print all that pass the filters, as CSV.")
    ] = False,
    as_json: Json = False,
) -> None:
    """List past recommendations, newest first.

    Example: samo history --metric f1 --since 2026-01-01
    """
    from samo.app.answers import Recommendation
    from samo.app.exporting import history_csv
    from samo.cli import output, printouts
    from samo.store.history import HistoryFilters, HistoryQuery

    if as_csv and (as_json or id or cursor):
        raise InputError("--csv prints the whole list. Leave out --json, --cursor and the id.")
    chosen = {"metric": metric, "top_algorithm": top_algorithm, "dataset": dataset}
    filters = HistoryFilters.model_validate(chosen | {"since": since, "before": before})
    query = HistoryQuery(**dict(filters), limit=limit, cursor=cursor)
    with open_service() as service:
        if as_csv:
            sys.stdout.buffer.writelines(history_csv(service, filters))
        elif id:
            answer = Recommendation.model_validate_json(service.past_answer(id))
            if not as_json:
                printouts.recommendation(answer)
            output.show(answer, as_json, printouts.verification)
        else:
            output.show(service.list_history(query), as_json, printouts.history)


@app.command()
def pipeline(
    id: Annotated[str, typer.Argument(metavar="ID", help="A recommendation in the history.")],
    algorithm: Annotated[
        str | None, Option(help="By default the measured winner, or else the predicted one.")
    ] = None,
) -> None:
    """Print a Python script that cross-validates a candidate, then fits and saves it.

    Example: samo pipeline ID > train.py
    """
    from samo.app.exporting import ScriptQuery, pipeline_script

    query = ScriptQuery.model_validate({"algorithm": algorithm})
    with open_service() as service:
        print(pipeline_script(service, id, query), end="")
