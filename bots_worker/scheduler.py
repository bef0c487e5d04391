"""Hands the matches and the jobs that are due to workers. Any number of these may run."""

import logging
import time
from contextlib import suppress
from typing import Any

import redis
from kombu.exceptions import OperationalError as CannotSend

from finalcard.celery import BOTS_QUEUE, PEOPLE_QUEUE, app
from finalcard.common import broker, clock, db, outages
from finalcard.jobs.dispatching import Dispatcher
from finalcard.matches import uptime, waking

logger = logging.getLogger(__name__)

ADVANCE, PULSE = "advance", "pulse"
PULSE_KEY, PULSE_EVERY_SECONDS, PULSE_LASTS_SECONDS = "worker:pulse", 1, 6

# By whether a table has people: its queue, and how many matches share a task. A table of bots
# plays many moves at a go, and a worker turns to people only between tasks.
_QUEUES = {True: (PEOPLE_QUEUE, 16), False: (BOTS_QUEUE, 1)}
# The backlog stays in Postgres, in order, so that leases do not run out in the queue.
MOST_QUEUED = 16
FULL_QUEUE_REST, FAILURE_REST = 0.02, 0.5
# A task costs more to send than a move does to make, so a busy scheduler lets matches gather: for
# this long for each one that it has just sent, up to the most.
GATHER_SECONDS, MOST_GATHER_SECONDS = 0.006, 0.03


class Scheduler:
    def __init__(self) -> None:
        self._valkey = broker.client()
        self._hints = self._valkey.pubsub()
        self._jobs = Dispatcher()
        self._pulse_due = 0.0

    def run(self) -> None:
        clock_watch = uptime.ClockWatch()
        while True:
            try:
                db.drop_dead_connection()
                clock_watch.check()
                self._send_pulse()
                self._jobs.dispatch()
                self._wait(self.dispatch())
            except db.DATABASE_AWAY as error:
                outages.report(logger, error)
                time.sleep(FAILURE_REST)
            except (redis.RedisError, CannotSend, OSError) as error:
                logger.warning("Scheduling is held up", extra={"cause": type(error).__name__})
                with suppress(redis.RedisError):
                    self._hints.reset()
                time.sleep(FAILURE_REST)

    def dispatch(self) -> float:
        """Sends what is due, and returns the seconds until it is worth looking again."""
        rest = waking.SCHEDULER_POLL.total_seconds()
        for has_people, earliest in waking.earliest().items():
            if earliest is None:
                continue
            until_due = (earliest - clock.now()).total_seconds()
            rest = min(rest, until_due if until_due > 0 else self._send_due(has_people))
        return rest

    def _send_due(self, has_people: bool) -> float:
        queue, per_task = _QUEUES[has_people]
        room = self._room_in(queue)
        due = waking.claim_due(has_people, room * per_task) if room > 0 else []
        for start in range(0, len(due), per_task):
            share = [(str(match_id), version) for match_id, version in due[start:][:per_task]]
            self._send(ADVANCE, queue, share)
        if has_people:
            time.sleep(min(len(due) * GATHER_SECONDS, MOST_GATHER_SECONDS))
        return 0.0 if due else FULL_QUEUE_REST

    def _send_pulse(self) -> None:
        # One that finds no room stays due, and so takes the next place before any match does.
        if self._pulse_due <= time.monotonic() and self._room_in(PEOPLE_QUEUE) > 0:
            self._pulse_due = time.monotonic() + PULSE_EVERY_SECONDS
            self._send(PULSE, PEOPLE_QUEUE)

    def _room_in(self, queue: str) -> int:
        return MOST_QUEUED - self._valkey.llen(queue)

    def _send(self, task: str, queue: str, *args: Any) -> None:
        app.send_task(task, args, queue=queue, ignore_result=True)

    def _wait(self, seconds: float) -> None:
        """Sleeps, unless a write says that something is due sooner."""
        if not self._hints.subscribed:
            self._hints.subscribe(waking.SCHEDULER_TOPIC)
        while self._hints.get_message(timeout=seconds):
            seconds = 0
