"""What a web process does between requests. Each has a thread, so a busy process is no outage."""

import logging
import threading
import time

from finalcard.common import broker, counts, db, metrics, outages
from finalcard.matches import uptime

logger = logging.getLogger(__name__)

HINTS_EVERY, COUNTS_EVERY = 0.01, 0.25


def start() -> None:
    for loop in (_beat, _tell_the_broker):
        threading.Thread(target=loop, name=loop.__name__, daemon=True).start()


def _beat() -> None:
    heartbeat = uptime.Heartbeat()
    while True:
        try:
            db.drop_dead_connection()
            heartbeat.beat()
        except db.DATABASE_AWAY as error:
            outages.report(logger, error)
            if outages.cause_of(error) == outages.NO_ANSWER:
                continue  # it has waited long enough, and a new connection may well work
        except Exception:
            logger.exception("A web process's heartbeat failed")
        outages.silence.clear()
        outages.silence.wait(uptime.BEAT.total_seconds())  # another thread's is looked into at once


def _tell_the_broker() -> None:
    counts_due = 0.0
    while True:
        try:
            broker.flush(wait=COUNTS_EVERY)
            if time.monotonic() >= counts_due:
                counts_due = time.monotonic() + COUNTS_EVERY
                counts.flush()
                metrics.flush()
        except Exception:
            logger.exception("The broker could not be told")
        time.sleep(HINTS_EVERY)
