"""Noting the rooms that a player is about to be taken out of, and putting them back."""

from typing import Any, TypedDict
from uuid import UUID

from django.db import IntegrityError, transaction

from finalcard.rooms import hosting, membership
from finalcard.rooms.models import Room

_SETTINGS = (*hosting.DEFAULTS, "overrides", "locked")


class Place(TypedDict):
    room: int
    code: str
    was_host: bool
    team: int | None
    reopen_with: dict[str, Any] | None  # if they were alone in it, so that it closed behind them


def of_player(player: UUID) -> list[Place]:
    """A place in a pool is not worth giving back."""
    rooms = membership.rooms_of(player).filter(pool="").order_by("id")
    return [_place(room, player) for room in rooms]


@transaction.atomic
def take_away(player: UUID) -> list[Place]:
    places = [_place(room, player) for room in membership.lock_rooms_of(player) if not room.pool]
    membership.leave_all(player)
    return places


def obstacle(place: Place) -> str | None:
    """Why they cannot be put back there just now."""
    room = Room.objects.filter(code=place["code"]).first()
    if room and room.id == place["room"]:
        return "is full" if len(room.members) >= room.size else None
    return None if place["reopen_with"] and not room else "has closed"


@transaction.atomic
def give_back(player: UUID, name: str, places: list[Place]) -> None:
    """Wherever there is no obstacle. A room's lock does not keep out someone who was in it."""
    for place in sorted(places, key=lambda place: place["room"]):
        room = Room.objects.select_for_update().filter(id=place["room"]).first() or _reopened(place)
        if room and not room.member(player) and len(room.members) < room.size:
            member = membership.add_member(room, player, name, team=place["team"])
            if place["was_host"]:
                hosting.appoint(room, member)


def _place(room: Room, player: UUID) -> Place:
    member = room.member(player)
    settings = {name: getattr(room, name) for name in _SETTINGS}
    settings["match_id"] = room.match_id and str(room.match_id)
    settings["opened_at"] = room.opened_at.isoformat()  # which tells the matches that it played
    return {
        "room": room.id,
        "code": room.code,
        "was_host": member == room.host,
        "team": member.team if member else None,
        "reopen_with": settings if len(room.members) == 1 else None,
    }


def _reopened(place: Place) -> Room | None:
    if not place["reopen_with"]:
        return None
    try:
        with transaction.atomic():
            made = Room.objects.create(code=place["code"], **place["reopen_with"])
    except IntegrityError:  # another room has its code
        return None
    return Room.objects.get(id=made.id)
