"""Notices outages, so that nobody loses a turn, a seat or a match to one."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from finalcard.common import clock, db
from finalcard.matches.models import Snapshot

BEAT = timedelta(milliseconds=500)
NEXT_BEAT_WITHIN = timedelta(milliseconds=600)
LONGEST_SILENCE = timedelta(seconds=3)
LONGEST_CLOCK = timedelta(minutes=1)

_BEAT = """
    INSERT INTO matches_uptime AS uptime (id, since, beat_at) VALUES (1, %(now)s, %(now)s)
    ON CONFLICT (id) DO UPDATE SET beat_at = greatest(uptime.beat_at, %(now)s),
        since = CASE WHEN uptime.beat_at < %(recently)s THEN %(now)s ELSE uptime.since END
    RETURNING since = %(now)s
"""


class Reach(NamedTuple):
    """Players could reach the service, without a break, between these two times."""

    since: datetime
    until: datetime


class Heartbeat:
    """Each web process has one, and calls `beat` every `BEAT`."""

    def __init__(self) -> None:
        self._was_away = True  # it has just started, or its last beat failed

    def beat(self) -> None:
        # Lateness alone may only be load, so a gap counts sooner when its cause is known.
        now, longest_gap = clock.now(), NEXT_BEAT_WITHIN if self._was_away else LONGEST_SILENCE
        self._was_away = True
        [(was_out,)] = db.query(_BEAT, {"now": now, "recently": now - longest_gap})
        self._was_away = False
        if was_out:  # so that running clocks are restarted now, and not as they run out
            Snapshot.objects.filter(wake_at__range=(now, now + LONGEST_CLOCK)).update(wake_at=now)


def reach() -> Reach | None:
    """None once the web processes have all been silent for too long."""
    now = clock.now()
    for since, beat_at in db.query("SELECT since, beat_at FROM matches_uptime"):
        return Reach(since, beat_at) if beat_at >= now - LONGEST_SILENCE else None
    return Reach(datetime.min.replace(tzinfo=UTC), now)
