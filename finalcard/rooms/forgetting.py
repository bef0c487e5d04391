"""Erasing a person from every room."""

from uuid import UUID

from django.db import transaction

from finalcard.rooms import history, membership
from finalcard.rooms.models import Member, Room, RoomEvent


@transaction.atomic
def forget(player_id: UUID) -> None:
    """They leave their rooms, and their name and words go, also from rooms they left before."""
    joined = Member.objects.filter(player_id=player_id)
    for room in (
        Room.objects.filter(id__in=joined.values("room")).order_by("id").select_for_update()
    ):
        if member := room.member(player_id):
            membership.see_out(room, member)
    joined.delete()
    RoomEvent.objects.filter(player_id=player_id).update(
        type=history.ERASED, player=None, name="", data={}
    )
