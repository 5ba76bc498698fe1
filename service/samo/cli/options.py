"""Arguments and options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from samo.tasks.metrics import METRICS

if TYPE_CHECKING:
    from samo.app.service import Service

Command = Callable[..., None]
Given = dict[str, Any]
"""The options that the user gave, by name. The use case supplies the defaults of the rest."""

METRIC_HELP = f"One of {', '.join(METRICS)}."

File = Annotated[Path, typer.Argument(metavar="FILE", help="A table with one row per example.")]
Json = Annotated[bool, Option("--json", help="Print JSON, as the HTTP API would answer.")]
MetricName = Annotated[str, Option("--metric", metavar="METRIC", help=METRIC_HELP)]
AskedMetric = Annotated[
    str | None,
    Option("--metric", metavar="METRIC", help=f"{METRIC_HELP} By default accuracy, or rmse."),
]
Limit = Annotated[int, Option(help="Entries on the page.")]
Cursor = Annotated[str | None, Option(help="Go on where the page before ended.")]


def open_service() -> "Service":
    from samo.app.service import Service
    from samo.settings import load_settings

    return Service(load_settings())


def option_group(name: str, **options: Any) -> Callable[[Command], Command]:
    """Gives a command these options, and hands it those that were used as its argument `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gathering(**arguments: Any) -> None:
            values = {option: arguments.pop(option) for option in options}
            given = {option: value for option, value in values.items() if value is not None}
            command(**arguments, **{name: given})

        signature = inspect.signature(command)
        parameters = [each for each in signature.parameters.values() if each.name != name] + [
            inspect.Parameter(option, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for option, kind in options.items()
        ]
        gathering.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        return gathering

    return decorate


def _columns(purpose: str) -> Any:
    return Annotated[list[str] | None, Option(metavar="COLUMN", help=f"{purpose} Repeatable.")]


def _switch(flags: str, purpose: str) -> Any:
    return Annotated[bool | None, Option(flags, help=purpose)]


def _text(metavar: str, purpose: str) -> Any:
    return Annotated[str | None, Option(metavar=metavar, help=purpose)]


def _number(purpose: str) -> Any:
    return Annotated[int | None, Option(metavar="N", help=purpose)]


with_reading = option_group(
    "reading",
    target=_text("COLUMN", "The column to predict, by name or by number from 1."),
    task=_text("classification|regression", "Where the target leaves a doubt."),
    positive=_text("LABEL", "The class that precision, recall and F1 are to be of."),
    exclude=_columns("Leave a column out."),
    keep=_columns("Use a column that looks like an identifier or free text."),
    text=_columns("Read a column as free text."),
    categorical=_columns("Read a column's values as categories."),
    header=_switch("--header/--no-header", "Whether the first row holds names."),
    sheet=_text("NAME", "The sheet of a workbook, or the file in a zip archive."),
    encoding=_text("NAME", "The encoding of a text file, if the detected one is wrong."),
    decimal=_text(".|,", "The decimal mark, where 1,234 could be read both ways."),
    day_first=_switch("--day-first/--month-first", "How to read a date such as 01/02/2024."),
)

with_search = option_group(
    "search",
    recipe=_text("default|paper|fusion", "What the ensemble learns, and from which members."),
    seed=_number("Seeds the search."),
    ants=_number("Ensembles tried in each iteration of the search."),
    iterations=_number("Iterations of the search."),
    diversity=_text("NAME", "q, kappa, correlation, disagreement or double_fault."),
)

with_answering = option_group(
    "answering",
    similar_by=_text("distance|embedding", "How an answer's similar datasets are found."),
    probe_share=Annotated[
        float | None,
        Option(metavar="SHARE", help="Probe only about this share of tables, such as 0.5."),
    ],
)
