"""Celery's way into the worker. Any of these may be lost or repeated without harm."""

import logging
from contextlib import suppress
from functools import partial
from uuid import UUID

from bots_worker import turns
from bots_worker.scheduler import ADVANCE, PULSE, PULSE_KEY, PULSE_LASTS_SECONDS
from finalcard.celery import app
from finalcard.common import broker, counts, db, metrics, outages
from finalcard.common.batching import together
from finalcard.matches import uptime, waking

logger = logging.getLogger(__name__)

MOST_BACK_OFF_FOR_DATABASE = 5  # seconds: a held row or an outage ends without a new release

_clock_watch = uptime.ClockWatch()


@app.task(name=ADVANCE)
def advance(due: list[tuple[str, int]]) -> None:
    db.drop_dead_connection()
    with suppress(*db.DATABASE_AWAY):
        _clock_watch.check()
    together(partial(_advance_or_back_off, UUID(match_id), version) for match_id, version in due)
    broker.flush()
    counts.flush()
    metrics.flush()


def _advance_or_back_off(match_id: UUID, version: int) -> None:
    try:
        turns.advance(match_id, version)
    except db.DATABASE_AWAY as error:
        outages.report(logger, error, match=str(match_id))
        _back_off(match_id, version, error)
    except Exception as error:
        logger.exception("A match could not be advanced", extra={"match": str(match_id)})
        _back_off(match_id, version, error)


def _back_off(match_id: UUID, version: int, error: Exception) -> None:
    """If this fails too, the match's lease runs out and it is sent again."""
    is_ours = not isinstance(error, db.DATABASE_AWAY)
    if is_ours or outages.cause_of(error) != outages.NO_ANSWER:
        with suppress(*db.DATABASE_AWAY):
            db.drop_dead_connection()
            most = waking.MAX_BACK_OFF_SECONDS if is_ours else MOST_BACK_OFF_FOR_DATABASE
            waking.back_off(match_id, version, most)


@app.task(name=PULSE)
def pulse() -> None:
    broker.attempt(("SET", PULSE_KEY, 1, "EX", PULSE_LASTS_SECONDS))
