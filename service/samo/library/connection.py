"""HTTP to one samo server, whose refusals become samo's own errors again."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2

from samo.errors import (
    InputError,
    LimitError,
    NotFoundError,
    NotTrainedError,
    QueueFullError,
    SamoError,
    UnavailableError,
)

_ERRORS: dict[int, type[SamoError]] = {
    400: InputError,
    404: NotFoundError,
    409: NotTrainedError,
    413: LimitError,
    422: InputError,
    429: QueueFullError,
}
# A server gives up on a table well within this, and says so.
_TIMEOUT = httpx2.Timeout(1200, connect=10)
# The server closes an idle connection after five seconds, perhaps just as it is reused.
_LIMITS = httpx2.Limits(keepalive_expiry=2)


class Connection:
    def __init__(self, url: str, key: str | None) -> None:
        if not url.lower().startswith(("http://", "https://")):
            raise InputError("The server's address must start with http:// or https://.")
        key = (key or "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError("The key has characters that no key has. Copy it again.")
        self._http = httpx2.Client(
            base_url=f"{url.rstrip('/')}/v1",
            headers={"Authorization": f"Bearer {key}"} if key else None,
            timeout=_TIMEOUT,
            limits=_LIMITS,
        )
        self.host = self._http.base_url.netloc.decode()

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, **request: Any) -> Any:
        """The answer's JSON, if it has any."""
        with self.stream(method, path, **request) as response:
            try:
                return response.json() if response.read() else None
            except ValueError:
                raise UnavailableError(f"{self.host} does not answer as samo does.") from None

    @contextmanager
    def stream(self, method: str, path: str, **request: Any) -> Iterator[httpx2.Response]:
        try:
            with self._http.stream(method, path, **request) as response:
                if not response.is_success:
                    response.read()
                    raise self._refusal(response)
                yield response
        except httpx2.RequestError as error:
            raise UnavailableError(
                f"The call to {self.host} failed: {str(error).rstrip('.') or 'it timed out'}. "
                "Check the address, and that the server is running."
            ) from error

    def _refusal(self, response: httpx2.Response) -> SamoError:
        kind = UnavailableError if response.is_server_error else SamoError
        words = f"{self.host} answered {response.status_code} {response.reason_phrase}."
        if response.headers.get("content-type") == "application/problem+json":
            words = response.json().get("detail", words)
        return _ERRORS.get(response.status_code, kind)(words)
