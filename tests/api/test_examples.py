import json

import pytest
from pydantic import TypeAdapter

from samo.api import exploring, records, uploads
from samo.api.examples import RECORDED

ROUTES = {
    route.name: route for module in (exploring, records, uploads) for route in module.router.routes
}
SUCCESSES = {
    name: body for name, body in json.loads(RECORDED.read_bytes()).items() if not name.isdigit()
}


@pytest.mark.parametrize("name", SUCCESSES)
def test_a_recorded_answer_still_fits_its_type(name):
    """If not, `python -m docs.illustrate` records it again."""
    kind = TypeAdapter(ROUTES[name].response_model)
    answer = kind.dump_python(kind.validate_python(SUCCESSES[name]), mode="json")
    assert answer.keys() == SUCCESSES[name].keys()


def test_the_document_shows_answers_and_errors(client):
    responses = client.get("/openapi.json").json()["paths"]["/v1/recommendations"]["post"]
    shown = {
        status: example["value"]
        for status, response in responses["responses"].items()
        for content in response["content"].values()
        for example in content.get("examples", {}).values()
    }
    assert shown["201"]["ranking"][0]["rank"] == 1
    assert (shown["401"]["status"], shown["422"]["status"]) == (401, 422)
