"""Turns an ASGI request into a WSGI call.

The general-purpose bridges stream both bodies between the loop and a thread, which costs as much
as a move does. Our bodies are whole and bounded, so one hand-over each way is enough, and a slow
client never occupies a thread.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any

from finalcard.common import db, limits

Scope = dict[str, Any]
Message = dict[str, Any]
Environ = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
WsgiApp = Callable[[Environ, Callable[..., Any]], Iterable[bytes]]

BODY_SECONDS = 120
# Closing on a client that is still sending can lose it the 413, so it gets a moment to finish.
DRAIN_SECONDS = 1


class ClientGone(Exception):
    pass


@dataclass(slots=True)
class Response:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


async def read_request(scope: Scope, receive: Receive) -> Environ:
    environ = _environ(scope)
    limit = limits.body_limit(scope["path"])
    size = int(environ.get("CONTENT_LENGTH") or 0)
    body: IO[bytes] = BytesIO() if limit == limits.BODY_BYTES else TemporaryFile()  # noqa: SIM115
    if size > limit:
        await _drain(receive)
    elif size or "HTTP_TRANSFER_ENCODING" in environ:
        size = await _read_body(receive, body, limit)
    # A body over the limit is not kept. Its size is, and Django answers that with a 413.
    environ["CONTENT_LENGTH"], environ["wsgi.input"] = str(size), body
    return environ


def call(application: WsgiApp, environ: Environ) -> Response:
    """Runs on a thread."""
    response = Response(0, [], b"")

    def start_response(status: str, headers: list[tuple[str, str]], *_error: object) -> None:
        response.status = int(status[:3])
        response.headers = [(name.encode(), value.encode("latin-1")) for name, value in headers]

    db.drop_dead_connection()
    with environ["wsgi.input"]:
        chunks = application(environ, start_response)
        try:
            response.body = b"".join(chunks)
        finally:
            chunks.close()  # type: ignore[attr-defined]
    return response


async def _read_body(receive: Receive, body: IO[bytes], limit: int) -> int:
    size, more = 0, True
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while more and size <= limit:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise ClientGone
                size += body.write(message.get("body", b""))
                more = message.get("more_body", False)
    except TimeoutError:
        raise ClientGone from None
    if more:
        await _drain(receive)
    body.seek(0)
    return size


async def _drain(receive: Receive) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_SECONDS):
            while (await receive()).get("more_body"):
                pass


def _environ(scope: Scope) -> Environ:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": scope["scheme"],
        "wsgi.errors": sys.stderr,
    }
    for raw_name, raw_value in scope["headers"]:
        if b"_" in raw_name:  # it would pass for the same name with a hyphen
            continue
        name, value = (
            raw_name.decode("latin-1").upper().replace("-", "_"),
            raw_value.decode("latin-1"),
        )
        if name in ("CONTENT_LENGTH", "CONTENT_TYPE"):
            environ[name] = value
        elif (key := f"HTTP_{name}") in environ:
            environ[key] += ("; " if name == "COOKIE" else ",") + value
        else:
            environ[key] = value
    return environ
