"""`samo serve` and `samo token`."""

import signal
import sys
from typing import Annotated

import typer
from typer import Option

from samo.cli.options import open_service

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[
        str, Option(help="On any address but loopback, every call needs a key.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Run the web page and the HTTP API, whose calls are described at /docs.

    Example: samo serve --port 8080
    """
    import uvicorn

    from samo.api.access import is_loopback
    from samo.api.application import create_app
    from samo.execution.pool import use_one_thread
    from samo.logs import start_logging

    use_one_thread()
    start_logging()
    # uvicorn drains, then sends itself the signal again. That is no failure.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with open_service() as service:
        uvicorn.run(
            create_app(service, exposed=not is_loopback(host)),
            host=host,
            port=port,
            root_path=service.settings.root_path.rstrip("/"),
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=round(service.settings.request_seconds),
        )


@app.command()
def token() -> None:
    """Print the admin token."""
    from samo.settings import admin_token, load_settings

    print(admin_token(load_settings()))
