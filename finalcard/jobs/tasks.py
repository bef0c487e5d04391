"""The worker's part. A task names only a lane, so it may be lost or repeated without harm."""

import logging
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from functools import partial
from typing import Any

from celery.signals import worker_shutting_down
from django.db import connection

from finalcard.celery import app
from finalcard.common import broker, db, outages
from finalcard.jobs import kinds, leases, running
from finalcard.jobs.dispatching import TASK
from finalcard.stack.process import die_with

logger = logging.getLogger(__name__)

LOOK_SECONDS = 0.5

_LANES = {lane.queue: (lane, threading.Semaphore(lane.places)) for lane in kinds.LANES}


@app.task(name=TASK)
def work(queue: str) -> None:
    """Runs the lane's jobs until none is due. If it is full, those that fill it will."""
    lane, places = _LANES[queue]
    if not places.acquire(blocking=False):
        return
    try:
        while not running.stopping.is_set() and _run_next(lane):
            pass
    except db.DATABASE_AWAY as error:
        outages.report(logger, error)
    finally:
        places.release()
        if lane == kinds.OUTBOUND:
            connection.close()  # it has many threads, and most are idle


def _run_next(lane: kinds.Lane) -> bool:
    db.drop_dead_connection()
    asked_at = time.monotonic()
    if job := leases.claim(lane):
        with leases.holding(job, asked_at):
            running.run(job)
    return bool(job)


@worker_shutting_down.connect
def _stop(**_details: Any) -> None:
    running.stopping.set()


def keep_outbound_worker() -> None:
    """Starts one when it is first needed, so it takes no role of its own and costs nothing unused.

    It is a process, since a thread would share the interpreter's lock with long work.
    """
    command = [sys.executable, "-P", "-m", "finalcard", "worker", "--webhooks"]
    while True:
        if any(broker.attempt(("LLEN", kinds.OUTBOUND.queue)) or ()):
            with suppress(OSError):
                subprocess.run(command, preexec_fn=partial(die_with, os.getpid()), check=False)
        time.sleep(LOOK_SECONDS)
