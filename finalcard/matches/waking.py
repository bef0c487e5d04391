"""When a match next needs a worker. That time lives in Postgres, so no restart can lose it."""

from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings
from django.db.models import Exists, OuterRef

from finalcard.common import broker, clock, db
from finalcard.engine import seating
from finalcard.matches import presence, uptime
from finalcard.matches.models import Seat, Snapshot
from finalcard.matches.stored import StoredMatch

SCHEDULER_TOPIC = "due"
SCHEDULER_POLL = timedelta(milliseconds=250)  # what is due later needs no announcement
LEASE = timedelta(seconds=5)  # a task that was lost is sent again after this
MAX_BACK_OFF_SECONDS = 300
BUSY_TABLES = 50
RECHECK = uptime.NEXT_BEAT_WITHIN  # a deadline that has passed waits for a heartbeat
# The end of an outage wakes whatever is due as soon as this, so a slow table need not look oftener.
SLOW_RECHECK = uptime.LONGEST_CLOCK

_CLAIM = """
    WITH due AS MATERIALIZED (
        SELECT match_id FROM matches_snapshot
        WHERE has_people = %(has_people)s AND wake_at <= %(now)s
        ORDER BY wake_at LIMIT %(limit)s::int FOR UPDATE SKIP LOCKED
    )
    UPDATE matches_snapshot SET wake_at = %(until)s
    WHERE match_id = ANY(ARRAY(SELECT match_id FROM due))
    -- A lease lost in a crash only sends the task again, so its commit need not wait for the disk.
    RETURNING match_id, version, set_config('synchronous_commit', 'off', true)
"""
_EARLIEST = """
    SELECT (SELECT min(wake_at) FROM matches_snapshot WHERE has_people AND wake_at IS NOT NULL),
        (SELECT min(wake_at) FROM matches_snapshot WHERE NOT has_people AND wake_at IS NOT NULL)
"""
_BACK_OFF = """
    UPDATE matches_snapshot
    SET failures = least(failures + 1, 100),
        wake_at = %(now)s + least(2 ^ failures, %(most)s) * interval '1 second'
    WHERE match_id = (
        SELECT match_id FROM matches_snapshot
        WHERE match_id = %(match)s AND version = %(version)s FOR UPDATE SKIP LOCKED
    )
"""


def idle_at(match: StoredMatch) -> datetime:
    """The earliest time at which it can be idle."""
    seconds = settings.IDLE_SECONDS
    if seating.is_slow(match.state):
        seconds = max(seconds, seating.turn_length(match.state))
    elif turn := seating.turn_seconds(match.state):  # whoever stays must get a whole turn first
        seconds = max(seconds, turn * (len(seating.people(match.state)) + 1))
    return clock.parse(match.position.person_at) + timedelta(seconds=seconds)


def next_wake(match: StoredMatch, looked_at: datetime | None = None) -> datetime:
    """The first time at which something may be due. An ended match is due until it is settled.

    `looked_at` is when a worker last looked and found nothing to do: the answer is after it. That
    is a time in the log's terms, and the answer is one on the clock.
    """
    return _next_wake(match, looked_at) - match.ahead


def _next_wake(match: StoredMatch, looked_at: datetime | None) -> datetime:
    position, state = match.position, match.state
    if match.has_ended:
        return clock.parse(position.at)
    recheck = RECHECK
    if seating.is_slow(state) and (deadline := position.deadline):
        times = [deadline]  # it cannot be idle before then
        if looked_at and looked_at > deadline + uptime.LONGEST_SILENCE:
            recheck = SLOW_RECHECK
    else:
        idle = idle_at(match)
        # Waking early costs nothing, and a time that holds for an hour spares the index each move.
        on_the_hour = idle.replace(minute=0, second=0, microsecond=0)
        times = [on_the_hour if on_the_hour > (looked_at or clock.parse(position.at)) else idle]
    if seating.bots_to_ask(state) and not (looked_at and position.bots_due <= looked_at):
        times.append(position.bots_due)
    if seating.bot_level(state, state.turn) is None:
        times += filter(None, (position.deadline, presence.next_check(match, looked_at)))
    wake = min(times)
    return looked_at + recheck if looked_at and wake <= looked_at else wake


def wake(match_id: UUID, at: datetime | None) -> None:
    """For a change with no event. None: the match is settled and needs nothing more."""
    Snapshot.objects.filter(match_id=match_id).update(wake_at=at, failures=0)
    if at and (topics := scheduler_topics(at)):
        broker.announce(*topics)


def scheduler_topics(wake_at: datetime) -> tuple[str, ...]:
    return (SCHEDULER_TOPIC,) if wake_at < clock.now() + SCHEDULER_POLL else ()


def claim_due(has_people: bool, limit: int) -> list[tuple[UUID, int]]:
    """Leases matches that are due, longest overdue first, and returns them with their versions."""
    now = clock.now()
    values = {"has_people": has_people, "limit": limit, "now": now, "until": now + LEASE}
    return [(match_id, version) for match_id, version, _ in db.query(_CLAIM, values)]


def earliest() -> dict[bool, datetime | None]:
    """The next wake among tables with people (True), and among those without."""
    return dict(zip((True, False), db.query(_EARLIEST)[0], strict=True))


def is_busy(*, but_for: int = 0) -> bool:
    """Many tables with people will need a worker within a lease, even without `but_for` of them.

    One that everybody has walked away from is looked at as often, but there is nobody to delay.
    """
    now = clock.now()
    due = Snapshot.objects.filter(has_people=True, wake_at__lte=now + LEASE)
    lately = now - timedelta(seconds=settings.GRACE_SECONDS)
    attended = Seat.objects.filter(match=OuterRef("match"), seen_at__gt=lately)
    many = BUSY_TABLES + but_for
    return due.filter(Exists(attended))[:many].count() == many


def back_off(match_id: UUID, version: int, most: int = MAX_BACK_OFF_SECONDS) -> None:
    """A match that keeps failing is tried ever more rarely, so that it holds up no other."""
    values = {"match": match_id, "version": version, "now": clock.now()}
    db.query(_BACK_OFF, values | {"most": most})
