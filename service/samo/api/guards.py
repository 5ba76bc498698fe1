"""What a request must pass before it reaches a use case."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable

import anyio
from fastapi import HTTPException, Request
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samo.api.problems import problem_response
from samo.errors import InputError, LimitError
from samo.tables.options import Limits

_SMALL_BODY_BYTES = 2**20
"""Ample for any JSON request, or for the fields that travel beside an upload."""
_STALL_SECONDS = 30.0
_SLOWEST_BYTES_PER_SECOND = 1000


async def refuse_query(request: Request) -> None:
    """Ignoring `?metric=f1` would answer another question than the one that was meant."""
    if request.query_params:
        name = next(iter(request.query_params))
        raise InputError(f"This call takes no query. Send {name!r} in the body instead.")


async def refuse_repeated_fields(request: Request, lists: Collection[str]) -> None:
    """Otherwise the last of two files, or of two targets, would silently win."""
    counts = Counter(name for name, _ in (await request.form()).multi_items())
    for name, count in counts.items():
        if count > 1 and name not in lists:
            raise InputError(f"The field {name!r} was sent {count} times. Send it once.")


class CrowdLimit:
    """Turns an upload away, unread, while too many others are in progress.

    A caller gets at most three quarters of the places that the others leave free.
    """

    def __init__(self, app: ASGIApp, most: int, is_upload: Callable[[Scope], bool]) -> None:
        self._app = app
        self._most = most
        self._held: Counter[Hashable] = Counter()
        self._is_upload = is_upload

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not self._is_upload(scope):
            return await self._app(scope, receive, send)
        caller = scope["state"]["caller"]
        if self._held[caller] >= 3 * (self._most - self._held.total()):
            busy = "The server is working on too many uploads. Send this one again shortly."
            return await problem_response(503, busy)(scope, receive, send)
        self._held[caller] += 1
        try:
            return await self._app(scope, receive, send)
        finally:
            self._held[caller] -= 1


class BodyDeadline:
    """Gives up on a body that has stopped coming, or that only drips."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        patience = _STALL_SECONDS

        async def timed() -> Message:
            nonlocal patience
            with anyio.move_on_after(patience) as waiting:
                message = await receive()
                left = waiting.deadline - anyio.current_time()
                earned = len(message.get("body", b"")) / _SLOWEST_BYTES_PER_SECOND
                # Once the body is whole, a route only listens for the caller's leaving.
                more = message.get("more_body")
                patience = min(left + earned, _STALL_SECONDS) if more else math.inf
                return message
            raise HTTPException(
                408, "The body stopped arriving. Send it again.", {"Connection": "close"}
            )

        await self._app(scope, timed if scope["type"] == "http" else receive, send)


class BodyLimit:
    """Refuses a body as soon as its declared or its received length passes the limit."""

    def __init__(self, app: ASGIApp, limits: Limits, is_upload: Callable[[Scope], bool]) -> None:
        self._app = app
        self._limits = limits
        self._is_upload = is_upload

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            if not received:
                self._check(scope, int(Headers(scope=scope).get("content-length", 0)))
            message = await receive()
            received += len(message.get("body", b""))
            self._check(scope, received)
            return message

        await self._app(scope, counted if scope["type"] == "http" else receive, send)

    def _check(self, scope: Scope, length: int) -> None:
        # FastAPI turns any other exception from reading a body into a 400.
        if length <= _SMALL_BODY_BYTES:
            return
        if not self._is_upload(scope):
            raise HTTPException(413, "The body is over 1 MiB. This call takes only a few fields.")
        try:
            self._limits.enforce(bytes=length - _SMALL_BODY_BYTES)
        except LimitError as error:
            raise HTTPException(413, str(error)) from None
