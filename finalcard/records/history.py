"""A player's matches, running ones included, newest first."""

from datetime import date
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from finalcard.daily.models import Attempt
from finalcard.matches.models import Seat

ORDER = ("-created_at", "match_id")


def matches_of(
    player_id: UUID, status: str | None = None, daily: bool | date | None = None
) -> QuerySet[Seat] | QuerySet[Attempt]:
    """One row for each match. Attempts have an index of their own, so they list Daily Matches."""
    rows: QuerySet[Seat] | QuerySet[Attempt]
    if daily:
        rows = Attempt.objects.filter(player_id=player_id)
        if isinstance(daily, date):
            rows = rows.filter(day_id=daily)
    else:
        earlier_seat = Seat.objects.filter(
            match_id=OuterRef("match_id"), player_id=player_id, number__lt=OuterRef("number")
        )
        rows = Seat.objects.filter(~Exists(earlier_seat), player_id=player_id)
        if daily is False:
            rows = rows.filter(match__daily__isnull=True)
    return rows.filter(match__status=status) if status else rows
