"""One POST to an address that a user gave, and what came of it.

A webhook's is signed as Standard Webhooks describes.
"""

import asyncio
import base64
import hmac
import logging
import socket
import ssl
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any
from uuid import UUID

import httpcore
import httpx
import orjson
from django.utils.http import parse_http_date_safe

from finalcard.common import clock
from finalcard.integrations import destinations, registry
from finalcard.integrations.messages import Payload
from finalcard.integrations.outbox import Outcome
from finalcard.players.models import App

logger = logging.getLogger(__name__)

CONNECT_SECONDS, ANSWER_SECONDS = 4, 10
BODY_SECONDS, MOST_BODY_BYTES = 0.25, 64 * 1024

_CAUSES = (
    (httpcore.ConnectTimeout, "It did not accept the connection in time."),
    ((TimeoutError, httpcore.TimeoutException), "It did not answer in time."),
    (socket.gaierror, "Its host name could not be looked up."),
    (ConnectionRefusedError, "It refused the connection."),
    (ConnectionError, "It closed the connection before it had answered."),
    (httpcore.RemoteProtocolError, "It closed the connection, or did not answer in HTTP."),
)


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


def new_pool(connections: int) -> httpcore.AsyncConnectionPool:
    return httpcore.AsyncConnectionPool(
        _trusted(), max_connections=connections, network_backend=CheckedNetwork()
    )


def signature(secret: str, message_id: str, timestamp: int, body: bytes) -> str:
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signed = hmac.digest(key, f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(signed).decode()}"


async def post(
    pool: httpcore.AsyncConnectionPool, app: App, handle: UUID, sent: Payload | None
) -> Outcome:
    """Never raises, since whatever goes wrong is the failure of this message alone."""
    if sent is None:
        return Outcome()
    if not app.webhook_url:
        return Outcome("The app has no webhook.")
    try:
        body = orjson.dumps(sent)
        headers = _headers(app, str(handle), body)
    except Exception:
        logger.exception("A webhook's message could not be written", extra={"id": str(handle)})
        return Outcome("The service could not write this message.")
    return await send(pool, app.webhook_url, headers, body)


async def send(
    pool: httpcore.AsyncConnectionPool, address: str, headers: dict[str, str], body: bytes
) -> Outcome:
    """Never raises."""
    outcome = None
    try:
        url = httpx.URL(address)
        target = httpcore.URL(
            scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
        )
        async with (
            asyncio.timeout(ANSWER_SECONDS),
            pool.stream(
                "POST",
                target,
                headers=[
                    *headers.items(),
                    ("Host", url.netloc.decode()),
                    ("User-Agent", "finalcard"),
                ],
                content=body,
                extensions={"timeout": {"connect": CONNECT_SECONDS}},
            ) as response,
        ):
            outcome = _outcome(response)
            await _skip_body(response)
    except Exception as error:
        return outcome or Outcome(_cause(error))  # the status stands, whatever follows it
    return outcome


def _headers(app: App, message_id: str, body: bytes) -> dict[str, str]:
    timestamp, secrets = int(clock.now().timestamp()), [app.webhook_secret]
    secrets += registry.old_secrets(app)
    return {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": " ".join(signature(s, message_id, timestamp, body) for s in secrets),
    }


def _outcome(response: httpcore.Response) -> Outcome:
    if 200 <= (status := response.status) < 300:
        return Outcome(status=status)
    more = ", and redirects are not followed" if 300 <= status < 400 else ""
    asked = httpx.Headers(response.headers).get("Retry-After", "")
    return Outcome(f"It answered {status}{more}.", status, _seconds_in(asked))


def _seconds_in(retry_after: str) -> float | None:
    if retry_after.isascii() and retry_after.isdigit():
        return float(retry_after)
    at = parse_http_date_safe(retry_after)
    return None if at is None else at - clock.now().timestamp()


async def _skip_body(response: httpcore.Response) -> None:
    """A connection can be used again only once the body has been read."""
    size = 0
    with suppress(TimeoutError):
        async with asyncio.timeout(BODY_SECONDS):
            async for piece in response.aiter_stream():
                if (size := size + len(piece)) > MOST_BODY_BYTES:
                    break


def _cause(error: Exception) -> str:
    """In our words or this machine's. The receiver's own are never kept."""
    chain = list(_chain(error))
    for each in chain:
        if isinstance(each, destinations.Refused):
            return str(each)
        if isinstance(each, ssl.SSLCertVerificationError):
            return f"Its TLS certificate is not trusted: {each.verify_message.rstrip('.')}."
        if isinstance(each, ssl.SSLError) and (reason := getattr(each, "reason", None)):
            return f"TLS failed: {reason.lower().replace('_', ' ')}. Does it speak HTTPS?"
    for kinds, cause in _CAUSES:
        if any(isinstance(each, kinds) for each in chain):
            return cause
    said = [each.strerror for each in chain if isinstance(each, OSError) and each.strerror]
    return f"It could not be reached: {said[-1] if said else type(chain[-1]).__name__}."


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


@cache
def _trusted() -> ssl.SSLContext:
    return httpx.create_ssl_context()
