"""Jobs that people ask for: an asker has one under way at a time, and an address has a few."""

from django.db.models import QuerySet

from finalcard.common import clock, db
from finalcard.jobs.models import Job

UNDER_WAY_FOR_AN_ADDRESS = 3

_LOCK_ADDRESS = "SELECT pg_advisory_xact_lock(hashtextextended('jobs:' || %(origin)s, 0))"


def lock(origin: str) -> None:
    """Take it before any job's row, and in the transaction that calls the functions below."""
    db.query(_LOCK_ADDRESS, {"origin": origin})


def has_place(asker: str, origin: str) -> bool:
    return _fits(asker, _under_way(origin))


def admit_next(origin: str) -> None:
    """Fills the places that have come free, with the jobs that have waited longest."""
    askers, now = _under_way(origin), clock.now()
    for job in _from(origin).filter(due_at=None).order_by("created_at"):
        still_waiting = _from(origin).filter(pk=job.pk, due_at=None)
        if _fits(job.asker, askers) and still_waiting.update(due_at=now, scheduled_at=now):
            askers.append(job.asker)


def _fits(asker: str, askers: list[str]) -> bool:
    return asker not in askers and len(askers) < UNDER_WAY_FOR_AN_ADDRESS


def _under_way(origin: str) -> list[str]:
    jobs = _from(origin).filter(due_at__isnull=False, failures=0)
    return list(jobs.values_list("asker", flat=True))


def _from(origin: str) -> QuerySet[Job]:
    return Job.objects.exclude(asker="").filter(origin=origin)
