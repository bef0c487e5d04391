"""Erasing a person, or their name, from every room."""

from uuid import UUID

from django.db import transaction

from finalcard.rooms import history, membership
from finalcard.rooms.models import Member, RoomEvent


@transaction.atomic
def forget(player_id: UUID) -> None:
    """They leave their rooms, and their name and words go, also from rooms they left before."""
    membership.leave_all(player_id)
    Member.objects.filter(player_id=player_id).delete()
    RoomEvent.objects.filter(player_id=player_id).update(
        type=history.ERASED, player=None, name="", data={}
    )


def rename(player_id: UUID, name: str) -> None:
    """Call it once the player has `name`. Their earlier events and messages get it too."""
    membership.show_new_name(player_id)
    Member.objects.filter(player_id=player_id, removed=True).update(name=name)
    RoomEvent.objects.filter(player_id=player_id).update(name=name)
