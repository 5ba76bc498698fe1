"""What a request must pass before it reaches a use case."""

import secrets
from collections import Counter
from collections.abc import Collection
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samo.errors import InputError, LimitError
from samo.tables.options import Limits

_SMALL_BODY_BYTES = 2**20
"""Ample for any JSON request, or for the fields that travel beside an upload."""

_BEARER = HTTPBearer(auto_error=False, scheme_name="AdminToken")


async def require_admin(
    request: Request, credentials: Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
) -> None:
    offered = credentials.credentials if credentials else ""
    # Starlette decoded the header as Latin-1, so this recovers the bytes that were sent.
    if not secrets.compare_digest(offered.encode("latin-1"), request.state.admin_token.encode()):
        raise HTTPException(
            401,
            f"The admin token is {'wrong' if offered else 'missing'}. Send the header "
            "Authorization: Bearer TOKEN, with SAMO_ADMIN_TOKEN or what `samo token` prints.",
            {"WWW-Authenticate": "Bearer"},
        )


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


class BodyLimit:
    """Refuses a body as soon as its declared or its received length passes the limit."""

    def __init__(self, app: ASGIApp, limits: Limits, upload_paths: Collection[str]) -> None:
        self._app = app
        self._limits = limits
        self._upload_paths = upload_paths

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
        if not scope["path"].endswith(tuple(self._upload_paths)):
            raise HTTPException(413, "The body is over 1 MiB. This call takes only a few fields.")
        try:
            self._limits.enforce(bytes=length - _SMALL_BODY_BYTES)
        except LimitError as error:
            raise HTTPException(413, str(error)) from None
