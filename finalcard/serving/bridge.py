"""Turns an ASGI request into a WSGI call, and its answer back.

The general-purpose bridges stream both bodies between the loop and a thread, which costs as much
as a move does. Our bodies are whole and bounded, so one hand-over each way is enough, and a slow
client never occupies a thread.
"""

import asyncio
import errno
import logging
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from typing import IO, Any

from django.core.servers.basehttp import get_internal_wsgi_application

from finalcard.common import limits, logs, outages, problems, request_ids
from finalcard.common.problems import Problem
from finalcard.serving.pool import PIECE_BYTES, size_of

logger = logging.getLogger(__name__)

Scope = dict[str, Any]
Message = dict[str, Any]
Environ = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
WsgiApp = Callable[[Environ, Callable[..., Any]], Iterable[bytes]]

BODY_SECONDS, DOWNLOAD_SECONDS = 120, 600
STALL_SECONDS = 30  # in which a client that is sending or reading must get somewhere
# Closing on a client that is still sending can lose it the 413, so it gets a moment to finish.
DRAIN_SECONDS = 1


@dataclass(slots=True)
class Response:
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes


def call(application: WsgiApp, environ: Environ) -> Response:
    response = Response(0, [], b"")

    def start_response(status: str, headers: list[tuple[str, str]], *_error: object) -> None:
        response.status = int(status[:3])
        response.headers = [(name.encode(), value.encode("latin-1")) for name, value in headers]

    chunks = application(environ, start_response)
    try:
        response.body = b"".join(chunks)
    finally:
        chunks.close()  # type: ignore[attr-defined]
    return response


def call_in_pool(texts: dict[str, str], body: bytes) -> tuple[Response, bytes]:
    environ = texts | {"wsgi.input": BytesIO(body), "wsgi.errors": sys.stderr}
    response = call(get_internal_wsgi_application(), environ)
    body, response.body = response.body, b""
    return response, body


def refusal(problem: Problem, environ: Environ) -> Response:
    """For a request that Django never sees."""
    headers = problem.headers | {"Cache-Control": "no-store", "Access-Control-Allow-Origin": "*"}
    headers["Access-Control-Expose-Headers"] = f"Retry-After, {request_ids.HEADER}"
    headers[request_ids.HEADER] = request_ids.of(environ)
    encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
    return Response(problem.status, encoded, problem.body)


async def read_body(environ: Environ, receive: Receive, body: IO[bytes]) -> None:
    """A body over the limit is not kept. Its size is, and Django answers that with a 413."""
    limit = limits.body_limit(environ["PATH_INFO"])
    size = int(environ.get("CONTENT_LENGTH") or 0)
    if size > limit:
        await drain(receive)
    elif size or "HTTP_TRANSFER_ENCODING" in environ:
        size = await _copy(receive, body, limit)
    environ["CONTENT_LENGTH"], environ["wsgi.input"] = str(size), body


async def drain(receive: Receive) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(DRAIN_SECONDS):
            while (await receive()).get("more_body"):
                pass


async def send_head(send: Send, response: Response) -> None:
    await send(
        {"type": "http.response.start", "status": response.status, "headers": response.headers}
    )


async def send_whole(send: Send, response: Response) -> None:
    await send_head(send, response)
    await send({"type": "http.response.body", "body": response.body})


async def send_file(send: Send, response: Response, body: IO[bytes]) -> None:
    """A piece at a time, as the client reads. If it stops, the length shows that it has not all."""
    size = size_of(body)
    if size <= PIECE_BYTES:
        response.body = body.read()
        await send_whole(send, response)
        return
    response.headers = [(n, v) for n, v in response.headers if n != b"Content-Length"]
    response.headers.append((b"Content-Length", b"%d" % size))
    await send_head(send, response)
    with suppress(TimeoutError):
        async with asyncio.timeout(DOWNLOAD_SECONDS):
            while piece := body.read(PIECE_BYTES):
                async with asyncio.timeout(STALL_SECONDS):
                    await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})


async def _copy(receive: Receive, body: IO[bytes], limit: int) -> int:
    now = asyncio.get_running_loop().time
    size, more, until = 0, True, now() + BODY_SECONDS
    try:
        while more and size <= limit:
            async with asyncio.timeout_at(min(until, now() + STALL_SECONDS)):
                message = await receive()
            if message["type"] == "http.disconnect":  # which is also how a bad chunk is told
                raise problems.invalid("body", "It was cut short, or its chunks are malformed.")
            size += body.write(message.get("body", b""))
            more = message.get("more_body", False)
        body.seek(0)
    except TimeoutError:
        detail = f"A body has {BODY_SECONDS} s to arrive, and may pause for {STALL_SECONDS}."
        raise Problem(408, "too_slow", detail) from None
    except OSError as error:
        cause = outages.DISK_FULL if error.errno == errno.ENOSPC else repr(error)
        logs.warn_sparingly(logger, "An upload could not be kept", cause)
        raise problems.unavailable("There is no room for the upload. Try again later.") from None
    if more:
        await drain(receive)
    return size


def environ_of(scope: Scope) -> Environ:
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
