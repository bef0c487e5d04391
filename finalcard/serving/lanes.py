"""Where each kind of request does its work, so that no kind holds up another.

Without the gateway, as under a plain WSGI server, all of it runs where it is called.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from enum import Enum, auto
from functools import partial
from typing import NamedTuple, TypeVar

from django.conf import settings

from finalcard.common import db, fibres
from finalcard.serving.pacing import Pacer
from finalcard.serving.pool import ProcessPool
from finalcard.serving.queueing import FairQueue, Who

T = TypeVar("T")

DEFERRED = "finalcard.deferred"  # the key under which a view leaves a `Deferral` in the environ
ADMITTED = "finalcard.admitted"  # and the gateway says that the request has already been counted


class Lane(Enum):
    MOVE = auto()  # as LOOP; its own write checks its token and uses its idempotency key
    LOOP = auto()  # on the event loop, so it may use `db.query` but no model
    THREAD = auto()
    NEW_TABLE = auto()  # as THREAD, but in a line of its own, which gives way to moves
    COSTLY = auto()  # in another process, at a low priority
    BULKY = auto()  # as COSTLY, with a body or an answer that may be many megabytes


class Deferral(NamedTuple):
    who: Who
    lane: Lane


class Threads:
    def __init__(self, what: str, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, what)
        self._queue = FairQueue(
            f"a thread for {what}",
            count,
            per_caller=max(1, count // 2),
            per_address=count,
            wait_seconds=10,
        )

    async def run(self, who: Who, work: Callable[[], T]) -> T:
        async with self._queue.place(who):
            return await self.run_next(work)

    async def run_next(self, work: Callable[[], T]) -> T:
        """For work that has waited its turn elsewhere. It gets the next thread that is free."""
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)


requests = Threads("requests", settings.WEB_THREADS)
new_tables = Pacer("a new table", wait_seconds=120)
pages = Threads("pages", 4)  # these need no database, so they answer while it does not
probes = Threads("probes", 2)
processes = ProcessPool(settings.COSTLY_PROCESSES)
transfers = FairQueue("a large transfer", 64, per_caller=4, per_address=16, wait_seconds=60)
_pieces = FairQueue("a long read of events", 1, per_caller=1, per_address=1, wait_seconds=10)


def on_thread(who: Who, work: Callable[[], T], lane: Lane = Lane.THREAD) -> T:
    if not fibres.on_loop():
        return work()
    work = partial(copy_context().run, db.with_live_connection, work)
    if lane is Lane.NEW_TABLE:
        return fibres.wait(new_tables.run(who, partial(requests.run_next, work)))
    return fibres.wait(requests.run(who, work))


def in_turn(who: Who, work: Callable[[], T]) -> T:
    """For a piece of a long read on the event loop, which then has only one such piece at a time.

    The process pool would not do: it may have yet to start, and somebody is following a match.
    """

    async def take_turn() -> T:
        async with _pieces.place(who):
            return await fibres.run(work)

    return fibres.wait(take_turn()) if fibres.on_loop() else work()
