"""Installs the oldest release of each dependency that pyproject.toml allows, and uses samo."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.live import LiveServer

_EXAMPLE = Path("examples/churn.csv")
# Some are first used long after a recommendation.
_IMPORT_EVERYTHING = """
import importlib, pkgutil, psycopg, samo
for module in pkgutil.walk_packages(samo.__path__, "samo."):
    if module.name != "samo.__main__":
        importlib.import_module(module.name)
"""


def install(environment: Path) -> Path:
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, environment], check=True)
    # Without the project's settings, which would compile every module of every package.
    oldest = ["--no-config", "--resolution", "lowest-direct", "--python", environment]
    wanted = ["--requirements", "pyproject.toml", "--all-extras", "--editable", "."]
    subprocess.run(["uv", "pip", "install", "-q", *oldest, *wanted], check=True)
    return environment / "bin" / "python"


def check_http(python: Path, folder: Path) -> None:
    with LiveServer(folder, python, workers=1) as server:
        server.wait_until_ready()
        answer = server.client.post(
            "/v1/recommendations",
            files={"file": (_EXAMPLE.name, _EXAMPLE.read_bytes())},
            data={"target": "churned", "metric": "", "verify_seconds": ""},  # as a form sends them
        )
        assert answer.status_code == 201, answer.text
        assert answer.json()["ranking"]
        for path in (answer.headers["location"], "/v1/recommendations?limit=1", "/openapi.json"):
            server.client.get(path).raise_for_status()


def check_commands(python: Path, folder: Path) -> None:
    def samo(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
        environment = os.environ | {"SAMO_HOME": str(folder / "home")}
        command = [python, "-m", "samo", *arguments]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    answer = samo("recommend", _EXAMPLE, "--target", "churned", "--json")
    assert answer.returncode == 0, answer.stderr
    assert json.loads(answer.stdout)["ranking"]
    refusal = samo("recommend")
    assert (refusal.returncode, "Missing argument" in refusal.stderr) == (2, True), refusal.stderr


def main() -> None:
    with TemporaryDirectory() as name:
        python = install(Path(name, "environment"))
        subprocess.run([python, "-c", _IMPORT_EVERYTHING], check=True)
        check_http(python, Path(name))
        check_commands(python, Path(name))


if __name__ == "__main__":
    main()
