"""Gives each request an id, a line in the log and a place in the metrics."""

import logging
import re
import secrets
import time
from http import HTTPMethod

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samo import logs
from samo.api.metrics import Meters
from samo.api.prefix import prefix_location
from samo.api.problems import problem_response

_log = logging.getLogger(__name__)

_PLAIN_ID = re.compile(r"[A-Za-z0-9-]{1,64}")
_POLLED = ("/healthz", "/readyz", "/metrics")


class Observer:
    def __init__(self, app: ASGIApp, meters: Meters) -> None:
        self._app = app
        self._meters = meters

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        offered = Headers(scope=scope).get("x-request-id", "")
        request_id = offered if _PLAIN_ID.fullmatch(offered) else secrets.token_hex(8)
        status, started = 0, time.perf_counter()

        async def labelled(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                headers.append("X-Request-ID", request_id)
                prefix_location(scope, headers)
            await send(message)

        outer_id = logs.request_id.set(request_id)
        try:
            with self._meters.in_progress.track_inprogress():
                await self._app(scope, receive, labelled)
        except Exception:
            _log.exception("Fault")
            if not status:
                fault = f"A fault in samo. Please report the log's lines for request {request_id}."
                await problem_response(500, fault)(scope, receive, labelled)
        finally:
            self._record(scope, status, time.perf_counter() - started)
            logs.request_id.reset(outer_id)
        return None

    def _record(self, scope: Scope, status: int, seconds: float) -> None:
        # The route's pattern, as the path and the query are the caller's own text.
        route = getattr(scope.get("route"), "path", "other")
        method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
        self._meters.requests.labels(method, route, status).inc()
        self._meters.seconds.labels(method, route).observe(seconds)
        if route not in _POLLED:
            caller = scope["state"].get("caller")
            who = caller and ("admin" if caller.is_admin else caller.key_id)
            about = {"method": method, "route": route, "status": status, "key": who}
            _log.info("Request", extra=logs.fields(**about, seconds=round(seconds, 4)))
