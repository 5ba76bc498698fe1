"""Examples for the OpenAPI document. The answers are real ones, recorded by docs/illustrate.py."""

import json
from pathlib import Path
from typing import Any

from fastapi import FastAPI

RECORDED = Path(__file__).with_name("examples.json")

_JSON_REQUESTS = {"retrain": {"metrics": ["f1"], "probe": True}}


def add_examples(app: FastAPI) -> None:
    generate = app.openapi

    def with_examples() -> dict[str, Any]:
        document, recorded = generate(), json.loads(RECORDED.read_bytes())
        for schema in document["components"]["schemas"].values():
            if "file" in schema.get("required", ()):
                _start_blank(schema["properties"])
        for operations in document["paths"].values():
            for operation in operations.values():
                _illustrate(operation, recorded)
                _repeat_lists(operation, document["components"]["schemas"])
        return document

    app.openapi = with_examples  # type: ignore[method-assign]


def _start_blank(fields: dict[str, Any]) -> None:
    """Left alone, the viewer would fill in an upload's optional fields with the word "string"."""
    for field in fields.values():
        if {"type": "null"} not in field.get("anyOf", ()):
            continue
        if "items" in field["anyOf"][0]:  # it cannot draw a list that may be null
            field |= {"type": "array", "items": field.pop("anyOf")[0]["items"], "default": []}
        else:
            field["examples"] = [""]


def _repeat_lists(operation: dict[str, Any], schemas: dict[str, Any]) -> None:
    """Left alone, the viewer would join the items of an upload's list with commas."""
    if form := operation.get("requestBody", {}).get("content", {}).get("multipart/form-data"):
        named = form["schema"].get("$ref", "").rpartition("/")[2]
        fields = schemas.get(named, form["schema"])["properties"]
        form["encoding"] = {
            name: {"style": "form", "explode": True}
            for name, field in fields.items()
            if field.get("type") == "array"
        }


def _illustrate(operation: dict[str, Any], recorded: dict[str, Any]) -> None:
    name = operation["operationId"]
    if request := _JSON_REQUESTS.get(name):
        operation["requestBody"]["content"]["application/json"]["example"] = request
    for status, response in operation["responses"].items():
        if example := recorded.get(name if status.startswith("2") else status):
            for content in response["content"].values():
                content["examples"] = {"Shortened": {"value": example}}
