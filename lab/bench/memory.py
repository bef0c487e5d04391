"""What the web processes hold for a visitor who asks for much, or stops reading or sending."""

import asyncio
import stat
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil

from finalcard.players.tokens import create_guest
from lab.bench.client import Client, address_of, drive
from lab.bench.figures import Figure, tally
from lab.bench.rig import Rig
from lab.bench.scripts import Ended, ended
from lab.bench.storage import table_sizes
from lab.bench.visitor import ask

BRANCHES, STALLED = 8, 40
UPLOAD_BYTES = 8 * 2**20
LONGEST_SECONDS = 90
Load = Callable[[Client], Awaitable[list[int]]]


def held(rig: Rig) -> Iterator[Figure]:
    match, stalled = ended(rig.sized(27_000)), rig.sized(STALLED, 2)
    before = sum(table_sizes().values())
    branches = _peak(
        rig,
        f"{BRANCHES} branches at once, near the end of a {match.events:,}-event match",
        partial(_branch, match, create_guest()[1]),
    )
    stored = (sum(table_sizes().values()) - before) / 1e6
    yield branches._replace(measured=f"{branches.measured}, which stored {stored:.0f} MB")
    download = f"GET /api/v1/matches/{match.id}/export HTTP/1.1"
    yield _peak(
        rig,
        f"{stalled} unread downloads of its export",
        lambda _client: _stall(rig, stalled, download, b""),
    )
    upload = f"POST /api/v1/verify HTTP/1.1\r\nContent-Length: {UPLOAD_BYTES + 1}"
    yield _peak(
        rig,
        f"{stalled} uploads that stall after {UPLOAD_BYTES // 2**20} MiB",
        lambda _client: _stall(rig, stalled, upload, b" " * UPLOAD_BYTES),
    )


def _peak(rig: Rig, name: str, load: Load) -> Figure:
    rig.stack.web.restart()  # or memory freed by the last load would hide this one's
    rig.stack.wait_until_healthy()

    async def run(client: Client) -> Figure:
        await _until_idle(rig)
        samples = [_megabytes(rig)]
        loading = asyncio.ensure_future(load(client))
        while not loading.done():
            await asyncio.sleep(0.05)
            samples.append(_megabytes(rig))
        memory, files = map(max, zip(*samples, strict=True))
        return Figure(
            f"Web processes' peak: {name}",
            f"{memory:.0f} MB of memory and {files:.0f} MB of temporary files;"
            f" the visitor got {tally(Counter(loading.result()))}",
            f"{samples[0][0]:.0f} MB idle",
        )

    return drive(rig.stack.url, run)


async def _branch(match: Ended, token: str, client: Client) -> list[int]:
    return await asyncio.gather(*(ask(client, token, "branches", match) for _ in range(BRANCHES)))


async def _stall(rig: Rig, count: int, head: str, body: bytes) -> list[int]:
    """Sends `count` requests from one address and falls silent. Gives each one's status, or 0."""

    async def one(idle: asyncio.Future[None]) -> int:
        reader, writer = await asyncio.open_connection(
            *rig.stack.web.address, local_addr=(address_of(head), 0), limit=1024
        )
        with closing(writer):
            writer.write(f"{head}\r\nHost: localhost\r\n\r\n".encode())
            writer.write(body)
            first_line = asyncio.ensure_future(reader.readline())
            await idle
            writer.transport.abort()
            with suppress(OSError, IndexError):
                return int((await first_line).split()[1])
            return 0

    idle = asyncio.ensure_future(_until_idle(rig))
    return await asyncio.gather(*(one(idle) for _ in range(count)))


async def _until_idle(rig: Rig) -> None:
    """Until the web processes have done what they are going to."""
    window, until = max(0.3, 2 * rig.scale), time.monotonic() + LONGEST_SECONDS
    while time.monotonic() < until:
        before = rig.cpu()
        await asyncio.sleep(window)
        if rig.cpu_since(before)["web"] < window / 20:
            return


def _megabytes(rig: Rig) -> tuple[float, float]:
    """Memory, with shared pages counted once; and open files, the log apart."""
    memory, files = 0, {}
    for pid in rig.stack.web.pids():
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            memory += psutil.Process(pid).memory_full_info().pss
            for descriptor in Path(f"/proc/{pid}/fd").iterdir():
                with suppress(FileNotFoundError):
                    file = descriptor.stat()
                    if stat.S_ISREG(file.st_mode) and descriptor.name not in ("1", "2"):
                        files[file.st_dev, file.st_ino] = file.st_size
    return memory / 1e6, sum(files.values()) / 1e6
