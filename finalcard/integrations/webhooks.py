"""Sending an app its deliveries: several at once, and each as soon as there is a place for it."""

import asyncio
import time
from uuid import UUID

from finalcard.integrations import outbox, posting
from finalcard.jobs.running import Run
from finalcard.matches.models import Delivery
from finalcard.players.models import App

AT_ONCE = 16
# A worker stays with an app while more keeps coming, which spares a task and new connections.
LOOK_EVERY, LINGER_SECONDS = 0.05, 1
UNDER_LOAD = (429, 502, 503, 504)


def deliver(run: Run) -> None:
    """Sends what is due to the app that is the job's key."""
    with asyncio.Runner() as runner:
        sender, last_busy = _Sender(UUID(run.key), runner), time.monotonic()
        try:
            while True:
                looked = time.monotonic()
                if sender.begin_due():
                    sender.collect(LOOK_EVERY)
                    last_busy = time.monotonic()
                elif looked >= last_busy + LINGER_SECONDS:
                    return
                run.give_way()
                time.sleep(max(0, looked + LOOK_EVERY - time.monotonic()))
        finally:
            sender.close()


class _Sender:
    """Its event loop runs only within `collect`, so that the rest can use the database."""

    def __init__(self, app_id: UUID, runner: asyncio.Runner) -> None:
        self._app_id, self._runner, self._places = app_id, runner, AT_ONCE
        self._pool = posting.new_pool(AT_ONCE)
        self._in_flight: dict[asyncio.Task[outbox.Outcome], tuple[App, Delivery]] = {}

    def begin_due(self) -> bool:
        """Says whether anything is in flight."""
        in_flight = [delivery for _app, delivery in self._in_flight.values()]
        deliveries = outbox.due(self._app_id, self._places, in_flight)
        if deliveries and (app := outbox.receiving().filter(pk=self._app_id).first()):
            payloads = outbox.payloads(self._app_id, deliveries)
            for delivery, payload in zip(deliveries, payloads, strict=True):
                post = posting.post(self._pool, app, delivery.handle, payload)
                self._in_flight[self._runner.get_loop().create_task(post)] = app, delivery
        return bool(self._in_flight)

    def collect(self, seconds: float | None) -> None:
        """Records the outcomes that come within that time."""
        done, _rest = self._runner.run(asyncio.wait(self._in_flight, timeout=seconds))
        tried = [(*self._in_flight.pop(task), task.result()) for task in done]
        outbox.record(tried)
        if any(outcome.status in UNDER_LOAD for *_sent, outcome in tried):
            self._places = max(2, self._places // 2)
        else:
            arrived = sum(not outcome.error for *_sent, outcome in tried)
            self._places = min(AT_ONCE, self._places + arrived)

    def close(self) -> None:
        try:
            if self._in_flight:
                self.collect(None)
        finally:
            self._runner.run(self._pool.aclose())
