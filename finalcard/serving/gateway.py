"""The ASGI app. Django answers every request; one that it asks us to hold waits here."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress

from django.conf import settings

from finalcard.common import db, metrics
from finalcard.common.feeds import HELD, HOLD, Feed, Hold
from finalcard.common.problems import Problem
from finalcard.matches import uptime
from finalcard.serving import bridge
from finalcard.serving.bridge import Receive, Response, Scope, Send, WsgiApp
from finalcard.serving.hub import Hub, on_thread

logger = logging.getLogger(__name__)

KEEP_ALIVE_SECONDS = 15
KEEP_ALIVE = b": keep-alive\n\n"


class Gateway:
    def __init__(self, application: WsgiApp) -> None:
        self._application = application
        self._threads = ThreadPoolExecutor(settings.WEB_THREADS, "web")
        self._hub = Hub()
        self._held: Counter[str] = Counter()
        self._background: list[asyncio.Task[None]] = []

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        if not self._background:
            jobs = (self._hub.listen(), self._hub.sweep(), self._hub.sweep_all(), _beat())
            self._background = [asyncio.create_task(job) for job in jobs]
        with suppress(bridge.ClientGone):
            response, hold = await self._answer(scope, receive)
            if hold is None:
                await _send_whole(send, response)
            elif hold.wait is None:
                await self._stream(hold, response, receive, send)
            else:
                await self._long_poll(hold, response, receive, send)

    async def _answer(self, scope: Scope, receive: Receive) -> tuple[Response, Hold | None]:
        environ = await bridge.read_request(scope, receive)
        environ[HELD] = self._held
        began = time.monotonic()
        response = await asyncio.get_running_loop().run_in_executor(
            self._threads, bridge.call, self._application, environ
        )
        metrics.observe(metrics.REQUEST, str(response.status), time.monotonic() - began)
        scope.clear()  # the server keeps it for as long as the request is open
        return response, environ.pop(HOLD, None) if environ["REQUEST_METHOD"] == "GET" else None

    async def _stream(self, hold: Hold, response: Response, receive: Receive, send: Send) -> None:
        feed = hold.feed
        await _send_head(send, response)
        await _send_part(send, response.body)
        response.body, response.headers = b"", []  # thousands of these may wait for hours
        async with self._holding(hold, receive) as woken:
            while not feed.ended:
                await _send_part(send, await self._next(feed, woken, KEEP_ALIVE_SECONDS))
        await send({"type": "http.response.body"})

    async def _long_poll(
        self, hold: Hold, response: Response, receive: Receive, send: Send
    ) -> None:
        async with self._holding(hold, receive) as woken:
            response.body = await self._next(hold.feed, woken, hold.wait or 0) or response.body
        await _send_whole(send, response)

    async def _next(self, feed: Feed, woken: asyncio.Event, seconds: float) -> bytes:
        """The feed's next bytes, or none if `seconds` pass or the feed ends first."""
        until = asyncio.get_running_loop().time() + seconds
        while not feed.ended:
            try:
                if not feed.has_more:
                    async with asyncio.timeout_at(until):
                        await woken.wait()
                woken.clear()
                if not feed.ended and (chunk := await on_thread(self._threads, feed.read)):
                    return chunk
            except TimeoutError:
                break
            except (Problem, *db.DATABASE_AWAY):
                feed.ended = True  # the client connects again, and is then told why
        return b""

    @asynccontextmanager
    async def _holding(self, hold: Hold, receive: Receive) -> AsyncIterator[asyncio.Event]:
        async def end_on_disconnect() -> None:
            while (await receive())["type"] != "http.disconnect":
                pass
            hold.feed.ended = True
            woken.set()

        with self._hub.watch(hold.feed) as woken:
            listener = asyncio.create_task(end_on_disconnect())
            self._held.update(hold.owners)
            try:
                yield woken
            finally:
                listener.cancel()
                for owner in hold.owners:
                    self._held[owner] -= 1
                    if not self._held[owner]:
                        del self._held[owner]
        if listener.done():
            raise bridge.ClientGone


async def _send_head(send: Send, response: Response) -> None:
    await send(
        {"type": "http.response.start", "status": response.status, "headers": response.headers}
    )


async def _send_part(send: Send, part: bytes) -> None:
    await send({"type": "http.response.body", "body": part or KEEP_ALIVE, "more_body": True})


async def _send_whole(send: Send, response: Response) -> None:
    await _send_head(send, response)
    await send({"type": "http.response.body", "body": response.body})


async def _beat() -> None:
    thread = ThreadPoolExecutor(1, "beat")  # its own, so that a busy process is not an outage
    heartbeat = uptime.Heartbeat()
    while True:
        for chore in (heartbeat.beat, metrics.flush):
            try:
                await on_thread(thread, chore)
            except db.DATABASE_AWAY:
                pass
            except Exception:
                logger.exception("A web process's heartbeat failed")
        await asyncio.sleep(uptime.BEAT.total_seconds())
