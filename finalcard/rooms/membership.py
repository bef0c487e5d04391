"""Joining a room, leaving it, and being removed from it."""

from contextlib import suppress
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import broker, problems
from finalcard.common.names import told_apart
from finalcard.engine.state import PLAYING
from finalcard.matches import playing
from finalcard.matches.creating import BOT_NAMES
from finalcard.rooms import access, history, seating
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, Room


def rooms_of(player: UUID) -> QuerySet[Room]:
    return Room.objects.filter(memberships__player_id=player, memberships__removed=False)


@transaction.atomic
def join(code: str, visitor: Visitor) -> Room:
    """Joining again changes nothing, unless the player has a new name for the room to show."""
    room = access.find(code, visitor, lock=True)
    member = room.member(visitor.player)
    if member is None:
        admit(room, visitor)
    elif member.name != (name := _name_for(room, visitor)):
        member.name = name
        member.save(update_fields=["name"])
        history.record(room, history.RENAMED, member)
    return room


@transaction.atomic
def leave(code: str, visitor: Visitor) -> Room:
    """A bot takes the member's seat, if they have one in a running match."""
    room = access.find(code, visitor, lock=True)
    if member := room.member(visitor.player):
        match = room.match
        if match and room.status == PLAYING and match.seats.filter(player=visitor.player).exists():
            with suppress(playing.Refused):  # it has ended this instant
                playing.leave(match.id, visitor.player)
        see_out(room, member)
    return room


@transaction.atomic
def remove(code: str, visitor: Visitor, player: UUID) -> Room:
    """They keep a seat that they hold: a host must not be able to unseat a rival."""
    room = access.find(code, visitor, lock=True)
    access.require_host(room, visitor, "remove someone")
    if player == visitor.player:
        raise problems.invalid("player", "The host cannot be removed. Leave the room instead.")
    if member := room.member(player):
        member.removed = True
        member.save(update_fields=["removed"])
        room.members.remove(member)
        history.record(room, history.REMOVED, member)
    elif not room.memberships.filter(player_id=player).exists():
        raise problems.not_found("member of this room")
    return room


def admit(room: Room, visitor: Visitor) -> None:
    if len(room.members) >= room.size:
        raise problems.conflict("room_full", f"All {room.size} seats in this room are taken.")
    member = room.memberships.create(player_id=visitor.player, name=_name_for(room, visitor))
    room.members.append(member)
    seating.share_out_teams(room)
    history.record(room, history.JOINED, member)


def see_out(room: Room, member: Member) -> None:
    """The host's role passes to whoever has been there longest. The last one out closes it."""
    was_host = member == room.members[0]
    room.members.remove(member)
    if not room.members:
        close(room)
        return
    member.delete()
    history.record(room, history.LEFT, member)
    if was_host:
        history.record(room, history.HOST_CHANGED, room.members[0])


def close(room: Room) -> None:
    broker.announce(history.topic(room.id))
    Room.objects.filter(id=room.id).delete()


def _name_for(room: Room, visitor: Visitor) -> str:
    others = [member.name for member in room.members if member.player_id != visitor.player]
    return told_apart(visitor.name, [*BOT_NAMES, *others])
