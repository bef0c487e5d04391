"""Joining a room, leaving it, and being removed from it or let back."""

from contextlib import suppress
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from finalcard.common import problems
from finalcard.common.names import told_apart
from finalcard.engine.state import PLAYING
from finalcard.matches import commitments, playing
from finalcard.matches.creating import BOT_NAMES
from finalcard.players import profiles
from finalcard.rooms import access, entropy, history, seating
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, Room

closing = Signal()  # sent with `room_id`, while the room's chat can still be read


def rooms_of(player: UUID) -> QuerySet[Room]:
    return Room.objects.filter(memberships__player_id=player, memberships__removed=False)


def lock_rooms_of(player: UUID) -> list[Room]:
    """A room's lock comes before a player's."""
    return list(rooms_of(player).order_by("id").select_for_update(of=["self"]))


@transaction.atomic
def join(code: str, visitor: Visitor, commitment: str = "", offered: str = "") -> Room:
    """Joining again changes nothing, unless the player has a new name for the room to show.

    Entropy that is `offered` comes in with the member, so no match can seat them without it.
    """
    room = access.find(code, visitor, lock=True)
    if member := room.member(visitor.player):
        _rename(room, member, visitor.name)
    else:
        admit(room, visitor)
    if offered and commitment == commitments.of_room(room.id).digest:
        entropy.take(room, visitor.player, commitment, offered)
    return room


@transaction.atomic
def show_new_name(player: UUID) -> None:
    """Tells each of the player's rooms the name that they have now."""
    rooms = lock_rooms_of(player)
    name = profiles.load(player).name
    for room in rooms:
        if member := room.member(player):
            _rename(room, member, name)


@transaction.atomic
def leave(code: str, visitor: Visitor) -> Room:
    """A bot takes the member's seat, if they have one in a running match."""
    room = access.find(code, visitor, lock=True)
    if room.starts_at:  # or a player could look at each rival, and pick
        raise problems.conflict("match_running", "The table is full, and its match is starting.")
    if member := room.member(visitor.player):
        match = room.match
        if match and room.status == PLAYING and match.seats.filter(player=visitor.player).exists():
            with suppress(playing.Refused):  # it has ended this instant
                playing.leave(match.id, visitor.player)
        see_out(room, member)
    return room


@transaction.atomic
def leave_all(player: UUID) -> None:
    """Their seats are left to the caller, since they may have others outside any room."""
    for room in lock_rooms_of(player):
        if member := room.member(player):
            see_out(room, member)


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
    elif not room.memberships.filter(player_id=player).update(let_back=False):
        raise problems.not_found("member of this room")
    return room


def removed_from(code: str, visitor: Visitor) -> QuerySet[Member]:
    room = access.find(code, visitor)
    access.require_host(room, visitor, "see who has been removed")
    return room.memberships.filter(removed=True, let_back=False)


@transaction.atomic
def let_back(code: str, visitor: Visitor, player: UUID) -> Room:
    """They may join again, even while the room is locked. A repeat changes nothing."""
    room = access.find(code, visitor, lock=True)
    access.require_host(room, visitor, "let someone back")
    own = room.memberships.filter(player_id=player)
    if own.filter(removed=True, let_back=False).update(let_back=True):
        history.record(room, history.SETTINGS_CHANGED)
    elif not (own.exists() or room.events.filter(player_id=player).exists()):
        raise problems.not_found("removed player")
    return room


def is_let_back(room: Room, player: UUID) -> bool:
    return room.memberships.filter(player_id=player, let_back=True).exists()


def admit(room: Room, visitor: Visitor) -> None:
    if room.locked and not is_let_back(room, visitor.player):
        raise problems.conflict("room_locked", "The host has locked this room.")
    add_member(room, visitor.player, visitor.name)


def add_member(room: Room, player: UUID, name: str, **place: Any) -> Member:
    if len(room.members) >= room.size:
        raise problems.conflict("room_full", f"All {room.size} seats in this room are taken.")
    if not room.pool:
        room.memberships.filter(player_id=player, let_back=True).delete()
    member = room.memberships.create(
        player_id=player, name=_name_for(room, player, name), seen_to=room.version, **place
    )
    room.members.append(member)
    seating.share_out_teams(room)
    history.record(room, history.JOINED, member)
    return member


def see_out(room: Room, member: Member) -> None:
    """The host's role passes to whoever has been there longest. The last one out closes it."""
    was_host = member == room.host
    if room.pool:
        history.announce(room)  # to them too
    room.members.remove(member)
    room.starts_at = None
    if not room.members:
        close(room)
        return
    member.delete()
    history.record(room, history.LEFT, member)
    if was_host:
        history.record(room, history.HOST_CHANGED, room.host)


def close(room: Room) -> None:
    closing.send(Room, room_id=room.id)
    history.announce(room)
    commitments.drop_room(room.id)
    Room.objects.filter(id=room.id).delete()


def _rename(room: Room, member: Member, wanted: str) -> None:
    if member.name != (name := _name_for(room, member.player_id, wanted)):
        was, member.name = member.name, name
        member.save(update_fields=["name"])
        history.record(room, history.RENAMED, member, was=was)


def _name_for(room: Room, player: UUID, wanted: str) -> str:
    others = [member.name for member in room.members if member.player_id != player]
    return told_apart(wanted, [*BOT_NAMES, *others])
