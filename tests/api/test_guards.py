import anyio
import pytest
from fastapi import HTTPException

from samo.api import guards

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def read_body(parts, monkeypatch):
    """`parts` are (pause, bytes). After the body comes a long wait for the caller to leave."""
    monkeypatch.setattr(guards, "_STALL_SECONDS", 0.2)
    heard = []

    async def receive():
        if not parts:
            await anyio.sleep(0.3)
            return {"type": "http.disconnect"}
        pause, size = parts.pop(0)
        if pause:
            await anyio.sleep(pause)
        return {"type": "http.request", "body": bytes(size), "more_body": bool(parts)}

    async def route(_, receive, __):
        while (message := await receive())["type"] == "http.request":
            heard.append(len(message["body"]))

    await guards.BodyDeadline(route)({"type": "http"}, receive, None)
    return heard


@pytest.mark.parametrize("parts", [[(0, 10**6), (60, 1)], [(0.05, 1)] * 99], ids=["stops", "drips"])
async def test_a_stalled_body_times_out(parts, monkeypatch):
    with pytest.raises(HTTPException, match="408"):
        await read_body(parts, monkeypatch)


async def test_a_steady_body_may_take_long_and_so_may_the_answer(monkeypatch):
    assert await read_body([(0.01, 1000)] * 30, monkeypatch) == [1000] * 30


async def test_one_caller_cannot_hold_every_place():
    entered, refused = [], []

    async def route(scope, *_):
        entered.append(scope["state"]["caller"])
        await anyio.sleep_forever()

    async def send(message):
        refused.append(message.get("status"))

    limit = guards.CrowdLimit(route, 8, lambda _: True)
    async with anyio.create_task_group() as uploads:
        for caller in "aaaaaaaabbc":
            uploads.start_soon(limit, {"type": "http", "state": {"caller": caller}}, None, send)
            await anyio.wait_all_tasks_blocked()
        uploads.cancel_scope.cancel()
    assert ("".join(entered), refused.count(503)) == ("aaaaaabb", 3)
