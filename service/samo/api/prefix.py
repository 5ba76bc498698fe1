"""Serving under the path prefix of a proxy."""

from starlette._utils import get_route_path
from starlette.datastructures import MutableHeaders
from starlette.types import Scope


def root_path(scope: Scope) -> str:
    return str(scope.get("app_root_path", scope.get("root_path", "")))


def route_path(scope: Scope) -> str:
    """Exactly what the router matches, or a prefix could hide a call from the checks before it."""
    return get_route_path(scope)


def prefix_location(scope: Scope, headers: MutableHeaders) -> None:
    if (location := headers.get("location", "")).startswith("/"):
        headers["location"] = root_path(scope) + location
