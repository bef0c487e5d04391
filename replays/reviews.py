"""Getting a review made, and keeping it. Postgres knows what is wanted; a task is only a hint."""

import logging
from datetime import timedelta
from typing import Any
from uuid import UUID

import redis
from django.db.models import QuerySet
from kombu.exceptions import OperationalError as CannotSend

from finalcard.celery import REVIEW_QUEUE, app
from finalcard.common import broker, clock, db, limits
from finalcard.common.problems import Problem
from finalcard.matches import log, snapshots
from replays.models import Review
from replays.review import REVIEW_VERSION, review

logger = logging.getLogger(__name__)

TASK = "review"
# A task that has given no result by then is taken for lost. The wait grows, since it may only be
# behind others in the queue.
RESEND_AFTER_SECONDS = (30, 60, 120, 300)


def review_of(match_id: UUID, seat: int, asker: object) -> dict[str, Any] | None:
    """The review of a seat in an open match, or None while a worker has yet to make it."""
    wanted = _row(match_id, seat).first()
    if wanted is None:
        limits.spend(limits.REVIEWS, asker)
        wanted, _created = Review.objects.get_or_create(
            match_id=match_id, seat=seat, version=REVIEW_VERSION, defaults={"send_at": clock.now()}
        )
    if wanted.result is not None:
        return wanted.result
    if wanted.send_at <= clock.now():
        _send(wanted)
    elif wanted.failed:
        raise Problem(500, "internal_error", "The review could not be made. Try again later.")
    return None


def make(match_id: UUID, seat: int) -> None:
    """The worker's part. It does nothing unless the review is wanted and not yet made."""
    waiting = _row(match_id, seat).filter(result__isnull=True)
    if not waiting.exists():
        return
    try:
        result = review(log.entries(match_id), snapshots.load(match_id).state.seed, seat)
    except db.DATABASE_AWAY:
        raise
    except Exception:
        logger.exception("A review could not be made", extra={"match": str(match_id)})
        waiting.update(failed=True)
    else:
        waiting.update(result=result)


def drop_cache() -> int:
    """Forgets every review, and says how many. Each is made again when it is next asked for."""
    return Review.objects.all().delete()[0]


def _row(match_id: UUID, seat: int) -> QuerySet[Review]:
    return Review.objects.filter(match_id=match_id, seat=seat, version=REVIEW_VERSION)


def _send(wanted: Review) -> None:
    if broker.attempt(("PING",)) is None:  # Celery would take seconds to find that out
        return
    row, sent = _row(wanted.match_id, wanted.seat), wanted.sent
    waits = RESEND_AFTER_SECONDS
    again_at = clock.now() + timedelta(seconds=waits[min(sent, len(waits) - 1)])
    # Of several requests that find it due, only one changes the row.
    if not row.filter(send_at=wanted.send_at).update(
        send_at=again_at, sent=min(sent + 1, len(waits)), failed=False
    ):
        return
    try:
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            task = (str(wanted.match_id), wanted.seat)
            app.send_task(TASK, task, queue=REVIEW_QUEUE, connection=connection, ignore_result=True)
    except (CannotSend, redis.RedisError, OSError) as error:
        logger.warning("A review could not be queued", extra={"cause": type(error).__name__})
        row.update(send_at=clock.now(), sent=sent)
