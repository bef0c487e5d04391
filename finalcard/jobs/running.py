"""One run of a leased job, and what becomes of the job afterwards."""

import logging
import threading
import time
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import clock, db, outages
from finalcard.jobs import fairness, kinds, leases
from finalcard.jobs.models import Job

logger = logging.getLogger(__name__)

SLICE_SECONDS = 2.0
AT_ONCE = timedelta(0)  # for a handler to return: it then goes behind the jobs that are waiting
MOST_BACK_OFF = timedelta(minutes=5)
DATABASE_BACK_OFF = timedelta(seconds=2)  # an outage is no failure of the job's

stopping = threading.Event()  # set when the worker has been told to stop
_running: dict[kinds.Lane, set[int]] = {lane: set() for lane in kinds.LANES}  # by thread


class _GaveWay(BaseException):
    """Not an `Exception`, so that a handler which catches those lets it by."""


class Run:
    """What a handler is given. Any run may be cut short and repeated, from the last `progress`."""

    def __init__(self, job: Job) -> None:
        self.key, self.progress = job.key, job.progress
        self._job = job
        self._slice_ends: float | None = None

    def save(self, progress: Any) -> None:
        """Keeps JSON for later runs. Call it last in the transaction that does the work."""
        if not _row(self._job).update(progress=progress):
            raise db.trouble(outages.LEASE_LOST)
        self.progress = progress

    def give_way(self, progress: Any = None) -> None:
        """Call it between steps, in no transaction.

        At the end of each slice it saves `progress`, and ends the run if others need its place.
        The first slice begins with the first call, so that finding its place is no part of it.
        """
        self._slice_ends = self._slice_ends or time.monotonic() + SLICE_SECONDS
        if time.monotonic() < self._slice_ends and not stopping.is_set():
            return
        self._slice_ends = None
        if progress is not None:
            self.save(progress)
        lane = kinds.declared()[self._job.kind].lane
        if stopping.is_set() or (len(_running[lane]) >= lane.places and leases.due(lane)):
            raise _GaveWay


def run(job: Job) -> None:
    kind = kinds.declared()[job.kind]
    _running[kind.lane].add(threading.get_ident())
    try:
        with outages.cut_off_when(lambda: leases.is_lost(job)):
            wait = kind.handler(Run(job))
    except _GaveWay:
        _release(job, AT_ONCE)
    except db.DATABASE_AWAY as error:
        outages.report(logger, error, job=job.kind)
        db.drop_dead_connection()
        _release(job, DATABASE_BACK_OFF, job.failures)
    except Exception:
        logger.exception("A job failed", extra={"job": job.kind, "key": job.key})
        failures = job.failures + 1
        wait = min(timedelta(seconds=2 ** min(failures, 20)), MOST_BACK_OFF)
        _release(job, None if failures == kind.tries else wait, failures)
    else:
        _release(job, wait)
    finally:
        _running[kind.lane].remove(threading.get_ident())


@transaction.atomic
def _release(job: Job, wait: timedelta | None, failures: int = 0) -> None:
    """With no `wait` the job is over, unless it is periodic or has been enqueued again."""
    if job.asker:
        fairness.lock(job.origin)
    if not (latest := _row(job).select_for_update().first()):
        return  # another worker has it now
    now, changes = clock.now(), dict[str, Any]()
    if wait is None:
        changes = {"progress": None}
        wait, failures = kinds.declared()[job.kind].every, 0
    times = [] if wait is None else [now + wait]
    if latest.again_at and not failures:
        times.append(max(latest.again_at, now))
    if times:
        changes |= {"lease": None, "leased_until": None, "failures": failures}
        _row(job).update(due_at=min(times), scheduled_at=now, **changes)
    else:
        _row(job).delete()
    if job.asker:
        fairness.admit_next(job.origin)


def _row(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(kind=job.kind, key=job.key, lease=job.lease)
