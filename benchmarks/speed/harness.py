"""A fresh server on loopback, a stopwatch and Markdown rows."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import pandas as pd

SAMO = (sys.executable, "-m", "samo")


@dataclass
class Server:
    client: httpx.Client
    home: Path
    pid: int

    def post(self, path: Path, route: str = "recommendations", **fields: object) -> httpx.Response:
        with path.open("rb") as file:
            return self.client.post(f"/v1/{route}", files={"file": file}, data=fields)

    def seconds_for(self, path: Path, route: str = "recommendations", **fields: object) -> float:
        return seconds(lambda: self.post(path, route, **fields).raise_for_status())


@contextmanager
def serving() -> Iterator[Server]:
    """With default settings, an empty history and nothing in its cache."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with (
        TemporaryDirectory() as home,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600) as client,
        subprocess.Popen(
            [*SAMO, "serve", "--port", str(port)],
            env=os.environ | {"SAMO_HOME": home},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process,
    ):
        try:
            _wait_until_ready(client)
            yield Server(client, Path(home), process.pid)
        finally:
            process.terminate()


def _wait_until_ready(client: httpx.Client) -> None:
    for _ in range(600):
        with suppress(httpx.TransportError):
            if client.get("/readyz").is_success:
                return
        time.sleep(0.2)
    raise TimeoutError("The server did not become ready.")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run(*command: object, home: Path) -> float:
    """With compiled bytecode, as an installed package has."""
    settings = os.environ | {"SAMO_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""}
    words = [*map(str, command)]
    return seconds(lambda: subprocess.run(words, env=settings, capture_output=True, check=True))


def as_csv(corpus: Path, name: str, folder: Path) -> Path:
    """CSV is what most users send, and the slower format to read."""
    path = folder / f"{name}.csv"
    pd.read_parquet(corpus / f"{name}.parquet").to_csv(path, index=False)
    return path


def header(*titles: str) -> None:
    row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))


def row(*cells: object) -> None:
    texts = (f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)
