"""A player's matches, running ones included, newest first."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from finalcard.common import clock
from finalcard.daily.models import Attempt
from finalcard.engine.state import PLAYING
from finalcard.matches.models import Match, Seat

ORDER = ("-created_at", "match_id")
ORDERS = {"started": ORDER, "ended": ("-ended_at", "match_id")}


def matches_of(
    player_id: UUID,
    status: str | None = None,
    daily: bool | date | None = None,
    order: str = "started",
    unseen: bool = False,
) -> QuerySet[Seat] | QuerySet[Attempt]:
    """One row for each match. Attempts have an index of their own, so they list Daily Matches."""
    rows: QuerySet[Seat] | QuerySet[Attempt]
    if daily and order == "started" and not unseen:
        rows = Attempt.objects.filter(player_id=player_id)
        if isinstance(daily, date):
            rows = rows.filter(day_id=daily)
    else:
        earlier_seat = Seat.objects.filter(
            match_id=OuterRef("match_id"), player_id=player_id, number__lt=OuterRef("number")
        )
        rows = Seat.objects.filter(~Exists(earlier_seat), player_id=player_id)
        if order == "ended":
            rows = rows.filter(ended_at__isnull=False)
        if unseen:
            rows = rows.filter(ended_at__isnull=False, seen_to__isnull=False)
        if isinstance(daily, date):
            rows = rows.filter(match__daily=daily)
        elif daily is not None:
            rows = rows.filter(match__daily__isnull=not daily)
    return rows.filter(match__status=status) if status else rows


def created_by(player_id: UUID) -> QuerySet[Match]:
    """Whether or not they sat at them."""
    return Match.objects.filter(creator_id=player_id).annotate(match_id=F("id"))


def narrowed(rows: QuerySet[Any], asked: Mapping[str, Any]) -> QuerySet[Any]:
    """By any of `since`, `until` and `ruleset`."""
    tests = {
        "since": "created_at__gte",
        "until": "created_at__lt",
        "ruleset": _of_match(rows, "ruleset"),
    }
    return rows.filter(**{test: asked[name] for name, test in tests.items() if name in asked})


def open_only(rows: QuerySet[Any], since: datetime | None = None) -> QuerySet[Any]:
    """`stored.is_open`, as a query. A match opens at its end, or when its seal lifts."""
    if since:
        ends = (_of_match(rows, f"{name}__gte") for name in ("ended_at", "sealed_until"))
        rows = rows.filter(Q(*((end, since) for end in ends), _connector=Q.OR))
    ended = rows.exclude(**{_of_match(rows, "status"): PLAYING})
    return ended.exclude(**{_of_match(rows, "sealed_until__gt"): clock.now()})


def _of_match(rows: QuerySet[Any], test: str) -> str:
    return test if rows.model is Match else f"match__{test}"
