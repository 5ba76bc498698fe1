"""Answers that are files of any size."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import anyio
from fastapi import Request
from fastapi.responses import FileResponse
from starlette.types import Message, Receive, Scope, Send

from samo.api.forms import off_the_loop
from samo.execution.scratch import scratch_folder

_STALL_SECONDS = 60.0


class Download(FileResponse):
    """Its scratch folder goes once it is sent, or once the caller has left or stopped reading."""

    media_type = "application/octet-stream"
    chunk_size = 2**18
    _scratch: ExitStack

    @classmethod
    async def of(
        cls,
        request: Request,
        write: Callable[[Path], Path],
        name: str | None,
        media_type: str = media_type,
    ) -> "Download":
        """`write` is given a folder, and returns the file to send."""

        def prepare() -> Download:
            with ExitStack() as stack:
                path = write(stack.enter_context(scratch_folder()))
                download = cls(path, media_type=media_type, filename=name)
                download._scratch = stack.pop_all()
                return download

        return await off_the_loop(request, prepare)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def timed(message: Message) -> None:
            patience.deadline = anyio.current_time() + _STALL_SECONDS
            await send(message)

        try:
            with anyio.CancelScope() as patience:
                await super().__call__(scope, receive, timed)
        finally:
            with anyio.CancelScope(shield=True):
                await anyio.to_thread.run_sync(self._scratch.close)
