"""Notices outages and a clock that is put back, so that nobody loses a turn or a seat to either."""

import logging
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from finalcard.common import clock, db, outages

logger = logging.getLogger(__name__)

BEAT = timedelta(milliseconds=500)
NEXT_BEAT_WITHIN = timedelta(milliseconds=600)
LONGEST_SILENCE = timedelta(seconds=3)
# A gap too short to be an outage can still take most of a short turn.
STALL, SHORT_TURN_SECONDS = timedelta(seconds=1), 15
LONGEST_CLOCK = timedelta(minutes=1)
MEND_AGAIN_AFTER = timedelta(seconds=30)
OUTAGES_KEPT_FOR = timedelta(days=30)  # well over the longest turn

_BEAT = """
    WITH last AS (SELECT beat_at FROM matches_uptime), noted AS (
        INSERT INTO matches_outage (began, ended)
        SELECT beat_at, %(now)s FROM last WHERE beat_at < %(recently)s ON CONFLICT DO NOTHING
    )
    INSERT INTO matches_uptime AS uptime (id, since, beat_at) VALUES (1, %(now)s, %(now)s)
    ON CONFLICT (id) DO UPDATE SET
        beat_at = CASE
            WHEN uptime.beat_at BETWEEN %(now)s AND %(soon)s THEN uptime.beat_at ELSE %(now)s END,
        since = CASE
            WHEN uptime.beat_at BETWEEN %(recently)s AND %(soon)s THEN uptime.since
            ELSE %(now)s END,
        stalled_at = CASE
            WHEN uptime.beat_at < %(just_now)s THEN %(now)s
            WHEN uptime.stalled_at <= %(soon)s THEN uptime.stalled_at END
    RETURNING since = %(now)s, (SELECT beat_at FROM last)
"""
_BREAK = "UPDATE matches_uptime SET since = %(now)s"
_NOTE_OUTAGE = """
    INSERT INTO matches_outage AS outage (began, ended) VALUES (%(began)s, %(now)s)
    ON CONFLICT (began) DO UPDATE SET ended = greatest(outage.ended, %(now)s)
"""
_FORGET = "DELETE FROM matches_outage WHERE ended NOT BETWEEN %(long_ago)s AND %(soon)s"
# Several processes may each have noted the same time.
_LOST = """
    SELECT coalesce(sum(upper(lost) - lower(lost)), '0') FROM unnest((
        SELECT range_agg(tstzrange(greatest(began, %(start)s), least(ended, %(end)s)))
        FROM matches_outage WHERE greatest(began, %(start)s) < least(ended, %(end)s)
    )) lost
"""
# A row that is held is being written, and gets a wake of its own.
_WAKE_SOME = """
    WITH woken AS (
        UPDATE matches_snapshot SET wake_at = %(now)s WHERE match_id = ANY(ARRAY(
            SELECT match_id FROM matches_snapshot
            WHERE has_people = %(has_people)s AND wake_at > %(now)s AND wake_at <= %(until)s
            LIMIT %(most)s FOR UPDATE SKIP LOCKED
        )) RETURNING match_id
    )
    SELECT count(*) FROM woken
"""
_WOKEN_AT_A_TIME = 5000
_FOR_EVER = datetime(9999, 1, 1, tzinfo=UTC)


class Reach(NamedTuple):
    """Players could reach the service, without a break, between these two times."""

    since: datetime
    until: datetime


class ClockWatch:
    """What was due by a clock that ran fast is far off once it is put right, so all of it is woken.

    Each of the service's processes has one, since their hosts' clocks may differ.
    """

    def __init__(self) -> None:
        self._latest = clock.now()
        self._mended_at = datetime.min.replace(tzinfo=UTC)

    def check(self, other: datetime | None = None) -> None:
        """`other` is a time that another process has stored."""
        now = clock.now()
        latest = self._latest
        # Hosts whose clocks simply differ must not keep every match awake.
        if other and abs(now - self._mended_at) > MEND_AGAIN_AFTER:
            latest = max(latest, other)
        if latest > now + clock.TOLERANCE:
            seconds = round((latest - now).total_seconds())
            logger.error("The clock has gone back", extra={"cause": "clock", "seconds": seconds})
            _wake_all(now, _FOR_EVER)
            self._mended_at = now
        self._latest = now


class Heartbeat:
    """Each web process has one, and calls `beat` every `BEAT`."""

    def __init__(self) -> None:
        self._was_away = True  # it has just started, or its last beat failed
        self._wrote_at = time.monotonic()
        self._watch = ClockWatch()

    def beat(self) -> None:
        # Lateness alone may only be load, so a gap counts sooner when its cause is known.
        longest_gap = NEXT_BEAT_WITHIN if self._was_away else LONGEST_SILENCE
        self._was_away, began = True, time.monotonic()
        # A beat needs no new space, so it could go on while every move fails. It does go on in a
        # process that has met no failure, which leaves no gap.
        if outages.seen_since(self._wrote_at, outages.DISK_FULL):
            db.query(_BREAK, {"now": clock.now()})
            db.require_writable()
            lasted = timedelta(seconds=time.monotonic() - self._wrote_at)
            db.query(_NOTE_OUTAGE, {"began": clock.now() - lasted, "now": clock.now()})
        now = clock.now()
        times = {"now": now, "recently": now - longest_gap, "soon": now + clock.TOLERANCE}
        [(was_out, last_beat)] = db.query(_BEAT, times | {"just_now": now - STALL})
        self._was_away, self._wrote_at = False, began
        self._watch.check(last_beat)
        if was_out:  # so that running clocks are restarted now, and not as they run out
            _wake_all(now, now + LONGEST_CLOCK)
            db.query(_FORGET, {"long_ago": now - OUTAGES_KEPT_FOR, "soon": times["soon"]})


def reach(now: datetime | None = None, turn_seconds: int = 0) -> Reach | None:
    """None once the web processes have all been silent for too long."""
    now = now or clock.now()
    rows = db.query("SELECT since, beat_at, stalled_at FROM matches_uptime")
    for since, beat_at, stalled_at in rows:
        if stalled_at and 0 < turn_seconds < SHORT_TURN_SECONDS:
            since = max(since, stalled_at)
        is_recent = now - LONGEST_SILENCE <= beat_at <= now + clock.TOLERANCE
        return Reach(since, beat_at) if is_recent else None
    return Reach(datetime.min.replace(tzinfo=UTC), now)


def lost_between(start: datetime, end: datetime) -> timedelta:
    """How much of that time went to outages that have ended."""
    return db.query(_LOST, {"start": start, "end": end})[0][0]


def _wake_all(now: datetime, until: datetime) -> None:
    for has_people in (True, False):
        values = {"has_people": has_people, "now": now, "until": until, "most": _WOKEN_AT_A_TIME}
        while db.query(_WAKE_SOME, values) == [(_WOKEN_AT_A_TIME,)]:
            pass
