"""Celery's way into the worker. Any of these may be lost or repeated without harm."""

import logging
from uuid import UUID

from bots_worker import turns
from bots_worker.scheduler import ADVANCE, PULSE, PULSE_KEY, PULSE_LASTS_SECONDS, TIDY
from finalcard.celery import app
from finalcard.common import broker, db, metrics
from finalcard.matches import waking
from finalcard.players import idempotency
from finalcard.rooms import expiry

logger = logging.getLogger(__name__)


@app.task(name=ADVANCE)
def advance(due: list[tuple[str, int]]) -> None:
    try:
        for match_id, version in due:
            _advance_or_back_off(UUID(match_id), version)
    except db.DATABASE_AWAY:
        logger.warning("The database is away")  # the leases run out, and they are sent again
    metrics.flush()


def _advance_or_back_off(match_id: UUID, version: int) -> None:
    db.drop_dead_connection()
    try:
        turns.advance(match_id, version)
    except Exception:
        # A deadlock or a timeout raises what an outage does. This write tells them apart.
        db.drop_dead_connection()
        waking.back_off(match_id, version)
        logger.exception("A match could not be advanced", extra={"match": str(match_id)})


@app.task(name=PULSE)
def pulse() -> None:
    broker.attempt(("SET", PULSE_KEY, 1, "EX", PULSE_LASTS_SECONDS))


@app.task(name=TIDY)
def tidy() -> None:
    db.drop_dead_connection()
    idempotency.forget_old_answers()
    expiry.expire_idle_rooms()
