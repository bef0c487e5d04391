"""Child processes for costly work. A thread would not do: it shares the interpreter's lock.

Each message is two lengths, a pickle and a body. Bodies pass in pieces and wait in temporary
files, so the web process never holds a large one. `pool_process.py` is the other end.
"""

import asyncio
import logging
import os
import pickle
import struct
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, TypeVar

import psutil

from finalcard.common import db, problems
from finalcard.serving.queueing import FairQueue, Who

logger = logging.getLogger(__name__)
T = TypeVar("T")
Job = Callable[[bytes], tuple[T, bytes]]

LENGTHS = struct.Struct(">II")
PIECE_BYTES = 128 * 1024
WAIT_SECONDS, WORK_SECONDS = 60, 120
LOOK_SECONDS = 0.5
# One that is idle, or has swollen on a long match, is ended to give its memory back.
IDLE_SECONDS, MOST_RESIDENT_BYTES = 600, 200 * 10**6

_INSTALLATION = str(Path(__file__).parents[2])


def spool() -> IO[bytes]:
    return SpooledTemporaryFile(PIECE_BYTES)


def size_of(file: IO[bytes]) -> int:
    """Also rewinds it."""
    size = file.seek(0, os.SEEK_END)
    file.seek(0)
    return size


class ProcessPool:
    """They are started when they are first needed."""

    def __init__(self, count: int) -> None:
        self._queue = FairQueue(
            "costly work",
            count,
            per_caller=max(1, count // 2),
            per_address=count,
            wait_seconds=WAIT_SECONDS,
        )
        self._idle: dict[asyncio.subprocess.Process, asyncio.TimerHandle] = {}

    async def run(
        self, who: Who, job: Job[T], body: IO[bytes] | None = None
    ) -> tuple[T, IO[bytes]]:
        db.require_answering()
        async with self._queue.place(who):
            db.require_answering()
            process = None
            try:
                async with asyncio.timeout(WORK_SECONDS):
                    process = self._take_idle() or await _start()
                    result, made = await _while_answering(
                        _exchange(process, job, body or BytesIO())
                    )
            except BaseException as error:
                if process:
                    _end(process)
                if not isinstance(error, OSError | EOFError):  # a timeout is one of these
                    raise
                logger.warning("Costly work was cut short", extra={"cause": repr(error)})
                raise problems.unavailable("The work was cut short. Try again shortly.") from None
            self._put_back(process)
        if isinstance(result, Exception):
            raise result
        return result, made

    def _take_idle(self) -> asyncio.subprocess.Process | None:
        while self._idle:
            process, retirement = self._idle.popitem()
            retirement.cancel()
            if process.returncode is None:
                return process
        return None

    def _put_back(self, process: asyncio.subprocess.Process) -> None:
        with suppress(psutil.Error):
            if psutil.Process(process.pid).memory_info().rss < MOST_RESIDENT_BYTES:
                loop = asyncio.get_running_loop()
                self._idle[process] = loop.call_later(IDLE_SECONDS, self._retire, process)
                return
        _end(process)

    def _retire(self, process: asyncio.subprocess.Process) -> None:
        del self._idle[process]
        _end(process)


async def _start() -> asyncio.subprocess.Process:
    path = os.pathsep.join(filter(None, [_INSTALLATION, os.environ.get("PYTHONPATH")]))
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-P", "-m", "finalcard.serving.pool_process", str(os.getpid())),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": path},
    )


def _end(process: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()


async def _while_answering(work: Coroutine[Any, Any, T]) -> T:
    """Costly work has a long deadline, which it need not wait out once the database has hung."""
    task = asyncio.create_task(work)
    try:
        while not (await asyncio.wait([task], timeout=LOOK_SECONDS))[0]:
            db.require_answering()
        return task.result()
    finally:
        task.cancel()


async def _exchange(
    process: asyncio.subprocess.Process, job: Job[Any], body: IO[bytes]
) -> tuple[Any, IO[bytes]]:
    to, back = process.stdin, process.stdout
    assert to and back
    if to.is_closing():
        raise BrokenPipeError
    head = pickle.dumps(job)
    to.write(LENGTHS.pack(len(head), size_of(body)) + head)
    while piece := body.read(PIECE_BYTES):
        to.write(piece)
        await to.drain()
    head_size, left = LENGTHS.unpack(await back.readexactly(LENGTHS.size))
    result, made = pickle.loads(await back.readexactly(head_size)), spool()
    while left:
        left -= made.write(await back.readexactly(min(left, PIECE_BYTES)))
    made.seek(0)
    return result, made
