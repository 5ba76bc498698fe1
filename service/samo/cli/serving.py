"""`samo serve` and `samo token`."""

import ipaddress
from typing import Annotated

import typer
from typer import Option

from samo.cli.options import open_service

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, Option(help="On any address but loopback, every call needs the admin token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Run the web page and the HTTP API, whose calls are described at /docs.

    Example: samo serve --port 8080
    """
    import uvicorn

    from samo.api.application import create_app
    from samo.execution.pool import use_one_thread

    use_one_thread()
    with open_service() as service:
        uvicorn.run(create_app(service, exposed=not is_loopback(host)), host=host, port=port)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@app.command()
def token() -> None:
    """Print the admin token."""
    from samo.settings import admin_token, load_settings

    print(admin_token(load_settings()))
