"""A worker leases a job as it starts on it, so no lease can run out in a queue."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import UUID

from finalcard.common import clock, db, outages
from finalcard.jobs import kinds
from finalcard.jobs.models import Job

logger = logging.getLogger(__name__)

LEASE, RENEW_SECONDS = timedelta(seconds=15), 3.0

# A lease that is further off than any can be was given while the clock ran fast.
_IS_DUE = """
    due_at <= %(now)s AND (lease IS NULL OR lease <> ALL(%(own)s::uuid[])
        AND leased_until NOT BETWEEN clock_timestamp() AND clock_timestamp() + 2 * %(lease)s)
"""
_NEXT_FEW = f"""
    SELECT name, key FROM unnest(%(kinds)s::text[]) AS name, LATERAL (
        SELECT key FROM jobs_job WHERE kind = name AND {_IS_DUE} ORDER BY due_at LIMIT 32
    ) AS due
"""
_CLAIM = f"""
    WITH due AS MATERIALIZED (
        SELECT kind, key FROM jobs_job WHERE kind = ANY(%(kinds)s) AND {_IS_DUE}
        ORDER BY due_at, created_at LIMIT 1 FOR UPDATE SKIP LOCKED
    )
    UPDATE jobs_job job
    SET lease = gen_random_uuid(), leased_until = clock_timestamp() + %(lease)s, again_at = NULL
    FROM due WHERE (job.kind, job.key) = (due.kind, due.key) RETURNING lease, job.kind, job.key
"""
# It waits for no row, or one job's transaction could cost every other job its lease.
_RENEW = """
    UPDATE jobs_job SET leased_until = clock_timestamp() + %(lease)s WHERE (kind, key) IN (
        SELECT kind, key FROM jobs_job WHERE lease = ANY(%(own)s::uuid[]) FOR UPDATE SKIP LOCKED
    ) RETURNING lease
"""

# This process's leases, each with the time on the monotonic clock until which it is sure of it.
_held: dict[UUID | None, float] = {}
_changing = threading.Lock()


def due(*lanes: kinds.Lane) -> list[tuple[str, str]]:
    """The kinds and keys of the next few jobs, of each kind, that are waiting for a worker."""
    return db.query(_NEXT_FEW, _values(*lanes))


def claim(lane: kinds.Lane) -> Job | None:
    """Leases the job that has been due for longest."""
    for lease, kind, key in db.query(_CLAIM, _values(lane)):
        return Job.objects.filter(kind=kind, key=key, lease=lease).first()
    return None


@contextmanager
def holding(job: Job, asked_at: float) -> Iterator[None]:
    """Has `renew` keep the lease, which was claimed no earlier than `asked_at`."""
    _held[job.lease] = _sure_until(asked_at)
    try:
        yield
    finally:
        with _changing:
            del _held[job.lease]


def is_lost(job: Job) -> bool:
    """True from a little before another worker can have the job."""
    return job.lease in _held and _held[job.lease] < time.monotonic()


def renew() -> None:
    asked_at = time.monotonic()
    if own := list(_held):
        renewed = db.query(_RENEW, {"own": own, "lease": LEASE})
        with _changing:
            _held.update((lease, _sure_until(asked_at)) for (lease,) in renewed if lease in _held)


def keep_renewing() -> None:
    """So a lease lapses only if its worker has died, stalled or lost the database."""
    while True:
        time.sleep(RENEW_SECONDS)
        try:
            db.drop_dead_connection()
            renew()
        except db.DATABASE_AWAY as error:
            outages.report(logger, error)


def _sure_until(asked_at: float) -> float:
    return asked_at + (LEASE - clock.TOLERANCE).total_seconds()


def _values(*lanes: kinds.Lane) -> dict[str, Any]:
    names = [name for name, kind in kinds.declared().items() if kind.lane in lanes]
    return {"kinds": names, "now": clock.now(), "lease": LEASE, "own": list(_held)}
