"""`samo serve` as a real process on loopback, for tests and benchmarks that signal it."""

import os
import socket
import subprocess
import sys
from contextlib import suppress

import httpx
import psutil

from tests.waiting import eventually


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def have_ended(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_alive, processes))


class LiveServer:
    """Its data, scratch files and log are all in `folder`. `client` sends the admin token."""

    def __init__(self, folder, python=sys.executable, **settings):
        self._python = python
        self.scratch, self.log = folder / "scratch", folder / "log"
        self.scratch.mkdir()
        self._port = free_port()
        settings = {"home": folder / "home", "admin_token": "sesame"} | settings
        self.environment = os.environ | {"TMPDIR": str(self.scratch)}
        self.environment |= {f"SAMO_{name.upper()}": str(value) for name, value in settings.items()}
        self.client = httpx.Client(
            base_url=f"http://127.0.0.1:{self._port}",
            headers={"Authorization": f"Bearer {settings['admin_token']}"},
            timeout=120,
            trust_env=False,
            # The server closes an idle connection after five seconds, perhaps as it is reused.
            limits=httpx.Limits(keepalive_expiry=2),
        )

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(psutil.NoSuchProcess):
            self.process.terminate()
        self.process.wait()
        self.client.close()

    def start(self):
        with self.log.open("a") as log:
            command = [self._python, "-m", "samo", "serve", "--port", str(self._port)]
            self.process = psutil.Popen(command, env=self.environment, stdout=log, stderr=log)

    def wait_until_ready(self):
        def is_ready():
            assert self.process.poll() is None, self.log.read_text()
            with suppress(httpx.TransportError):
                return self.client.get("/readyz").is_success

        eventually(is_ready)

    def kill(self):
        """Kills the server alone, and waits for its children to notice."""
        children = self.process.children(recursive=True)
        self.process.kill()
        self.process.wait()
        eventually(lambda: have_ended(children), 60)

    def workers(self):
        found = []
        for child in self.process.children():
            with suppress(psutil.NoSuchProcess):
                if "--multiprocessing-fork" in child.cmdline():
                    found.append(child)
        return found

    def create_key(self, name):
        command = [self._python, "-m", "samo", "keys", "create", name]
        done = subprocess.run(command, env=self.environment, capture_output=True, check=True)
        return done.stdout.decode().strip()
