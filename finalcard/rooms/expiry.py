"""Idle rooms expire."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q

from finalcard.common import clock
from finalcard.rooms import membership
from finalcard.rooms.models import Room

IDLE_FOR = timedelta(hours=24)
SLOW_IDLE_FOR = timedelta(days=14)  # twice the longest turn
POOL_IDLE_FOR = timedelta(minutes=30)  # after its match. `pairing` closes those that are waiting
ROOMS_AT_A_TIME = 200


def _idle_for(length: timedelta) -> Q:
    """A match counts as activity to its end."""
    cutoff = clock.now() - length
    return Q(active_at__lt=cutoff) & (Q(match=None) | Q(match__ended_at__lt=cutoff))


def expire_idle_rooms() -> None:
    """A room that is set up for a slow table waits longer, since its people look in seldom."""
    is_slow = Q(overrides__has_key="turn_hours") & Q(overrides__turn_hours__gt=0)
    private = _idle_for(IDLE_FOR) & (~is_slow | _idle_for(SLOW_IDLE_FOR))
    played_out = ~Q(pool="") & ~Q(match=None) & _idle_for(POOL_IDLE_FOR)
    idle = Room.objects.filter(private | played_out)
    while True:
        with transaction.atomic():
            rooms = list(idle.select_for_update(skip_locked=True, of=["self"])[:ROOMS_AT_A_TIME])
            for room in rooms:
                membership.close(room)
        if len(rooms) < ROOMS_AT_A_TIME:
            return
