"""Getting a review made, and keeping it. Postgres knows what is wanted; a task is only a hint.

Workers are shared fairly: an asker has one review under way at a time, and those take turns.
"""

import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from finalcard.common import clock, db, limits
from finalcard.common.problems import Problem
from finalcard.matches import log, snapshots
from replays import slow_work
from replays.analysis.models import Analysis
from replays.models import Review
from replays.review import REVIEW_VERSION, review

logger = logging.getLogger(__name__)

TASK = "review"
# A task that has given no result by then is taken for lost. The wait grows, since it may only be
# behind others in the queue.
RESEND_AFTER_SECONDS = (30, 60, 120, 300)
UNDER_WAY_FOR_AN_ADDRESS = 3
TURN_SECONDS = 2.0

_LOCK_ADDRESS = "SELECT pg_advisory_xact_lock(hashtextextended('reviews:' || %(origin)s, 0))"


class _OthersAreWaiting(Exception):
    pass


def review_of(match_id: UUID, seat: int, asker: object, origin: str = "") -> dict[str, Any] | None:
    """The review of a seat in an open match, or None while a worker has yet to make it."""
    whose = {"asker": salted_hmac("review", str(asker)).hexdigest(), "origin": origin}
    wanted = _row(match_id, seat).defer("judged").first()
    if wanted is None:
        limits.spend(limits.REVIEWS, asker)
        defaults = {"send_at": clock.now(), **whose}
        wanted, _created = Review.objects.get_or_create(
            match_id=match_id, seat=seat, version=REVIEW_VERSION, defaults=defaults
        )
    if wanted.result is not None:
        return wanted.result
    # A time that is further off than any wait was set while the clock ran fast.
    if not clock.now() < wanted.send_at <= _after_wait(-1):
        _send(wanted, **whose)
    elif wanted.failed:
        raise Problem(500, "internal_error", "The review could not be made. Try again later.")
    return None


def make(match_id: UUID, seat: int) -> None:
    """The worker's part. It does nothing unless the review is wanted and not yet made."""
    waiting = _row(match_id, seat).filter(result__isnull=True)
    if not (wanted := waiting.first()):
        return
    try:
        entries, seed = log.entries(match_id), snapshots.load(match_id).state.seed
        result = review(entries, seed, seat, wanted.judged or (), _taking_turns(wanted))
    except _OthersAreWaiting:
        if not _queue(wanted):
            waiting.update(send_at=clock.now())
        return
    except db.DATABASE_AWAY:
        raise
    except Exception:
        logger.exception("A review could not be made", extra={"match": str(match_id)})
        waiting.update(failed=True, judged=None)
    else:
        waiting.update(result=result, judged=None, asker="", origin="")
    unsent = Review.objects.filter(result__isnull=True, origin=wanted.origin, sent=0)
    if following := unsent.filter(asker=wanted.asker).order_by("send_at").first():
        _send(following, wanted.asker, wanted.origin)


def drop_cache() -> int:
    """Forgets every review, and says how many. Each is made again when it is next asked for."""
    return Review.objects.all().delete()[0]


def _row(match_id: UUID, seat: int) -> QuerySet[Review]:
    return Review.objects.filter(match_id=match_id, seat=seat, version=REVIEW_VERSION)


def _under_way() -> QuerySet[Review]:
    times = {"send_at__gt": clock.now(), "send_at__lte": _after_wait(-1)}
    return Review.objects.filter(result__isnull=True, failed=False, **times)


def _after_wait(number: int) -> datetime:
    seconds = RESEND_AFTER_SECONDS[min(number, len(RESEND_AFTER_SECONDS) - 1)]
    return clock.now() + timedelta(seconds=seconds)


def _taking_turns(wanted: Review) -> Callable[[list[dict[str, Any]]], None]:
    """Stops the work after a turn, with what it has done kept, if other work is waiting."""
    row, turn_ends = _row(wanted.match_id, wanted.seat), None

    def on_progress(decisions: list[dict[str, Any]]) -> None:
        nonlocal turn_ends
        turn_ends = turn_ends or time.monotonic() + TURN_SECONDS  # finding its place is no part
        if time.monotonic() < turn_ends:
            return
        turn_ends = None
        others = _under_way().exclude(match_id=wanted.match_id, seat=wanted.seat)
        if others.exists() or Analysis.objects.filter(send_at__gt=clock.now()).exists():
            row.update(judged=decisions, send_at=_after_wait(1))
            raise _OthersAreWaiting
        row.update(send_at=_after_wait(0))

    return on_progress


def _send(wanted: Review, asker: str, origin: str) -> None:
    if not slow_work.can_send():
        return
    row, sent = _row(wanted.match_id, wanted.seat), wanted.sent
    with transaction.atomic():
        db.query(_LOCK_ADDRESS, {"origin": origin})
        askers = list(_under_way().filter(origin=origin).values_list("asker", flat=True))
        if asker in askers or len(askers) >= UNDER_WAY_FOR_AN_ADDRESS:
            return
        # Of several requests that find it due, only one changes the row.
        if not row.filter(send_at=wanted.send_at, result__isnull=True).update(
            send_at=_after_wait(sent),
            sent=min(sent + 1, len(RESEND_AFTER_SECONDS)),
            failed=False,
            asker=asker,
            origin=origin,
        ):
            return
    if not _queue(wanted):
        row.update(send_at=clock.now(), sent=sent)


def _queue(wanted: Review) -> bool:
    return slow_work.queue(TASK, str(wanted.match_id), wanted.seat)
