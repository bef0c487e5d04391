"""The Daily Match: the archive, a day's standings and attempts, and playing it."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.matches.routes import view_of_new
from api.records.rankings import Competitor, competitor, programs_switch, ranked_page
from api.records.routes import Unranked
from api.shared import shapes
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Body, Shape
from api.shared.paging import PageQuery, list_of, listed, page
from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.daily import attempts, days, standings
from finalcard.daily.models import Attempt, Day, Standing
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS
from finalcard.engine.state import STATUSES
from finalcard.matches import snapshots
from finalcard.matches.stored import StoredMatch
from finalcard.records import unranked

DATE = OpenApiParameter(
    "date",
    {"type": "string", "pattern": r"^(today|\d{4}-\d{2}-\d{2})$"},
    OpenApiParameter.PATH,
    description="`YYYY-MM-DD` in UTC, or `today`.",
)


class NewAttempt(Body):
    bot_delay_ms = shapes.bot_delay_ms(default=DEFAULT_BOT_DELAY_MS)


class StandingsQuery(PageQuery):
    accounts = s.BooleanField(default=False, help_text="Ranks accounts alone.")
    programs = programs_switch()


class DailyStanding(Shape):
    rank = s.IntegerField()
    player = Competitor()
    match = s.UUIDField()
    won = s.BooleanField()
    score = s.IntegerField()
    rounds = s.IntegerField()
    finished_at = s.DateTimeField()


class DailyAttempt(Shape):
    match = s.UUIDField()
    player = Competitor(allow_null=True, help_text="Null if they have been erased.")
    status = s.ChoiceField(STATUSES)
    practice = s.BooleanField()
    ranked = s.BooleanField(help_text="It is in the day's standings.")
    unranked = Unranked(allow_null=True, help_text="Why not. Null if it is, or may yet be.")
    voided = s.BooleanField()
    won = s.BooleanField()
    score = s.IntegerField()
    rounds = s.IntegerField()
    started_at = s.DateTimeField()
    finished_at = s.DateTimeField(allow_null=True)


class DailyDay(Shape):
    date = s.DateField()
    sealed = s.BooleanField(help_text="Its matches are closed to all but their own players.")
    ends_at = s.DateTimeField()
    players = s.IntegerField(help_text="How many people are in its standings, guests included.")
    winner = DailyStanding(allow_null=True, help_text="First in the standings, so far if sealed.")
    attempt = DailyAttempt(allow_null=True, help_text="Your first attempt at this day.")


class DailyStandings(DailyDay):
    results = DailyStanding(many=True)
    next = s.URLField(allow_null=True)
    me = DailyStanding(allow_null=True, help_text="Your own line, on whichever page it is.")


class Archive(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_days", [PageQuery], responses=list_of(DailyDay))
    def get(self, request: Request) -> HttpResponse:
        """Today, and every day that somebody has played, newest first."""
        today = days.begin(days.today())
        found, next_url = page(request, Day.objects.filter(date__lte=today.date), ["-date"])
        return listed(_days(found, self.player_id), next_url)


class Standings(Endpoint):
    open_methods = ("GET",)

    @extend_schema("get_standings", [DATE, StandingsQuery], responses=DailyStandings)
    def get(self, request: Request, date: str) -> HttpResponse:
        """By win, then score, then fewer rounds, then earlier finish."""
        day = days.find(day_named(date))
        asked = self.query(StandingsQuery)
        ranking = standings.of_day(day.date, asked["accounts"], asked["programs"])
        ranked = ranked_page(request, ranking, standings.ORDER, standing_shown, self.player_id)
        return answer(_days([day], self.player_id)[0] | ranked)


class Attempts(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_attempts", [DATE, PageQuery], responses=list_of(DailyAttempt))
    def get(self, request: Request, date: str) -> HttpResponse:
        """Every attempt at a day, practice included, newest first. Until it ends, only yours."""
        visible = attempts.visible(days.find(day_named(date)).date, self.player_id)
        found, next_url = page(request, visible, ["-created_at", "match_id"])
        return listed(_attempts(found), next_url)

    @extend_schema(
        "play_daily", [DATE], request=NewAttempt, responses={200: shapes.View, 201: shapes.View}
    )
    def post(self, request: Request, date: str) -> HttpResponse:
        """Starts an attempt (201), or resumes your first if it is still running (200).

        Further attempts and past days are practice.
        """
        delay = self.body(NewAttempt)["bot_delay_ms"]
        match, resumed = attempts.start(self.caller.id, day_named(date), delay, self.origin)
        return view_of_new(match, self.caller.id, 200 if resumed else 201)


def day_named(text: str) -> date:
    if day := days.named(text):
        return day
    raise Problem(404, "not_found", "A day is written `YYYY-MM-DD`, or `today`.")


def _days(found: Sequence[Day], player_id: UUID | None) -> list[dict[str, Any]]:
    dates = [day.date for day in found]
    leaders, firsts = standings.leaders(dates), attempts.firsts(player_id, dates)
    left_out = standings.left_out(dates)
    own = dict(zip(firsts, _attempts(firsts.values()), strict=True))
    return [
        {
            "date": day.date,
            "sealed": not days.has_ended(day.date),
            "ends_at": clock.stamp(days.end_of(day.date)),
            "players": day.players - left_out[day.date],
            "winner": standing_shown(leaders[day.date], 1) if day.date in leaders else None,
            "attempt": own.get(day.date),
        }
        for day in found
    ]


def standing_shown(standing: Standing, rank: int) -> dict[str, Any]:
    return {
        "rank": rank,
        "player": competitor(standing.player),
        "match": standing.match_id,
        "won": standing.won,
        "score": standing.score,
        "rounds": standing.rounds,
        "finished_at": clock.stamp(standing.finished_at),
    }


def _attempts(found: Collection[Attempt]) -> list[dict[str, Any]]:
    matches = snapshots.load_all([attempt.match_id for attempt in found])
    ranked = set(Standing.objects.filter(match_id__in=matches).values_list("match_id", flat=True))
    whys = unranked.of_attempts(
        match for match in matches.values() if match.voided or match.id not in ranked
    )
    return [
        _attempt(each, matches[each.match_id], each.match_id in ranked, whys.get(each.match_id))
        for each in found
    ]


def _attempt(
    attempt: Attempt, match: StoredMatch, ranked: bool, why: unranked.Reason | None
) -> dict[str, Any]:
    state = match.state
    return {
        "match": match.id,
        "player": attempt.player and competitor(attempt.player),
        "status": state.status,
        "practice": attempt.practice,
        "ranked": ranked,
        "unranked": why and why._asdict(),
        "voided": match.voided,
        "won": days.SEAT in state.winners and not match.voided,
        "score": state.scores[days.SEAT],
        "rounds": state.round,
        "started_at": clock.stamp(attempt.created_at),
        "finished_at": match.position.at if match.has_ended else None,
    }


urlpatterns = routes(
    ("daily", Archive), ("daily/<str:date>", Standings), ("daily/<str:date>/matches", Attempts)
)
