"""The tree of commands, and the one place where errors become messages and exit codes."""

import sys
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from samo.cli import advising, keys, metabase, predicting, serving, study, training, views
from samo.cli.text import printable
from samo.errors import InputError, NotFoundError, SamoError, describe_invalid


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, NotFoundError) as error:
            _fail(str(error), 2)
        except SamoError as error:
            _fail(str(error), 1)
        except OSError as error:
            if error.filename is None:
                raise
            _fail(f"{error.filename}: {error.strerror}.", 2)
        except UnicodeEncodeError as error:
            _fail(f"{error.object[:80]!r} is not {error.encoding} text. Check the locale.", 2)
        except ValueError as error:
            from pydantic import ValidationError

            if not isinstance(error, ValidationError):
                raise
            _fail(describe_invalid(error.errors()), 2)


def _fail(message: str, code: int) -> NoReturn:
    print(f"samo: {printable(message)}", file=sys.stderr)
    raise typer.Exit(code)


app = typer.Typer(
    cls=_Commands,
    help="Ranks models for a table, and trains only those worth training.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(advising.app)
app.add_typer(predicting.app)
app.add_typer(serving.app)
app.add_typer(training.app)
app.add_typer(views.app)
app.add_typer(metabase.app, name="metabase")
app.add_typer(study.app, name="study")
app.add_typer(keys.app, name="keys")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"samo {version('samo')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", help="Print the version.", callback=_print_version, is_eager=True
        ),
    ] = False,
) -> None:
    pass
