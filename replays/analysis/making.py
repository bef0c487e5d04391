"""Getting a day's analysis made, and keeping it true. As for reviews, a task is only a hint."""

import logging
import time
from datetime import date, datetime, timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import clock, db, limits, problems
from finalcard.common.problems import Problem
from finalcard.daily import days
from finalcard.daily.models import Day
from replays import slow_work
from replays.analysis import field, par, summary
from replays.analysis.models import Analysis, Split, Trace

logger = logging.getLogger(__name__)

TASK, VERSION = "analyse", 1
TURN_SECONDS = 2.0
RESEND_AFTER = timedelta(seconds=30)  # with no turn taken for this long, its task is taken for lost

_ONE_WORKER = "SELECT pg_try_advisory_xact_lock(hashtextextended('analysis:' || %(day)s, 0))"
_NO_WORKER = "SELECT pg_advisory_xact_lock(hashtextextended('analysis:' || %(day)s, 0))"


def result_for(day: date, asker: object) -> dict[str, Any] | None:
    """None until a worker has made it, and again whenever the field has changed since."""
    days.find(day)
    if not days.has_ended(day):
        raise problems.forbidden("A day's analysis is sealed until it ends in UTC.", "sealed")
    if not (wanted := Analysis.objects.filter(day_id=day).first()):
        limits.spend(limits.ANALYSES, asker)
        wanted, _created = Analysis.objects.get_or_create(day=days.begin(day))
    if (wanted.version, wanted.field) == (VERSION, field.fingerprint(field.of_day(day))):
        return wanted.result
    # A time that is further off than the wait was set while the clock ran fast.
    if not (wanted.send_at and clock.now() < wanted.send_at <= _after_wait()):
        _send(wanted)
    elif wanted.failed:
        raise Problem(500, "internal_error", "The analysis could not be made. Try again later.")
    return None


def make(day: date) -> None:
    """The worker's part: one turn. If there is more to do, it goes to the back of the queue."""
    wanted = Analysis.objects.filter(day_id=day, send_at__isnull=False)
    if not wanted.exists():
        return
    try:
        if _take_turn(Day.objects.get(date=day), wanted):
            wanted.update(send_at=_after_wait() if _queue(day) else None)
    except db.DATABASE_AWAY:
        raise
    except Exception:
        logger.exception("A day could not be analysed", extra={"day": day.isoformat()})
        wanted.update(failed=True, send_at=_after_wait())


def drop_cache() -> None:
    """Each day's is made again when it is next asked for, from the par that it has already."""
    for day in Analysis.objects.values_list("day_id", flat=True):
        with transaction.atomic():
            db.query(_NO_WORKER, {"day": day.isoformat()})
            for model in (Analysis, Split, Trace):
                model._default_manager.filter(day=day).delete()


def _take_turn(day: Day, wanted: QuerySet[Analysis]) -> bool:
    """True if it needs another."""
    until = time.monotonic() + TURN_SECONDS
    pars_match = par.of_day(day)
    with transaction.atomic():
        if not db.query(_ONE_WORKER, {"day": day.date.isoformat()})[0][0] or not wanted.exists():
            return False  # the other worker carries on, or has finished
        if is_outdated := wanted.exclude(version=VERSION).exists():
            Trace.objects.filter(day=day.date).delete()
        is_whole = field.trace(day, until)
        # Its own row comes last, so that no request waits for the turn to end.
        if is_whole:
            result = summary.summarise(day.date, pars_match)
            counted = field.fingerprint(field.traced(day.date))
            wanted.update(version=VERSION, field=counted, result=result, send_at=None, failed=False)
        elif is_outdated:
            wanted.update(version=VERSION, field="", result=None)
    return not is_whole


def _after_wait() -> datetime:
    return clock.now() + RESEND_AFTER


def _send(wanted: Analysis) -> None:
    row = Analysis.objects.filter(day_id=wanted.day_id)
    # Of several requests that find it due, only one changes the row.
    due = row.filter(send_at=wanted.send_at, field=wanted.field)
    is_ours = slow_work.can_send() and due.update(send_at=_after_wait(), failed=False)
    if is_ours and not _queue(wanted.day_id):
        row.update(send_at=None)


def _queue(day: date) -> bool:
    return slow_work.queue(TASK, day.isoformat())
