"""Takes the manual's screenshot and records the OpenAPI examples, from a real server."""

import json
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from PIL import Image

from samo.api.examples import RECORDED
from samo.app.service import Service
from samo.bundled import EXAMPLE, METABASE
from samo.settings import Settings
from tests.waiting import eventually
from tests.web.browsing import launched, serving

SCREENSHOT = Path(__file__).with_name("images") / "ranking.png"
ITEMS_SHOWN, MOST_KEYS = 3, 30


def take_screenshot(address):
    with launched() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=2)
        page.goto(address)
        page.get_by_role("button", name="Try the example").click()
        page.get_by_role("button", name="Rank the classifiers").click()
        card = page.get_by_label("Prediction").bounding_box()
        page.set_viewport_size({"width": 1280, "height": round(card["y"] + card["height"]) + 19})
        page.mouse.move(0, 0)
        picture = Image.open(BytesIO(page.screenshot())).convert("RGB")
    # A palette takes a third of the space, and a flat design loses nothing by it.
    picture.quantize(method=Image.Quantize.MAXCOVERAGE).save(SCREENSHOT, optimize=True)


def record(client):
    """Successes by the name of their operation, and failures by their status."""

    def upload(path, **fields):
        return client.post(path, files={"file": (EXAMPLE.name, EXAMPLE.read_bytes())}, data=fields)

    verified = upload("/recommendations", target="churned", verify_seconds=120).json()
    job = f"/jobs/{verified['verification']['job_id']}"
    eventually(lambda: client.get(job).json()["status"] == "succeeded")
    responses = {
        "get_recommendation": client.get(f"/recommendations/{verified['id']}"),
        "get_job": client.get(job),
        "list_jobs": client.get("/jobs?limit=1"),
        "get_catalogue": client.get("/catalogue"),
        "list_history": client.get("/recommendations?limit=1"),
        "recommend": upload("/recommendations", target="churned"),
        "meta_features": upload("/meta-features", target="churned"),
        "preview_columns": upload("/columns"),
        "list_datasets": client.get("/datasets?limit=1"),
        "survey_meta_base": client.get("/meta-base"),
        "list_models": client.get("/models?limit=1"),
        "get_model": client.get(f"/models/{verified['model']['id']}"),
    }
    failures = (
        client.post("/admin/retrain"),
        client.get("/recommendations/unknown"),
        client.get("/recommendations?metric=speed"),
    )
    bodies = {name: response.raise_for_status().json() for name, response in responses.items()}
    return bodies | {str(response.status_code): response.json() for response in failures}


def shortened(value):
    if isinstance(value, list):
        return [shortened(item) for item in value[:ITEMS_SHOWN]]
    if isinstance(value, dict):
        keys = list(value)[: ITEMS_SHOWN if len(value) > MOST_KEYS else None]
        return {key: shortened(value[key]) for key in keys}
    return value


def main():
    with TemporaryDirectory() as home:
        settings = Settings(home=home, database_url=None, metabase=METABASE, workers=1)
        with Service(settings) as service, serving(service) as address:
            with httpx.Client(base_url=f"{address}/v1", timeout=300, trust_env=False) as client:
                bodies = record(client)
            take_screenshot(address)
    lines = (f"{json.dumps(name)}: {json.dumps(shortened(body))}" for name, body in bodies.items())
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
