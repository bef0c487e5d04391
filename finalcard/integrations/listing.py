"""Which matches are an app's."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from finalcard.matches.models import Match, Seat
from finalcard.records import history

ORDERS = {"started": ("-created_at", "id"), "ended": ("-ended_at", "id")}


def matches_of(app_id: UUID, asked: Mapping[str, Any]) -> QuerySet[Match]:
    """Those that it seated, and any other at which one of its players sits."""
    seats = history.narrowed(Seat.objects.filter(player__app_id=app_id), asked)
    seated = history.narrowed(Match.objects.filter(creator_id=app_id), asked)
    if status := asked.get("status"):
        seats, seated = seats.filter(match__status=status), seated.filter(status=status)
    if since := asked.get("ended_since"):
        seats, seated = seats.filter(ended_at__gte=since), seated.filter(ended_at__gte=since)
    # Each side of a union has an index, where an OR would go through everybody's matches.
    found = Match.objects.filter(id__in=seats.values("match_id").union(seated.values("id")))
    return found.exclude(ended_at=None) if asked["order"] == "ended" else found
