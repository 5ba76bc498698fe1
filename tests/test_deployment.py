from pathlib import Path

import yaml
from pydantic import ByteSize, TypeAdapter

from samo.app.server import Server
from samo.settings import Settings

DEPLOY = Path(__file__).parents[1] / "deploy"
DEPLOYMENT, *_ = yaml.safe_load_all((DEPLOY / "kubernetes/base/samo.yaml").read_text())
POD = DEPLOYMENT["spec"]["template"]["spec"]
[CONTAINER] = POD["containers"]
SETTINGS = Settings(
    **{each["name"].removeprefix("SAMO_").lower(): each["value"] for each in CONTAINER["env"]}
)


def test_the_memory_limit_holds_every_worker_and_the_server(empty_service):
    # The requests have a pool and so has each runner, but that for fits has a single worker.
    workers = len(Server(empty_service)._runners) * SETTINGS.workers + 1
    limit = TypeAdapter(ByteSize).validate_python(CONTAINER["resources"]["limits"]["memory"] + "B")
    assert workers * SETTINGS.worker_memory + 2 * 2**30 <= limit


def test_the_grace_periods_outlast_the_drain():
    pause = int(CONTAINER["lifecycle"]["preStop"]["exec"]["command"][-1])
    assert POD["terminationGracePeriodSeconds"] > pause + SETTINGS.request_seconds
    service = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["samo"]
    assert int(service["stop_grace_period"].removesuffix("s")) > SETTINGS.request_seconds
