"""Erasing a person, or their name, from every room."""

from uuid import UUID

from django.db import transaction

from finalcard.rooms import history, membership
from finalcard.rooms.models import Member, Room, RoomEvent


def lock_rooms_that_know(player_id: UUID) -> list[Room]:
    """Those that they are in, and those whose events still name them."""
    named, joined = (
        table.objects.filter(player_id=player_id).values("room_id") for table in (RoomEvent, Member)
    )
    return list(Room.objects.filter(id__in=named.union(joined)).order_by("id").select_for_update())


@transaction.atomic
def forget(player_id: UUID) -> None:
    """They leave their rooms, and their name and words go, also from rooms they left before."""
    lock_rooms_that_know(player_id)
    membership.leave_all(player_id)
    _tell_rooms(player_id)
    Member.objects.filter(player_id=player_id).delete()
    RoomEvent.objects.filter(player_id=player_id).update(
        type=history.ERASED, player=None, name="", data={}
    )


def rename(player_id: UUID, name: str) -> None:
    """Call it once the player has `name`. Their earlier events and messages get it too."""
    membership.show_new_name(player_id)
    Member.objects.filter(player_id=player_id, removed=True).update(name=name)
    RoomEvent.objects.filter(player_id=player_id).update(name=name)
    RoomEvent.objects.filter(player_id=player_id, type=history.RENAMED).update(data={})
    _tell_rooms(player_id)


def _tell_rooms(player_id: UUID) -> None:
    """Or an open chat would go on showing what it had already been sent."""
    for room in lock_rooms_that_know(player_id):
        history.record(room, history.REWRITTEN)
