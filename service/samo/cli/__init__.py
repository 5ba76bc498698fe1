"""The command line. Each command imports what it needs only when it runs."""

import atexit
import gc
import signal
import sys


def main() -> None:
    # Importing makes a million objects that last. Searching them for garbage, again and again and
    # then at the end, would take a fifth of a short command's time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    from samo.cli.application import app

    # Unwinding, rather than dying on the spot, stops the workers and deletes scratch files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    app(prog_name="samo")
