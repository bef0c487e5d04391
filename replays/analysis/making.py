"""Getting a day's analysis made, and keeping it true."""

import time
from datetime import date, timedelta

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import db, limits, problems
from finalcard.common.problems import Problem
from finalcard.daily import days
from finalcard.daily.models import Day
from finalcard.jobs import queue, running
from finalcard.matches.models import Match
from replays.analysis import field, par, summary
from replays.analysis.models import Analysis, Split, Trace

JOB, VERSION = "analysis", 1

# Keeps `drop_cache` out of the middle of a slice.
_LOCK_DAY = "SELECT pg_advisory_xact_lock(hashtextextended('analysis:' || %(day)s, 0))"


def result_for(day: date, asker: object) -> summary.Summary | None:
    """None until a worker has made it, and again whenever the field has changed since."""
    days.find(day)
    if not days.has_ended(day):
        raise problems.forbidden("A day's analysis is sealed until it ends in UTC.", "sealed")
    job = queue.find(JOB, day)  # first, since it goes only after the result is stored
    if not (wanted := Analysis.objects.filter(day_id=day).first()):
        limits.spend(limits.ANALYSES, asker)
        wanted, _created = Analysis.objects.get_or_create(day=days.begin(day))
    if (wanted.version, wanted.field) == (VERSION, field.fingerprint(field.of_day(day))):
        return wanted.result
    if not job:
        queue.enqueue(JOB, day)
    elif job.failures:
        raise Problem(500, "internal_error", "The analysis could not be made. Try again later.")
    return None


def make(run: running.Run) -> timedelta | None:
    """One slice. The traces that it stores are its progress."""
    until = time.monotonic() + running.SLICE_SECONDS
    day = Day.objects.get(date=date.fromisoformat(run.key))
    wanted, pars_match = Analysis.objects.filter(day=day), par.of_day(day)
    with transaction.atomic():
        db.query(_LOCK_DAY, {"day": run.key})
        if not wanted.exists():
            return None
        if is_outdated := wanted.exclude(version=VERSION).exists():
            Trace.objects.filter(day=day.date).delete()
        is_whole = field.trace(day, until)
        # Its own row comes last, so that no request waits for the slice to end.
        if is_whole:
            result = summary.summarise(day.date, pars_match)
            counted = field.fingerprint(field.traced(day.date))
            wanted.update(version=VERSION, field=counted, result=result)
        elif is_outdated:
            wanted.update(version=VERSION, field="", result=None)
    return None if is_whole else running.AT_ONCE


def drop_cache(matches: QuerySet[Match]) -> None:
    """Of their days. Each is made again when it is next asked for, from the par that it has."""
    analysed = Analysis.objects.filter(day__in=matches.values("daily"))
    for day in analysed.values_list("day_id", flat=True):
        with transaction.atomic():
            db.query(_LOCK_DAY, {"day": day.isoformat()})
            for model in (Analysis, Split, Trace):
                model._default_manager.filter(day=day).delete()
