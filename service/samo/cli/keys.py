"""`samo keys ...`"""

import sys
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from samo.cli.options import Json, open_service

if TYPE_CHECKING:
    from samo.store.keys import Key, NewKey

app = typer.Typer(
    help="API keys. Once one has been created, every HTTP call needs one.", no_args_is_help=True
)

Name = Annotated[str, typer.Argument(metavar="NAME", help="Who or what uses the key.")]


@app.command()
def create(name: Name, as_json: Json = False) -> None:
    """Create a key and print it. It cannot be shown again.

    Example: KEY=$(samo keys create alice)
    """
    from samo.cli import output
    from samo.store import keys

    with open_service() as service, service.database.writing() as connection:
        key = keys.create(connection, name)
    output.show(key, as_json, _show_new)


@app.command("list")
def list_keys(as_json: Json = False) -> None:
    """List the keys' names.

    Example: samo keys list --json
    """
    from samo.cli import output
    from samo.store import keys

    with open_service() as service, service.database.reading() as connection:
        output.show(keys.every(connection), as_json, _show_all)


@app.command()
def revoke(name: Name) -> None:
    """Stop a key from working, at once. The admin token still sees its history.

    Example: samo keys revoke alice
    """
    from samo.cli import output
    from samo.store import keys

    with open_service() as service, service.database.writing() as connection:
        keys.revoke(connection, name)
    output.say(f"Revoked {name}.")


def _show_new(key: "NewKey") -> None:
    print(key.key)
    print("Send it as Authorization: Bearer KEY. It is not shown again.", file=sys.stderr)


def _show_all(keys: list["Key"]) -> None:
    from samo.cli import output

    def minute(moment: datetime | None) -> str | None:
        return f"{moment:%Y-%m-%d %H:%M}" if moment else None

    output.print_table(
        ("Name", "Id in the log", "Created (UTC)", "Revoked"),
        ((key.name, key.id, minute(key.created_at), minute(key.revoked_at)) for key in keys),
    )
