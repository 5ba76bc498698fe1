"""How a route gets at the running server."""

from typing import Annotated

from fastapi import Depends, Request

from samo.app.server import Server


async def _server(request: Request) -> Server:
    server: Server = request.state.server
    return server


Running = Annotated[Server, Depends(_server)]
