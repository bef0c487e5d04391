"""The load generator's side of HTTP, kept light because it shares the machine with the service."""

import gc
import time
import uuid
import zlib
from collections.abc import AsyncGenerator, Awaitable, Callable
from ipaddress import IPv4Address
from typing import Any, TypeVar

import aiohttp
import orjson
import uvloop

T = TypeVar("T")


def address_of(who: str) -> str:
    """A loopback address of their own, since the limits count by address too."""
    return str(IPv4Address("127.1.0.0") + zlib.crc32(who.encode()) % 2**23)


def bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def new_key() -> dict[str, str]:
    return {"Idempotency-Key": str(uuid.uuid4())}


class Client:
    """Each token has its own address and connections. Any answer but a success raises."""

    def __init__(self, url: str) -> None:
        self._url = url
        self._sessions: dict[str, aiohttp.ClientSession] = {}
        self.address = ""  # if set, every token has this one
        self.latencies: list[float] = []

    def session(self, token: str) -> aiohttp.ClientSession:
        if token not in self._sessions:
            self._sessions[token] = aiohttp.ClientSession(
                f"{self._url}/api/v1/",
                connector=aiohttp.TCPConnector(
                    limit=0, local_addr=(self.address or address_of(token), 0)
                ),
                timeout=aiohttp.ClientTimeout(sock_read=180),
                cookie_jar=aiohttp.DummyCookieJar(),
                raise_for_status=True,
            )
        return self._sessions[token]

    async def get(self, path: str, token: str) -> Any:
        return await self._send("GET", path, token, {}, None)

    async def post(self, path: str, token: str, body: Any, *, keyed: bool = True) -> Any:
        return await self._send("POST", path, token, new_key() if keyed else {}, orjson.dumps(body))

    async def stream(self, path: str, token: str) -> AsyncGenerator[dict[str, Any]]:
        """The data of each message: an event, or a view."""
        async with self.session(token).get(path[1:], headers=bearer(token)) as response:
            unfinished = b""
            async for chunk in response.content.iter_any():  # far cheaper than line by line
                *lines, unfinished = (unfinished + chunk).split(b"\n")
                for line in lines:
                    if line.startswith(b"data: "):
                        yield orjson.loads(line[6:])

    async def close(self) -> None:
        for session in self._sessions.values():
            await session.close()

    async def _send(
        self, method: str, path: str, token: str, headers: dict[str, str], body: bytes | None
    ) -> Any:
        session, headers = self.session(token), headers | bearer(token)
        began = time.perf_counter()
        async with session.request(method, path[1:], headers=headers, data=body) as response:
            content = await response.read()
        self.latencies.append(time.perf_counter() - began)
        return orjson.loads(content)


def drive(url: str, work: Callable[[Client], Awaitable[T]]) -> T:
    async def with_client() -> T:
        client = Client(url)
        try:
            return await work(client)
        finally:
            await client.close()

    gc.disable()  # its pauses would be counted as the service's
    try:
        return uvloop.run(with_client())
    finally:
        gc.enable()
