"""Signs of life from a room's members: who is there, and whether its host or table has gone."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime, timedelta
from uuid import UUID

from django.conf import settings

from finalcard.common import clock, db
from finalcard.engine import seating
from finalcard.matches import snapshots
from finalcard.rooms.models import Member, Room

FRESH_FOR = timedelta(milliseconds=500)  # spares a burst of requests all but one write
POOL_GRACE = timedelta(seconds=12)  # two sweeps of an open stream, with time to spare
GONE_FOR = timedelta(minutes=1)  # with no sign for this long, nobody in a pool is waited for

_NOTE = """
    UPDATE rooms_member SET seen_at = %(now)s WHERE id IN (
        SELECT member.id
        FROM unnest(%(rooms)s::bigint[], %(players)s::uuid[]) AS seen (room_id, player_id)
        JOIN rooms_member member USING (room_id, player_id)
        WHERE member.seen_at < %(recently)s FOR UPDATE OF member SKIP LOCKED
    )
"""
_NOTE_GONE = """
    UPDATE rooms_member SET seen_at = %(long_ago)s WHERE id IN (
        SELECT member.id FROM rooms_member member JOIN rooms_room room ON room.id = member.room_id
        WHERE player_id = %(player)s AND %(code)s = ANY(codes) AND room.starts_at IS NULL
        FOR UPDATE OF member SKIP LOCKED
    )
"""
# Being dealt in is no sign, so a seat counts only once it has been seen since.
_PRESENT = """
    SELECT room.id, member.player_id
    FROM rooms_room room JOIN rooms_member member ON member.room_id = room.id
    WHERE room.id = ANY(%(rooms)s::bigint[]) AND NOT member.removed AND (
        member.seen_at > CASE room.pool WHEN '' THEN %(cutoff)s ELSE %(pool_cutoff)s END OR EXISTS (
            SELECT FROM matches_seat seat
            WHERE seat.match_id = room.match_id AND seat.player_id = member.player_id
                AND seat.seen_at > greatest(%(cutoff)s, seat.created_at)
                AND (room.pool = '' OR seat.ended_at IS NULL)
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


def note_in_pools(players: Collection[UUID]) -> None:
    """For a stream that follows all of a player's matches, and so will hear of the start."""
    places = Member.objects.filter(player__in=players).exclude(room__pool="")
    note_all(list(places.values_list("room_id", "player_id")))


def note_gone(player: UUID, code: str) -> None:
    """Their stream of a pool's room has closed, so they are absent until their next sign.

    In a full room it is too late, or that would be a way to turn a rival down.
    """
    long_ago = clock.now() - GONE_FOR
    db.query(_NOTE_GONE, {"player": player, "code": code, "long_ago": long_ago})


def present(room: Room) -> list[UUID]:
    return present_in([room.id])[room.id]


def present_in(rooms: Collection[int]) -> defaultdict[int, list[UUID]]:
    """By room, the members who have shown a sign there or at its match within the grace period."""
    found: defaultdict[int, list[UUID]] = defaultdict(list)
    values = {"rooms": list(rooms), "cutoff": _cutoff(), "pool_cutoff": pool_cutoff()}
    for room, player in db.query(_PRESENT, values):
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


def pool_cutoff() -> datetime:
    """A stranger's grace is short, since whoever is paired with them would wait in vain."""
    return max(_cutoff(), clock.now() - POOL_GRACE)


def _cutoff() -> datetime:
    return clock.now() - timedelta(seconds=settings.GRACE_SECONDS)
