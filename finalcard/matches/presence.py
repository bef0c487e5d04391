"""Signs of life from players, and whose seat a bot should take for want of one."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from finalcard.common import clock, db, outages
from finalcard.common.batching import Batch
from finalcard.engine import giving_up, seating
from finalcard.matches.stored import StoredMatch

CHECK_EVERY = timedelta(seconds=10)
CHECK_A_STALLED_TURN_EVERY = timedelta(minutes=1)
STALLED_AFTER = timedelta(minutes=10)

_NOTE = """
    UPDATE matches_seat SET seen_at = %(now)s WHERE (match_id, number) IN (
        SELECT seat.match_id, seat.number
        FROM unnest(%(matches)s::uuid[], %(players)s::uuid[]) AS seen (match_id, player_id)
        JOIN matches_seat seat USING (match_id, player_id)
        WHERE seat.seen_at NOT BETWEEN %(recently)s AND %(soon)s FOR UPDATE OF seat SKIP LOCKED
    )
    -- One that is lost in a crash is made good by the fresh grace period after it.
    RETURNING %(shared)s AND set_config('synchronous_commit', 'off', true) <> ''
"""


def _grace() -> timedelta:
    return timedelta(seconds=settings.GRACE_SECONDS)


def matters(match: StoredMatch) -> bool:
    """Nobody need be there at a slow table, nor someone who is alone at an untimed one."""
    state = match.state
    if match.has_ended or seating.is_slow(state):
        return False
    holders = {match.holders[seat] for seat in seating.people(state) if seat not in state.resigned}
    return len(holders) > 1 or None in holders or seating.turn_seconds(state) > 0


def note(match: StoredMatch, player: UUID | None) -> None:
    seats = match.seats_of(player)
    if player and seats and not _is_within(match.seen_at[seats[0]], _fresh()) and matters(match):
        _note_one((match.id, player))
        now = clock.now()
        match.seen_at = [now if seat in seats else at for seat, at in enumerate(match.seen_at)]


def _fresh() -> timedelta:
    """A sign of life this recent is fresh enough, which spares most requests a write."""
    return _grace() / 6


def _is_within(seen_at: datetime, period: timedelta, now: datetime | None = None) -> bool:
    """A time in the future was written while the clock ran fast, and says nothing."""
    return -clock.TOLERANCE <= (now or clock.now()) - seen_at < period


def note_all(seen: Collection[tuple[UUID, UUID]]) -> list[None]:
    """Takes (match, player) pairs."""
    if seen:
        matches, players = map(list, zip(*seen, strict=True))
        now = clock.now()
        times = {"now": now, "recently": now - _fresh(), "soon": now + clock.TOLERANCE}
        values = {"matches": matches, "players": players, "shared": not db.in_transaction()}
        try:
            db.query(_NOTE, values | times)
        except db.DATABASE_AWAY as error:  # a match can still be looked at
            if outages.cause_of(error) not in (outages.READ_ONLY, outages.DISK_FULL):
                raise
    return [None] * len(seen)


_note_one: Batch[tuple[UUID, UUID], None] = Batch(note_all)


def next_check(match: StoredMatch, looked_at: datetime | None) -> datetime | None:
    """When to ask again whether the person on turn is still there."""
    if not matters(match):
        return None
    turn_began = clock.parse(match.position.clock_at)
    last = looked_at or turn_began
    stalled = last - turn_began > STALLED_AFTER
    return last + (CHECK_A_STALLED_TURN_EVERY if stalled else min(CHECK_EVERY, _grace() / 2))


def absent_seats(match: StoredMatch, reachable_since: datetime, now: datetime) -> list[int]:
    """The seats of the person on turn, if they have gone and somebody or the timer is waiting."""
    state, cutoff = match.state, now - _grace()
    if not matters(match) or reachable_since > cutoff:
        return []
    if seating.turn_seconds(state) and giving_up.counts_turns(state):
        return []  # a stand-in would use up their turns faster than the timer does
    seen = {seat for seat, at in enumerate(match.seen_at) if _is_within(at, _grace(), now)}
    present = {seat for seat in seen if match.holders[seat] and seat not in state.away}
    if state.turn in present or not (present or seating.turn_seconds(state)):
        return []
    seats = match.seats_of(match.holders[state.turn]) or [state.turn]
    return [seat for seat in seats if seat not in state.away]
