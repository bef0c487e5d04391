"""Idle rooms expire."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q

from finalcard.common import clock
from finalcard.rooms import membership
from finalcard.rooms.models import Room

IDLE_FOR = timedelta(hours=24)
ROOMS_AT_A_TIME = 200


def expire_idle_rooms() -> None:
    """A match counts as activity to its end."""
    cutoff = clock.now() - IDLE_FOR
    idle = Room.objects.filter(Q(match=None) | Q(match__ended_at__lt=cutoff), active_at__lt=cutoff)
    while True:
        with transaction.atomic():
            rooms = list(idle.select_for_update(skip_locked=True, of=["self"])[:ROOMS_AT_A_TIME])
            for room in rooms:
                membership.close(room)
        if len(rooms) < ROOMS_AT_A_TIME:
            return
