"""Builds the wheel, installs it far from the checkout, and has it migrate and answer."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory


def output_of(*command: str | Path, **options) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def install(folder: Path) -> Path:
    pins, environment = folder / "pins.txt", folder / "environment"
    output_of("uv", "build", "--quiet", "--out-dir", folder)
    pins.write_text(output_of("uv", "export", "--frozen", "--no-emit-project", "--no-hashes"))
    output_of("uv", "venv", "--quiet", "--python", sys.executable, environment)
    wheel = next(folder.glob("*.whl"))
    output_of("uv", "pip", "install", "-q", "--python", environment, "-c", pins, wheel, cwd=folder)
    return environment / "bin" / "samo"


def main() -> None:
    example = Path("examples/churn.csv").absolute()
    with TemporaryDirectory() as folder:
        samo = install(Path(folder))
        outside = {"cwd": folder, "env": {"PATH": os.environ["PATH"], "SAMO_HOME": "home"}}
        answer = json.loads(
            output_of(samo, "recommend", example, "--target", "churned", "--json", **outside)
        )
        history = json.loads(output_of(samo, "history", "--json", **outside))
    if len(answer["ranking"]) != 9 or [item["id"] for item in history["items"]] != [answer["id"]]:
        sys.exit("The installed wheel did not rank nine algorithms and remember having done so.")


if __name__ == "__main__":
    main()
