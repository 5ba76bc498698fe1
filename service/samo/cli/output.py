"""Tables for people, JSON for programs, and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic_core import to_json
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from samo.cli.text import printable

Result = TypeVar("Result")

_UNWRAPPED = 10_000


def show(result: Result, as_json: bool, for_people: Callable[[Result], None]) -> None:
    if as_json:
        sys.stdout.buffer.write(to_json(result, inf_nan_mode="null") + b"\n")
    else:
        for_people(result)


def say(line: str = "") -> None:
    print(printable(line))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Text is never read as markup, and never cut short. Columns of numbers align right."""
    cells = [[_cell(value) for value in row] for row in rows]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for position, title in enumerate(header):
        is_numeric = all(_looks_numeric(row[position]) for row in cells)
        table.add_column(Text(title), justify="right" if is_numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else _UNWRAPPED).print(table)


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.4f}"
    return "-" if value is None else printable(str(value))


def _looks_numeric(cell: str) -> bool:
    return not cell.strip("0123456789.,+-e%s ")


def print_next_cursor(cursor: str | None) -> None:
    if cursor:
        print(f"More: add --cursor {cursor}", file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float], None]]:
    """A bar on a terminal; in a log, one line for each tenth."""
    from rich.progress import Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(title, total=1)
        logged = 0

        def update(fraction: float) -> None:
            nonlocal logged
            bar.update(task, completed=fraction)
            if bar.disable and (tenths := int(fraction * 10)) > logged:
                logged = tenths
                print(f"{title}: {tenths}0%", file=sys.stderr)

        yield update
