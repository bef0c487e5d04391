"""Which days there are, and the seed and rules of each."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeVar

from django.db.models import OuterRef, QuerySet, Subquery

from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.daily.models import Attempt, Day, Standing
from finalcard.engine.setup import Setup
from finalcard.matches.creating import new_seed

RULESET, TARGET_SCORE = "final_card", 500
SEAT, LEVELS = 0, (None, "smart", "smart", "smart")
UNPLAYED_DAYS_KEPT = 366  # a day that somebody played stays for good

M = TypeVar("M", Attempt, Standing)


def today() -> date:
    return clock.now().date()


def named(text: str) -> date | None:
    """Reads `YYYY-MM-DD` or `today`."""
    word = text.strip().lower()
    if word == "today":
        return today()
    try:
        day = date.fromisoformat(word)
    except ValueError:
        return None
    return day if day.isoformat() == word else None


def end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), UTC)


def has_ended(day: date) -> bool:
    return day < today()


def find(day: date) -> Day:
    """A day that nobody has played comes unsaved and without a seed. Raises 404."""
    if day > today():
        raise _no_such_day(f"{day} has not begun in UTC.")
    if found := Day.objects.filter(date=day).first():
        return found
    if (today() - day).days > UNPLAYED_DAYS_KEPT:
        raise _no_such_day(f"Nobody played {day}, and it is over {UNPLAYED_DAYS_KEPT} days ago.")
    return Day(date=day)


def new_setup(day: date | None = None) -> Setup:
    daily = day.isoformat() if day else None
    return Setup.of(RULESET, LEVELS, {"target_score": TARGET_SCORE}, daily=daily)


def begin(day: date) -> Day:
    """The first to ask draws the day's seed and fixes its rules."""
    found = find(day)
    if found.seed:
        return found
    defaults = {"seed": new_seed(), "setup": new_setup(day).as_data()}
    return Day.objects.get_or_create(date=day, defaults=defaults)[0]


def first_on_each(dates: Iterable[date], ordered: QuerySet[M]) -> dict[date, M]:
    """Reads one row for each day, where DISTINCT ON would read them all."""
    first = Subquery(ordered.filter(day_id=OuterRef("date")).values("match_id")[:1])
    matches = Day.objects.filter(date__in=list(dates)).values_list(first, flat=True)
    return {row.day_id: row for row in ordered.filter(match_id__in=list(filter(None, matches)))}


def _no_such_day(detail: str) -> Problem:
    return Problem(404, "not_found", detail)
