"""Days in a row that a player has played. Nothing is stored, so voids and erasures hold.

A day counts if its first attempt was played to the end in person, by the end of the next day. So
one that runs past midnight is not ranked, but keeps the streak.
"""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Annotated, TypedDict
from uuid import UUID

from django.db.models import F, Q, QuerySet

from finalcard.daily import days, standings
from finalcard.daily.models import Attempt
from finalcard.engine.declaring import OneOf
from finalcard.engine.state import FINISHED, PLAYING

OPEN, COUNTED, MISSED = TODAY = ("open", "counted", "missed")
_DAY = timedelta(days=1)


class Streak(TypedDict):
    current: Annotated[int, "Days in a row that count, up to today."]
    best: int
    today: Annotated[
        str,
        OneOf(TODAY),
        "While it is `open`, `current` runs to yesterday. Once it is `missed`, it is 0.",
    ]
    unfinished: Annotated[
        UUID | None, "Yesterday's match, if it can still count. Until then `current` skips it."
    ]


def of_player(player_id: UUID) -> Streak:
    """A streak stands while today can still add to it, and no longer."""
    today = days.today()
    yesterday, counted = today - _DAY, counted_days(player_id)
    recent = _firsts(player_id).filter(day__gte=yesterday)
    running = _in_person(recent.filter(match__status=PLAYING, match__voided=False))
    if today not in counted and today not in running and recent.filter(day=today).exists():
        status, current = MISSED, 0
    else:
        before = ending_on(yesterday - _DAY if yesterday in running else yesterday, counted)
        status, current = (COUNTED, before + 1) if today in counted else (OPEN, before)
    lasts = (day for day in counted if day + _DAY not in counted)
    best = max([current, *(ending_on(day, counted) for day in lasts)])
    return {"current": current, "best": best, "today": status, "unfinished": running.get(yesterday)}


def counted_days(player_id: UUID) -> set[date]:
    """Only the logs of attempts that have no standing are read: the late and the unsettled."""
    finished = _firsts(player_id).filter(match__status=FINISHED, match__voided=False)
    is_ranked = Q(match__standing__isnull=False)
    others = finished.filter(~is_ranked, match__ended_at__lt=F("match__sealed_until") + _DAY)
    return {*finished.filter(is_ranked).values_list("day_id", flat=True), *_in_person(others)}


def ending_on(day: date, counted: Collection[date]) -> int:
    length = 0
    while day - length * _DAY in counted:
        length += 1
    return length


def _firsts(player_id: UUID) -> QuerySet[Attempt]:
    return Attempt.objects.filter(player_id=player_id, practice=False)


def _in_person(attempts: QuerySet[Attempt]) -> dict[date, UUID]:
    """The matches of those whose seat no bot has taken."""
    matches = dict(attempts.values_list("day_id", "match_id"))
    left = standings.with_seat_left(list(matches.values())) if matches else set()
    return {day: match for day, match in matches.items() if match not in left}
