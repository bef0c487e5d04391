"""The scheduler's part: it makes the jobs that nobody enqueues, and tells workers of due ones."""

import time
from collections import Counter

from finalcard.celery import app
from finalcard.common import broker, clock, db
from finalcard.jobs import kinds, leases
from finalcard.jobs.models import Job

TASK = "jobs"
LOOK_SECONDS, REMIND_SECONDS = 0.1, 1.0

_ADD_MISSING = """
    INSERT INTO jobs_job (kind, key, created_at, scheduled_at, due_at, failures, asker, origin)
    SELECT kind, key, %(now)s, %(now)s, %(now)s, 0, '', ''
    FROM unnest(%(kinds)s::text[], %(keys)s::text[]) AS wanted (kind, key)
    -- A conflict with a row that is being changed would wait for it.
    WHERE NOT EXISTS (SELECT FROM jobs_job WHERE (kind, key) = (wanted.kind, wanted.key))
    ON CONFLICT DO NOTHING
"""


class Dispatcher:
    def __init__(self) -> None:
        self._look_at = self._remind_at = 0.0
        self._told: set[tuple[str, str]] = set()

    def dispatch(self) -> None:
        now = time.monotonic()
        if now < self._look_at:
            return
        self._look_at = now + LOOK_SECONDS
        if now >= self._remind_at:  # a task may have been lost, or have found its worker full
            self._remind_at, self._told = now + REMIND_SECONDS, set()
            add_periodic()
        add_due_keys()
        due = leases.due(*kinds.LANES)
        lanes = {job: kinds.declared()[job[0]].lane for job in due}
        waiting = Counter(lanes.values())
        for lane in (lanes[job] for job in due if job not in self._told):
            # A task names no job, so those that no worker has taken yet serve for these too.
            if broker.client().llen(lane.queue) < min(waiting[lane], lane.places):
                app.send_task(TASK, [lane.queue], queue=lane.queue, ignore_result=True)
        self._told = set(due)


def add_periodic() -> None:
    """Also makes due those that were put off while the clock ran fast."""
    periodic = [name for name, kind in kinds.declared().items() if kind.every]
    _add_missing([(name, "") for name in periodic])
    now = clock.now()
    put_off = Job.objects.filter(scheduled_at__gt=now + clock.TOLERANCE, due_at__gt=now)
    put_off.update(due_at=now, scheduled_at=now)


def add_due_keys() -> None:
    for name, kind in kinds.declared().items():
        if kind.due_keys:
            _add_missing([(name, str(key)) for key in kind.due_keys()])


def _add_missing(jobs: list[tuple[str, str]]) -> None:
    if jobs:
        names, keys = map(list, zip(*jobs, strict=True))
        db.query(_ADD_MISSING, {"kinds": names, "keys": keys, "now": clock.now()})
