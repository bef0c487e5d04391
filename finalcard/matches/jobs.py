import time
from contextlib import suppress
from datetime import timedelta

from finalcard.common import clock
from finalcard.jobs.kinds import LONG, job, tidying
from finalcard.jobs.running import Run
from finalcard.matches import commitments, waking
from finalcard.matches.compact import compacting

# Postgres's share of the work has no low priority, so a busy service does one match at a go.
COMPACT_FOR_SECONDS, REST_FOR_SECONDS = 0.25, 0.5
LOOKED_UP = 20
COMPACT_AFTER = timedelta(seconds=30)  # its streams have read the end by then

tidying("old commitments", commitments.forget_old)


@job("compact", LONG, every=timedelta(seconds=10))
def compact(_run: Run) -> timedelta | None:
    """The latest to end go first, so that an upgrade's backlog never keeps the tables growing."""
    until = time.monotonic() + (0 if waking.is_busy() else COMPACT_FOR_SECONDS)
    ended = compacting.waiting().filter(ended_at__lte=clock.now() - COMPACT_AFTER)
    found = list(ended.order_by("-ended_at").values_list("id", flat=True)[:LOOKED_UP])
    for match_id in found:
        with suppress(compacting.Damaged):
            compacting.compact(match_id)
        if time.monotonic() > until:
            break
    return timedelta(seconds=REST_FOR_SECONDS) if found else None
