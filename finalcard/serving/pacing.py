"""New tables take only the time that running ones can spare.

Every thread of a process shares one interpreter lock with its moves, and a move needs that lock
again after each of its waits. Behind several busy threads, it would queue each time.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from finalcard.serving.queueing import FairQueue, Who

T = TypeVar("T")

BUSIEST = 0.3  # the share of a core that the process may have used since the last table began
LONGEST_TURN = 0.15  # seconds, so that neither a busy process nor a slow request stops the line
MOST_AT_ONCE = 2  # more would start tables faster than the other threads could serve them
PLAYING_FOR = 2.0  # seconds after a move


class Pacer:
    def __init__(self, what: str, wait_seconds: float) -> None:
        self._queue = FairQueue(what, 1, per_caller=1, per_address=1, wait_seconds=wait_seconds)
        self._under_way = asyncio.Semaphore(MOST_AT_ONCE)
        self._began = self._cpu = self._moved_at = 0.0

    def note_move(self) -> None:
        self._moved_at = time.monotonic()

    async def run(self, who: Who, work: Callable[[], Awaitable[T]]) -> T:
        """One at a time, with a rest before each while moves are being made."""
        async with self._queue.place(who):
            while (rest := self._rest()) > 0.001:
                await asyncio.sleep(rest)
            await self._under_way.acquire()
            self._began, self._cpu = time.monotonic(), time.process_time()
            running = asyncio.ensure_future(work())
            running.add_done_callback(lambda _running: self._under_way.release())
            await asyncio.wait([running], timeout=LONGEST_TURN)
        return await running

    def _rest(self) -> float:
        """It counts all the process's work, so also the streams that each new table leads to."""
        now = time.monotonic()
        if now > self._moved_at + PLAYING_FOR:
            return 0
        return self._began + min((time.process_time() - self._cpu) / BUSIEST, LONGEST_TURN) - now
