"""The command line. Each command imports what it needs only when it runs."""

import signal
import sys


def main() -> None:
    from samo.cli.application import app

    # Unwinding, rather than dying on the spot, stops the workers and deletes scratch files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    app(prog_name="samo")
