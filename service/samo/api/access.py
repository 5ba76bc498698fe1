"""Who is calling, and whether they may. It is settled before a byte of the body is read."""

import ipaddress
import secrets
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

import anyio
from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPBearer
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from samo.api.prefix import route_path
from samo.api.problems import problem_response
from samo.errors import DatabaseError
from samo.store import keys
from samo.store.database import Database

BEARER = HTTPBearer(
    auto_error=False,
    scheme_name="Key",
    description="A key from `samo keys create NAME`, or the admin token from `samo token`",
)
"""Only tells the OpenAPI document what `Gate` does."""

# Every other path is closed, so a new route is safe before anybody thinks of it.
_OPEN_PATHS = frozenset({"/healthz", "/readyz", "/", "/docs", "/openapi.json"})
_OPEN_FOLDER = "/static/"
_ADMIN_FOLDER = "/v1/admin/"
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")
_HEADER = "Send the header Authorization: Bearer"


@dataclass(frozen=True)
class Caller:
    """With neither, this machine's own user while there are no keys."""

    key_id: str | None = None
    is_admin: bool = False

    def require_admin(self) -> None:
        if not self.is_admin:
            raise HTTPException(
                403 if self.key_id else 401,
                f"This call needs the admin token. {_HEADER} TOKEN, with SAMO_ADMIN_TOKEN or what "
                "`samo token` prints.",
            )


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Calling = Annotated[Caller, Depends(_caller)]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Gate:
    def __init__(self, app: ASGIApp, database: Database, admin_token: str, exposed: bool) -> None:
        self._app = app
        self._database = database
        self._admin_token = admin_token.encode()
        self._exposed = exposed

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        try:
            if scope["type"] != "lifespan":
                await self._admit(scope)
        except HTTPException as refusal:
            answer = problem_response(refusal.status_code, refusal.detail)
        except DatabaseError as error:
            answer = problem_response(503, str(error))
        await answer(scope, receive, send)

    async def _admit(self, scope: Scope) -> None:
        path, headers = route_path(scope), Headers(scope=scope)
        if not self._exposed:
            _refuse_foreign_host(headers)
        if path in _OPEN_PATHS or path.startswith(_OPEN_FOLDER):
            return
        if not self._exposed:
            _refuse_other_sites(headers)
        caller = scope["state"]["caller"] = await self._identify(headers)
        if path.startswith(_ADMIN_FOLDER):
            caller.require_admin()

    async def _identify(self, headers: Headers) -> Caller:
        scheme, _, credentials = headers.get("authorization", "").partition(" ")
        # Starlette decoded the header as Latin-1, so this recovers the bytes that were sent.
        secret = credentials.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
        if secrets.compare_digest(secret, self._admin_token):
            return Caller(is_admin=True)
        # A proxy makes the whole network look like this machine.
        is_local = not self._exposed and not any(name in headers for name in _PROXY_HEADERS)
        if caller := await anyio.to_thread.run_sync(self._look_up, secret, is_local):
            return caller
        raise HTTPException(
            401,
            f"The key is {'wrong or revoked' if secret else 'missing'}. {_HEADER} KEY, with one "
            "from `samo keys create NAME`, or with the admin token.",
        )

    def _look_up(self, secret: bytes, is_local: bool) -> Caller | None:
        """Nothing is cached, so a new or revoked key counts at once on every replica."""
        with self._database.reading() as connection:
            if secret and (key_id := keys.id_of(connection, secret)):
                return Caller(key_id)
            return Caller() if is_local and not keys.any_exists(connection) else None


def _refuse_foreign_host(headers: Headers) -> None:
    """A web page can point its own domain at 127.0.0.1, and would then count as the same site."""
    try:
        name = urlsplit("//" + headers.get("host", "localhost")).hostname or ""
    except ValueError:
        name = ""
    if not is_loopback(name):
        raise HTTPException(
            403,
            "The Host header does not name this machine. Call localhost or 127.0.0.1; behind a "
            "proxy, set SAMO_REQUIRE_KEYS=true.",
        )


def _refuse_other_sites(headers: Headers) -> None:
    """Browsers let any page post a form to localhost, but they say where it came from."""
    origin, site = headers.get("origin"), headers.get("sec-fetch-site", "none")
    is_foreign = origin is not None and origin.partition("://")[2] != headers.get("host")
    if is_foreign or site not in ("same-origin", "none"):
        raise HTTPException(
            403, "Another site's page may not call this server. Use its own page, or a program."
        )
