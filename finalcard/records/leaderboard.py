"""The leaderboards: one for each period and rule set, read by wins or by points."""

from datetime import date
from uuid import UUID

from django.db.models import QuerySet

from finalcard.common import clock
from finalcard.players import programs, ranks, sanctions
from finalcard.records.models import ALL, Tally

WEEK = "week"
PERIODS = (ALL, WEEK)
ORDERS = {"wins": ("-wins", "-points", "player_id"), "points": ("-points", "-wins", "player_id")}


def week_of(day: date) -> str:
    return day.strftime("%G-W%V")


def board(
    period: str, ruleset: str, of_programs: bool = False, app: UUID | None = None
) -> QuerySet[Tally]:
    stored_period = week_of(clock.now().date()) if period == WEEK else ALL
    tallies = Tally.objects.filter(ranks.entrants(app), period=stored_period, ruleset=ruleset)
    tallies = programs.league(tallies, of_programs)
    return sanctions.in_good_standing(tallies).select_related("player__user")
