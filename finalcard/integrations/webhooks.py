"""Sending an app its deliveries, signed as Standard Webhooks describes."""

import asyncio
import base64
import hmac
import ssl
import time
from functools import cache
from typing import Any
from uuid import UUID

import httpcore
import httpx
import orjson

from finalcard.common import clock
from finalcard.integrations import destinations, outbox
from finalcard.jobs.running import Run
from finalcard.players.models import App

AT_ONCE = 16
CONNECT_SECONDS, ANSWER_SECONDS = 4, 10
MOST_ANSWER_BYTES = 64 * 1024
# A worker stays with an app while more keeps coming, which spares a task and new connections.
LOOK_EVERY, LINGER_SECONDS = 0.05, 1


class CheckedNetwork(httpcore.AnyIOBackend):
    """Connects to the very address that it has checked, so a name cannot change in between."""

    async def connect_tcp(
        self, host: str, port: int, *arguments: Any, **options: Any
    ) -> httpcore.AsyncNetworkStream:
        failure: Exception = destinations.Refused("Its address is not a public one.")
        for address in filter(destinations.is_allowed, await destinations.addresses_of(host, port)):
            try:
                return await super().connect_tcp(address, port, *arguments, **options)
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure


def deliver(run: Run) -> None:
    """Sends what is due to the app that is the job's key."""
    connections = httpcore.AsyncConnectionPool(
        _trusted(), max_connections=AT_ONCE, network_backend=CheckedNetwork()
    )
    app_id, last_sent = UUID(run.key), time.monotonic()
    with asyncio.Runner() as runner:
        try:
            while True:
                looked = time.monotonic()
                if _send_due(app_id, runner, connections):
                    last_sent = time.monotonic()
                if time.monotonic() >= last_sent + LINGER_SECONDS:
                    break
                run.give_way()
                time.sleep(max(0, looked + LOOK_EVERY - time.monotonic()))
        finally:
            runner.run(connections.aclose())


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signed = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(signed).decode()}"


def _send_due(app_id: UUID, runner: asyncio.Runner, pool: httpcore.AsyncConnectionPool) -> bool:
    if not (deliveries := outbox.due(app_id, AT_ONCE)):
        return False
    app, payloads = App.objects.get(pk=app_id), outbox.payloads(app_id, deliveries)

    async def send_all() -> list[str]:
        pairs = zip(deliveries, payloads, strict=True)
        return await asyncio.gather(*(_send(pool, app, each.handle, sent) for each, sent in pairs))

    outbox.record(zip(deliveries, runner.run(send_all()), strict=True))
    return True


async def _send(
    pool: httpcore.AsyncConnectionPool, app: App, handle: UUID, payload: dict[str, Any] | None
) -> str:
    """Why it failed, or nothing. The receiver's own words are never kept."""
    if payload is None:
        return ""
    if not app.webhook_url:
        return "The app has no webhook."
    body, timestamp = orjson.dumps(payload), int(clock.now().timestamp())
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "finalcard",
        "webhook-id": str(handle),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": signature(app.webhook_secret, str(handle), timestamp, body),
    }
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            status = await _post(pool, httpx.URL(app.webhook_url), headers, body)
    except destinations.Refused as refusal:
        return str(refusal)
    except (TimeoutError, httpcore.TimeoutException):
        return "It did not answer in time."
    except Exception as error:  # whatever one receiver causes is that delivery's failure
        return f"It could not be reached ({type(error).__name__})."
    if 300 <= status < 400:
        return f"It answered {status}, and redirects are not followed."
    return "" if 200 <= status < 300 else f"It answered {status}."


async def _post(
    pool: httpcore.AsyncConnectionPool, url: httpx.URL, headers: dict[str, str], body: bytes
) -> int:
    target = httpcore.URL(
        scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
    )
    async with pool.stream(
        "POST",
        target,
        headers=[*headers.items(), ("Host", url.netloc.decode())],
        content=body,
        extensions={"timeout": {"connect": CONNECT_SECONDS}},
    ) as response:
        size = 0
        async for piece in response.aiter_stream():  # to its end, so the connection can be reused
            if (size := size + len(piece)) > MOST_ANSWER_BYTES:
                break
        return response.status


@cache
def _trusted() -> ssl.SSLContext:
    return httpx.create_ssl_context()
