"""Signs of life from a room's members: who is there, and whether its host or table has gone."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from finalcard.common import clock, db
from finalcard.engine import seating
from finalcard.matches import snapshots
from finalcard.rooms.models import Room

FRESH_FOR = timedelta(milliseconds=500)  # spares a burst of requests all but one write

_NOTE = """
    UPDATE rooms_member SET seen_at = %(now)s WHERE id IN (
        SELECT member.id
        FROM unnest(%(rooms)s::bigint[], %(players)s::uuid[]) AS seen (room_id, player_id)
        JOIN rooms_member member USING (room_id, player_id)
        WHERE member.seen_at < %(recently)s FOR UPDATE OF member SKIP LOCKED
    )
"""
# Being dealt in is no sign, so a seat counts only once it has been seen since.
_PRESENT = """
    SELECT room.id, member.player_id
    FROM rooms_room room JOIN rooms_member member ON member.room_id = room.id
    WHERE room.id = ANY(%(rooms)s::bigint[]) AND NOT member.removed AND (
        member.seen_at > %(cutoff)s OR EXISTS (
            SELECT FROM matches_seat seat
            WHERE seat.match_id = room.match_id AND seat.player_id = member.player_id
                AND seat.seen_at > greatest(%(cutoff)s, seat.created_at)
        )
    )
    ORDER BY member.id
"""


def note_all(seen: Collection[tuple[int, UUID]]) -> None:
    """Takes (room, player) pairs."""
    if seen:
        rooms, players = map(list, zip(*seen, strict=True))
        now = clock.now()
        times = {"now": now, "recently": now - FRESH_FOR}
        db.query(_NOTE, {"rooms": rooms, "players": players, **times})


def present(room: Room) -> list[UUID]:
    return present_in([room.id])[room.id]


def present_in(rooms: Collection[int]) -> defaultdict[int, list[UUID]]:
    """By room, the members who have shown a sign there or at its match within the grace period."""
    found: defaultdict[int, list[UUID]] = defaultdict(list)
    for room, player in db.query(_PRESENT, {"rooms": list(rooms), "cutoff": _cutoff()}):
        found[room].append(player)
    return found


def is_deserted(room: Room) -> bool:
    """Its match is running with nobody at the table, and so could hold up the room for days."""
    if not room.match_id or (match := snapshots.load(room.match_id)).has_ended:
        return False
    state, cutoff = match.state, _cutoff()
    if seating.is_paused(state):
        return True
    if seating.is_slow(state) or clock.parse(match.position.person_at) > cutoff:
        return False
    seats, here = set(seating.people(state)) - set(state.away), present(room)
    return not any(match.seen_at[seat] > cutoff or match.holders[seat] in here for seat in seats)


def _cutoff() -> datetime:
    return clock.now() - timedelta(seconds=settings.GRACE_SECONDS)
