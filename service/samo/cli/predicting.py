"""`samo fit` and `samo predict`."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from samo.cli.options import AskedMetric, File, Given, Json, open_service, with_reading
from samo.cli.text import printable
from samo.errors import InputError

if TYPE_CHECKING:
    from samo.app.answers import Question, Recommendation
    from samo.predictors.predictor import Predictions
    from samo.tables.reading import Table

app = typer.Typer()

_SECONDS_BETWEEN_COUNTS = 5


@app.command()
@with_reading
def fit(
    file: File,
    reading: Given,
    out: Annotated[Path, Option(metavar="MODEL", help="Where to save it, such as churn.samo.")],
    metric: AskedMetric = None,
    seconds: Annotated[
        float | None, Option(metavar="S", help="A deadline. More buys a better model.")
    ] = None,
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Also score it on these labelled rows.")
    ] = None,
    candidates: Annotated[
        list[str] | None, Option(metavar="A,B", help="Train only these, or the group paper.")
    ] = None,
    blend: Annotated[bool, Option(help="Blend several, or fit the first choice alone.")] = True,
    max_latency_ms: Annotated[
        float | None, Option(metavar="MS", help="The longest that predicting one row may take.")
    ] = None,
    group: Annotated[
        str | None, Option(metavar="COLUMN", help="Keep rows with one value of it in one fold.")
    ] = None,
    time_column: Annotated[
        str | None,
        Option("--time", metavar="COLUMN", help="Train on its past, and test on its future."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Train a model on a table, and report how good it is.

    Example: samo fit churn.csv --target churned --out churn.samo
    """
    started = time.monotonic()

    from samo.app.answers import Question
    from samo.app.fitting import fit_file
    from samo.cli import output, reports
    from samo.execution.pool import use_one_thread
    from samo.predictors.options import FitOptions
    from samo.settings import load_settings
    from samo.tasks.options import SplitOptions

    question = Question.model_validate({"metric": metric, "candidates": candidates or "all"})
    options = SplitOptions(**reading, group=group, time=time_column)
    wish = FitOptions(seconds=seconds, blend=blend, max_latency_ms=max_latency_ms)
    _check_output(out, file, test)
    if options.fold_column is not None and file.exists() and not file.is_file():
        raise InputError("With --group or --time the table is read twice, so it cannot be a pipe.")
    use_one_thread()
    with output.progress_bar("Training") as progress:
        predictor = fit_file(
            file,
            question,
            options,
            wish,
            load_settings(),
            _rank,
            test=test,
            progress=progress,
            started=started,
        )
    predictor.save(out)
    output.show(predictor.report, as_json, reports.fit_report)
    print(printable(f"Saved {out}. Next: samo predict {out} FILE"), file=sys.stderr)


@app.command()
def predict(
    model: Annotated[Path, Argument(metavar="MODEL", help="A file that `samo fit` saved.")],
    file: Annotated[Path, Argument(metavar="FILE", help="New rows, with the same columns.")],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write here, and not to standard output.")
    ] = None,
    header: Annotated[
        bool | None, Option("--header/--no-header", help="Whether the first row holds names.")
    ] = None,
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    encoding: Annotated[str | None, Option(metavar="NAME", help="The file's encoding.")] = None,
    trusted: Annotated[
        list[str] | None,
        Option(metavar="TYPE", help="Let the model run the code of this type. Repeatable."),
    ] = None,
) -> None:
    """Predict each row of a table, as CSV.

    Example: samo predict churn.samo new.csv --out predictions.csv
    """
    from samo.app.predicting import as_csv, predict_file
    from samo.drafts import whole_or_nothing
    from samo.predictors.archive import load
    from samo.settings import load_settings
    from samo.tables.options import ReadOptions

    if out:
        _check_output(out, model, file)
    predictor = load(model, trusted or ())
    for notice in predictor.warnings:
        _warn(notice.message)
    given = {"header": header, "sheet": sheet, "encoding": encoding}
    options = ReadOptions.model_validate({k: v for k, v in given.items() if v is not None})
    batches = predict_file(predictor, file, load_settings().limits, options)
    lines = as_csv(predictor, _announced(batches))
    if out is None:
        sys.stdout.buffer.writelines(lines)
        return
    with whole_or_nothing(out) as output:
        output.writelines(lines)


def _rank(question: "Question", table: "Table") -> "Recommendation":
    """By the active ranker, and with no entry in the history."""
    from samo.app.answers import recommendation
    from samo.app.measuring import profile_here

    with open_service() as service:
        profile = partial(profile_here, table, threads=service.settings.workers)
        return recommendation(question, service.active_rankers.get, profile)


def _check_output(out: Path, *inputs: Path | None) -> None:
    """Before the work, which may be long."""
    if out.is_file() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise InputError(f"--out would overwrite {out}, which this command reads. Choose another.")
    if out.is_dir():
        raise InputError(f"{out} is a folder. Give --out the name of a file.")
    if not out.exists() and not os.access(out.resolve().parent, os.W_OK):
        raise InputError(f"The folder of {out} does not exist, or cannot be written to.")


def _announced(batches: "Iterable[Predictions]") -> "Iterator[Predictions]":
    rows, last = 0, time.monotonic()
    for batch in batches:
        for doubt in batch.warnings:
            _warn(doubt.message)
        rows += len(batch.predicted)
        if time.monotonic() - last > _SECONDS_BETWEEN_COUNTS:
            print(f"Predicting: {rows:,} rows so far", file=sys.stderr)
            last = time.monotonic()
        yield batch


def _warn(message: str) -> None:
    print(f"Warning: {printable(message)}", file=sys.stderr)
