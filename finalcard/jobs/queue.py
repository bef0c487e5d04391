"""Asking for a job. All of this is part of the caller's transaction, and needs no broker."""

from datetime import datetime

from django.db import transaction
from django.utils.crypto import salted_hmac

from finalcard.common import clock, db
from finalcard.jobs import fairness, kinds
from finalcard.jobs.models import Job

_ENQUEUE = """
    INSERT INTO jobs_job AS job
        (kind, key, created_at, scheduled_at, due_at, failures, asker, origin)
    VALUES (%(kind)s, %(key)s, %(now)s, %(now)s, %(at)s::timestamptz, 0, %(asker)s, %(origin)s)
    ON CONFLICT (kind, key) DO UPDATE SET
"""
_HASTEN = f"""{_ENQUEUE}
    again_at = least(job.again_at, excluded.due_at),
    due_at = CASE WHEN job.failures > 0 THEN job.due_at ELSE least(job.due_at, excluded.due_at) END
"""
_TAKE_OVER = f"""{_ENQUEUE}
    due_at = excluded.due_at, asker = excluded.asker, origin = excluded.origin
    WHERE job.due_at IS NULL AND excluded.due_at IS NOT NULL
"""


def enqueue(kind: str, key: object = "", at: datetime | None = None) -> None:
    """Has the job run at that time, or now. There is one job for each key.

    If it is waiting already, the earlier time stands. If it is running, it runs again afterwards.
    """
    db.query(_HASTEN, _values(kind, key, at or clock.now()))


@transaction.atomic
def enqueue_for(asker: object, origin: str, kind: str, key: object) -> None:
    """Has the job run once, in its asker's turn. One that is held back goes ahead for another."""
    name = salted_hmac("review", str(asker)).hexdigest()  # so that an erasure has nothing to remove
    fairness.lock(origin)
    at = clock.now() if fairness.has_place(name, origin) else None
    db.query(_TAKE_OVER, _values(kind, key, at) | {"asker": name, "origin": origin})


def find(kind: str, key: object = "") -> Job | None:
    """The job, with its `progress` and `failures`, unless it is done."""
    return Job.objects.filter(kind=kind, key=str(key)).first()


def _values(kind: str, key: object, at: datetime | None) -> dict[str, object]:
    if kind not in kinds.declared():
        raise LookupError(f"No kind of job is named {kind}.")
    return {"kind": kind, "key": str(key), "at": at, "now": clock.now(), "asker": "", "origin": ""}
