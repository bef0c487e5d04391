"""Days in a row on which a player was ranked. Nothing is stored, so voids and erasures hold."""

from collections.abc import Collection
from datetime import date, timedelta
from typing import Annotated, TypedDict
from uuid import UUID

from finalcard.daily import days, standings
from finalcard.daily.models import Attempt, Standing
from finalcard.engine import events as ev
from finalcard.engine.declaring import OneOf
from finalcard.matches import log, snapshots

OPEN, COUNTED, MISSED = TODAY = ("open", "counted", "missed")
_DAY = timedelta(days=1)


class Streak(TypedDict):
    current: Annotated[int, "Days in a row with a ranked attempt, up to today."]
    best: int
    today: Annotated[
        str,
        OneOf(TODAY),
        "While it is `open`, `current` runs to yesterday. Once it is `missed`, it is 0.",
    ]


def of_player(player_id: UUID) -> Streak:
    """A streak stands while today can still add to it, and no longer."""
    today = days.today()
    ranked = ranked_days(player_id, today)
    if today in ranked:
        status, current = COUNTED, ending_on(today, ranked)
    elif _is_lost(player_id, today):
        status, current = MISSED, 0
    else:
        status, current = OPEN, ending_on(today - _DAY, ranked)
    lasts = (day for day in ranked if day + _DAY not in ranked)
    best = max((ending_on(day, ranked) for day in lasts), default=0)
    return {"current": current, "best": best, "today": status}


def ranked_days(player_id: UUID, today: date) -> set[date]:
    """The last two are read from their logs: a worker enters a standing only after a moment."""
    yesterday = today - _DAY
    settled = Standing.objects.filter(player_id=player_id, day__lt=yesterday, match__voided=False)
    recent = Attempt.objects.filter(player_id=player_id, practice=False, day__in=(yesterday, today))
    return set(settled.values_list("day_id", flat=True)) | {
        attempt.day_id
        for attempt in recent
        if standings.is_ranked(snapshots.load(attempt.match_id))
    }


def ending_on(day: date, ranked: Collection[date]) -> int:
    length = 0
    while day - length * _DAY in ranked:
        length += 1
    return length


def _is_lost(player_id: UUID, today: date) -> bool:
    """Of a day on which the player is not ranked."""
    first = Attempt.objects.filter(player_id=player_id, practice=False, day=today).first()
    if first is None:
        return False
    match = snapshots.load(first.match_id)
    return match.has_ended or bool(log.entries(match.id, types=[ev.SEAT_LEFT]))
