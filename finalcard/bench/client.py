"""The load generator's side of HTTP, kept light because it shares the machine with the service."""

import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, TypeVar

import aiohttp
import orjson
import uvloop

T = TypeVar("T")


class Client:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session
        self.latencies: list[float] = []

    async def get(self, path: str, token: str) -> Any:
        return await self._send("GET", path, _bearer(token), None)

    async def post(self, path: str, token: str, body: Any) -> Any:
        headers = _bearer(token) | {"Idempotency-Key": uuid.uuid4().hex}
        return await self._send("POST", path, headers, orjson.dumps(body))

    async def stream(self, path: str, token: str) -> AsyncIterator[dict[str, Any]]:
        """The data of each message: an event, or a view."""
        async with self._session.get(f"/api/v1{path}", headers=_bearer(token)) as response:
            async for line in response.content:
                if line.startswith(b"data: "):
                    yield orjson.loads(line[6:])

    async def _send(self, method: str, path: str, headers: dict[str, str], body: Any) -> Any:
        began = time.perf_counter()
        async with self._session.request(
            method, f"/api/v1{path}", headers=headers, data=body
        ) as response:
            content = await response.read()
        self.latencies.append(time.perf_counter() - began)
        return orjson.loads(content)


def drive(url: str, work: Callable[[Client], Awaitable[T]]) -> T:
    """Runs `work` with a client. Any answer but a success stops the benchmark."""

    async def with_client() -> T:
        async with aiohttp.ClientSession(
            url,
            connector=aiohttp.TCPConnector(limit=0),
            timeout=aiohttp.ClientTimeout(sock_read=120),
            raise_for_status=True,
        ) as session:
            return await work(Client(session))

    return uvloop.run(with_client())


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}
