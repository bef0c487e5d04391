"""Sending from the outbox: several messages at once, and each as soon as it has a place."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from typing import Any, Generic, TypeVar

from finalcard.integrations import posting
from finalcard.jobs.running import Run

# A worker stays while more keeps coming, which spares a task and new connections.
LOOK_EVERY, LINGER_SECONDS = 0.05, 1

Sent = TypeVar("Sent")
Result = TypeVar("Result")


class Sender(ABC, Generic[Sent, Result]):
    """Its event loop runs only within `_collect`, so that the rest can use the database."""

    def __init__(self, connections: int) -> None:
        self.pool, self._runner = posting.new_pool(connections), asyncio.Runner()
        self.in_flight: dict[asyncio.Task[Result], Sent] = {}

    @abstractmethod
    def begin_due(self) -> None:
        """Calls `begin` for each message that is due and has a place."""

    @abstractmethod
    def record(self, tried: list[tuple[Sent, Result]]) -> None: ...

    def begin(self, sent: Sent, post: Coroutine[Any, Any, Result]) -> None:
        self.in_flight[self._runner.get_loop().create_task(post)] = sent

    def send(self, run: Run) -> None:
        """Until nothing more comes due."""
        with self._runner:
            try:
                self._keep_sending(run)
            finally:
                self._close()

    def _keep_sending(self, run: Run) -> None:
        last_busy = time.monotonic()
        while True:
            looked = time.monotonic()
            self.begin_due()
            if self.in_flight:
                self._collect(LOOK_EVERY)
                last_busy = time.monotonic()
            elif looked >= last_busy + LINGER_SECONDS:
                return
            run.give_way()
            time.sleep(max(0, looked + LOOK_EVERY - time.monotonic()))

    def _collect(self, seconds: float | None) -> None:
        """Records the outcomes that come within that time."""
        done, _rest = self._runner.run(asyncio.wait(self.in_flight, timeout=seconds))
        self.record([(self.in_flight.pop(task), task.result()) for task in done])

    def _close(self) -> None:
        try:
            if self.in_flight:
                self._collect(None)
        finally:
            self._runner.run(self.pool.aclose())
