"""Signs of life from players, and whose seat a bot should take for want of one."""

from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from finalcard.common import clock, db
from finalcard.engine import seating
from finalcard.matches.stored import StoredMatch

CHECK_EVERY = timedelta(seconds=10)
CHECK_A_STALLED_TURN_EVERY = timedelta(minutes=1)
STALLED_AFTER = timedelta(minutes=10)

_NOTE = """
    UPDATE matches_seat SET seen_at = %(now)s WHERE (match_id, number) IN (
        SELECT seat.match_id, seat.number
        FROM unnest(%(matches)s::uuid[], %(players)s::uuid[]) AS seen (match_id, player_id)
        JOIN matches_seat seat USING (match_id, player_id)
        WHERE seat.seen_at < %(recently)s FOR UPDATE OF seat SKIP LOCKED
    )
"""


def _grace() -> timedelta:
    return timedelta(seconds=settings.GRACE_SECONDS)


def matters(match: StoredMatch) -> bool:
    """Someone alone at an untimed table keeps nobody waiting, and may take all day."""
    others = len(set(match.holders) - {None}) > 1 or _has_erased_seat(match)
    return not match.has_ended and (others or seating.turn_seconds(match.state) > 0)


def _has_erased_seat(match: StoredMatch) -> bool:
    return any(match.holders[seat] is None for seat in seating.people(match.state))


def note(match: StoredMatch, player: UUID | None) -> None:
    seats = match.seats_of(player)
    if player and seats and match.seen_at[seats[0]] < _recently() and matters(match):
        note_all([(match.id, player)])


def _recently() -> datetime:
    """A sign of life since then is fresh enough, which spares most requests a write."""
    return clock.now() - _grace() / 6


def note_all(seen: Collection[tuple[UUID, UUID]]) -> None:
    """Takes (match, player) pairs."""
    if seen:
        matches, players = map(list, zip(*seen, strict=True))
        times = {"now": clock.now(), "recently": _recently()}
        db.query(_NOTE, {"matches": matches, "players": players, **times})


def next_check(match: StoredMatch, looked_at: datetime | None) -> datetime | None:
    """When to ask again whether the person on turn is still there."""
    if not matters(match):
        return None
    turn_began = clock.parse(match.position.clock_at)
    last = looked_at or turn_began
    stalled = last - turn_began > STALLED_AFTER
    return last + (CHECK_A_STALLED_TURN_EVERY if stalled else min(CHECK_EVERY, _grace() / 2))


def absent_seats(match: StoredMatch, reachable_since: datetime) -> list[int]:
    """The seats of the person on turn, if they have gone and somebody or the timer is waiting."""
    state, cutoff = match.state, clock.now() - _grace()
    if not matters(match) or reachable_since > cutoff:
        return []
    seen = {seat for seat, at in enumerate(match.seen_at) if match.holders[seat] and at > cutoff}
    present = seen - set(state.away)
    if state.turn in present or not (present or seating.turn_seconds(state)):
        return []
    seats = match.seats_of(match.holders[state.turn]) or [state.turn]
    return [seat for seat in seats if seat not in state.away]
