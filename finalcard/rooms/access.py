"""The one gate: finding a room by its code, and who may do what there."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from finalcard.common import db, limits, problems
from finalcard.engine.state import PLAYING
from finalcard.players import lockouts
from finalcard.rooms import codes, loading, presence
from finalcard.rooms.models import Member, Room

_POOL_ROOM = """
    SELECT room_id FROM rooms_member
    WHERE player_id = %(player)s AND codes <> '{}' AND (%(code)s = '' OR %(code)s = ANY(codes))
"""


class Visitor(NamedTuple):
    player: UUID
    name: str
    origin: str


def find(code: str, visitor: Visitor, *, lock: bool = False) -> Room:
    """With `lock`, call it in a transaction. From a member, it is a sign of life."""
    room = look_up(code, visitor.player, visitor.origin, lock=lock)
    if room.member(visitor.player):
        presence.note_all([(room.id, visitor.player)])
    return room


def look_up(code: str, player: UUID | None, origin: str, *, lock: bool = False) -> Room:
    """A pool's room is found only by its members, under any code that they have been given."""
    spelt = codes.read_code(code)
    if spelt and player and (pooled := pool_room_of(player, spelt, lock=lock)):
        return pooled
    room = loading.private(spelt, "FOR UPDATE" if lock else "") if spelt else None
    if room and room.member(player):
        return room  # whatever someone else at their address has been guessing
    # A right guess is refused too, or the answer would still tell right from wrong.
    # An app's player is stopped long before they have spent what all of its players share.
    guessers = (player, origin) if limits.is_app(origin) else (origin,)
    for guesser in guessers:
        lockouts.require_open(limits.WRONG_ROOM_CODES, guesser)
    if room is None:
        for guesser in guessers:
            lockouts.count_failure(limits.WRONG_ROOM_CODES, guesser)
        raise problems.not_found("room")
    if player and room.memberships.filter(player_id=player, removed=True, let_back=False).exists():
        raise problems.forbidden("The host has removed you from this room.")
    return room


def pool_room_of(player: UUID, code: str = "", *, lock: bool = False) -> Room | None:
    """It looks again if they are moved to another room meanwhile."""
    while rows := db.query(_POOL_ROOM, {"player": player, "code": code}):
        room = loading.by_id(rows[0][0], "FOR UPDATE" if lock else "")
        if room and room.member(player):
            return room
    return None


def require_member(room: Room, visitor: Visitor) -> Member:
    if member := room.member(visitor.player):
        return member
    raise problems.forbidden("Join the room first.")


def require_host(room: Room, visitor: Visitor, action: str) -> None:
    """`action` ends a sentence, such as "start a match"."""
    require_private(room, "host")
    if require_member(room, visitor) != room.host:
        raise problems.forbidden(f"Only the host can {action}.")


def require_private(room: Room, what: str) -> None:
    if room.pool:
        raise problems.forbidden(f"A pool's room has no {what}.")


def require_expected(room: Room, members: Sequence[UUID] | None) -> None:
    if members is not None and set(members) != {member.player_id for member in room.members}:
        raise problems.conflict("room_changed", "Someone has just joined or left. Look again.")


def require_lobby(room: Room) -> None:
    if room.status == PLAYING:
        raise problems.conflict("match_running", "This room's match is still being played.")
