"""The ASGI app. It gives each request to Django in the right lane, and holds the open ones."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager, suppress
from functools import partial
from io import BytesIO

from finalcard.common import addresses, db, fibres, limits, metrics, problems, request_ids
from finalcard.common.feeds import HELD, HOLD, Hold
from finalcard.common.problems import Problem
from finalcard.serving import background, bridge, lanes, optional_reads, pool
from finalcard.serving.bridge import Environ, Receive, Response, Scope, Send, WsgiApp
from finalcard.serving.hub import Hub
from finalcard.serving.lanes import ADMITTED, DEFERRED, Deferral, Lane
from finalcard.serving.queueing import Who
from finalcard.serving.watching import Watch

logger = logging.getLogger(__name__)

KEEP_ALIVE = b": keep-alive\n\n"


class Gateway:
    def __init__(self, application: WsgiApp) -> None:
        self._application = application
        self._hub: Hub | None = None
        self._held: Counter[str] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._hub is None:  # at the lifespan's start, or else with the first request
            self._hub = Hub()
            background.start()
        if scope["type"] == "lifespan":
            for _start_then_end in range(2):
                await send({"type": f"{(await receive())['type']}.complete"})
        elif scope["type"] == "http":
            environ = bridge.environ_of(scope)
            scope.clear()  # the server keeps it for as long as the request is open
            earlier = request_ids.current.set(request_ids.of(environ))
            hold, response = await self._answer(environ, receive, send)
            request_ids.current.reset(earlier)  # the tasks that feeds share are no one request's
            del environ
            if hold:
                await self._hold(hold, response, receive, send)

    async def _answer(
        self, environ: Environ, receive: Receive, send: Send
    ) -> tuple[Hold | None, Response]:
        """Sends the answer, unless the view asks for the request to be held."""
        # An upload is read only once it has been counted and has a place.
        is_upload = limits.body_limit(environ["PATH_INFO"]) > limits.BODY_BYTES
        began = time.monotonic()
        try:
            if is_upload:
                environ["wsgi.input"] = BytesIO()
            else:
                await bridge.read_body(environ, receive, BytesIO())
                began = time.monotonic()
            response = await self._call(environ)
            if deferral := environ.get(DEFERRED):
                return None, await _defer(deferral, environ, receive if is_upload else None, send)
        except Problem as problem:
            response = bridge.refusal(problem, environ)
        except db.DATABASE_AWAY as error:
            response = bridge.refusal(problems.database_away(logger, error), environ)
        metrics.observe(metrics.REQUEST, str(response.status), time.monotonic() - began)
        if environ["REQUEST_METHOD"] == "GET" and (hold := environ.pop(HOLD, None)):
            return hold, response
        if is_upload:
            await bridge.drain(receive)
        await bridge.send_whole(send, response)
        return None, response

    async def _call(self, environ: Environ) -> Response:
        path = environ["PATH_INFO"]
        if path.startswith("/api/v1/"):  # each endpoint goes on from here to its own lane
            environ[HELD] = self._held
            return await fibres.run(bridge.call, self._application, environ)
        origin = addresses.origin(environ)
        if path.startswith("/admin/"):  # it hashes passwords, and verifies whole logs
            environ[DEFERRED] = Deferral(Who(f"admin at {origin}", origin), Lane.COSTLY)
            return Response(0, [], b"")
        threads = lanes.probes if path.startswith(("/healthz", "/metrics")) else lanes.pages
        environ[optional_reads.ON_PAGE_THREAD] = True
        call = partial(bridge.call, self._application, environ)
        return await threads.run(Who(origin, origin), call)

    async def _hold(self, hold: Hold, response: Response, receive: Receive, send: Send) -> None:
        assert self._hub
        with self._counted(hold), self._hub.watch(hold.feed) as watch:
            listener = asyncio.create_task(_end_on_disconnect(receive, watch))
            try:
                if hold.wait is None:
                    await _stream(watch, response, send)
                else:
                    await _long_poll(watch, hold.wait, response, send)
            except asyncio.CancelledError:
                if not watch.is_dropped:
                    raise
            finally:
                has_hung_up = not listener.cancel()
        if has_hung_up and hold.wait is None:
            with suppress(*db.DATABASE_AWAY):
                await fibres.run(hold.feed.close)

    @contextmanager
    def _counted(self, hold: Hold) -> Iterator[None]:
        self._held.update(hold.owners)
        try:
            yield
        finally:
            for owner in hold.owners:
                self._held[owner] -= 1
                if not self._held[owner]:
                    del self._held[owner]


async def _defer(
    deferral: Deferral, environ: Environ, upload: Receive | None, send: Send
) -> Response:
    """Has the process pool answer the request, and sends that on."""
    began = time.monotonic()
    async with AsyncExitStack() as held:
        if deferral.lane is Lane.BULKY:
            await held.enter_async_context(lanes.transfers.place(deferral.who))
        if upload:
            await bridge.read_body(environ, upload, held.enter_context(pool.spool()))
        texts = {name: value for name, value in environ.items() if isinstance(value, str)}
        job = partial(bridge.call_in_pool, texts | {ADMITTED: "yes"})
        response, body = await lanes.processes.run(deferral.who, job, environ["wsgi.input"])
        metrics.observe(metrics.REQUEST, str(response.status), time.monotonic() - began)
        await bridge.send_file(send, response, held.enter_context(body))
    return response


async def _stream(watch: Watch, response: Response, send: Send) -> None:
    await bridge.send_head(send, response)
    part, response.body, response.headers = response.body, b"", []  # thousands may wait for hours
    while True:
        await send({"type": "http.response.body", "body": part or KEEP_ALIVE, "more_body": True})
        del part
        if watch.feed.ended:
            break
        part = await watch.next()
    await send({"type": "http.response.body"})


async def _long_poll(watch: Watch, seconds: float, response: Response, send: Send) -> None:
    news = b""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while not (news or watch.feed.ended):
                news = await watch.next()
    response.body = news or response.body
    await bridge.send_whole(send, response)


async def _end_on_disconnect(receive: Receive, watch: Watch) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    watch.hang_up()
