"""Notices outages, so that nobody loses a turn, a seat or a match to one."""

from datetime import UTC, datetime, timedelta

from finalcard.common import clock, db
from finalcard.matches.models import Snapshot

BEAT_SECONDS = 1.0
OUTAGE = timedelta(seconds=3)  # this long with no web process reaching the database
LONGEST_CLOCK = timedelta(minutes=1)

_BEAT = """
    INSERT INTO matches_uptime AS uptime (id, since, beat_at) VALUES (1, %(now)s, %(now)s)
    ON CONFLICT (id) DO UPDATE SET beat_at = greatest(uptime.beat_at, %(now)s),
        since = CASE WHEN uptime.beat_at < %(recently)s THEN %(now)s ELSE uptime.since END
    RETURNING since = %(now)s
"""


def beat() -> None:
    """Each web process calls this every `BEAT_SECONDS`."""
    now = clock.now()
    [(was_out,)] = db.query(_BEAT, {"now": now, "recently": now - OUTAGE})
    if was_out:  # so that running clocks are restarted now, and not as they run out
        Snapshot.objects.filter(wake_at__range=(now, now + LONGEST_CLOCK)).update(wake_at=now)


def reachable_since() -> datetime | None:
    """None while players cannot reach the service."""
    for since, beat_at in db.query("SELECT since, beat_at FROM matches_uptime"):
        return since if beat_at >= clock.now() - OUTAGE else None
    return datetime.min.replace(tzinfo=UTC)
