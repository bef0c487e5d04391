"""The Daily Match: the archive, a day's standings and attempts, and playing it."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Annotated, TypedDict
from uuid import UUID

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.matches.routes import view_of_new
from api.records.rankings import Competitor, Ranked, competitor, programs_switch, ranked_page
from api.shared import shapes
from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body
from api.shared.paging import Page, PageQuery, listed, page
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.daily import attempts, days, standings
from finalcard.daily.models import Attempt, Day, Standing
from finalcard.engine.declaring import Time
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS
from finalcard.engine.state import Status
from finalcard.engine.view import View
from finalcard.matches import snapshots
from finalcard.matches.stored import StoredMatch
from finalcard.records import unranked
from finalcard.records.unranked import Unranked
from finalcard.serving.lanes import Lane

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


class DailyStanding(TypedDict):
    rank: int
    player: Competitor
    match: UUID
    won: bool
    score: int
    rounds: int
    finished_at: Time


class DailyAttempt(TypedDict):
    match: UUID
    player: Annotated[Competitor | None, "Null if they have been erased."]
    status: Status
    practice: bool
    ranked: Annotated[bool, "It is in the day's standings."]
    unranked: Annotated[Unranked | None, "Why not. Null if it is, or may yet be."]
    voided: bool
    won: bool
    score: int
    rounds: int
    started_at: Time
    finished_at: Time | None


class DailyDay(TypedDict):
    date: date
    sealed: Annotated[bool, "Its matches are closed to all but their own players."]
    ends_at: Time
    players: Annotated[int, "How many people are in its standings, guests included."]
    winner: Annotated[DailyStanding | None, "First in the standings, so far if sealed."]
    attempt: Annotated[DailyAttempt | None, "Your first attempt at this day."]


class DailyStandings(DailyDay, Ranked[DailyStanding]):
    pass


class Archive(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_days", [PageQuery])
    def get(self, request: Request) -> Ok[Page[DailyDay]]:
        """Today, and every day that somebody has played, newest first."""
        today = days.begin(days.today())
        found, next_url = page(request, Day.objects.filter(date__lte=today.date), ["-date"])
        return listed(_days(found, self.player_id), next_url)


class Standings(Endpoint):
    open_methods = ("GET",)

    @extend_schema("get_standings", [DATE, StandingsQuery])
    def get(self, request: Request, date: str) -> Ok[DailyStandings]:
        """By win, then score, then fewer rounds, then earlier finish."""
        day = days.find(day_named(date))
        asked = self.query(StandingsQuery)
        ranking = standings.of_day(day.date, asked["accounts"], asked["programs"])
        ranked = ranked_page(request, ranking, standings.ORDER, standing_shown, self.player_id)
        return Ok({**_days([day], self.player_id)[0], **ranked})


class Attempts(Endpoint):
    lanes = {"POST": Lane.NEW_TABLE}
    open_methods = ("GET",)

    @extend_schema("list_attempts", [DATE, PageQuery])
    def get(self, request: Request, date: str) -> Ok[Page[DailyAttempt]]:
        """Every attempt at a day, practice included, newest first. Until it ends, only yours."""
        visible = attempts.visible(days.find(day_named(date)).date, self.player_id)
        found, next_url = page(request, visible, ["-created_at", "match_id"])
        return listed(_attempts(found), next_url)

    @extend_schema("play_daily", [DATE, WordsQuery], request=NewAttempt)
    def post(self, request: Request, date: str) -> Ok[View] | Created[View]:
        """Starts an attempt (201), or resumes your first if it is still running (200).

        Further attempts and past days are practice.
        """
        delay, voice = self.body(NewAttempt)["bot_delay_ms"], voice_asked(self)
        match, resumed = attempts.start(self.caller.id, day_named(date), delay, self.origin)
        view = view_of_new(match, self.caller.id, voice)
        return Ok(view) if resumed else Created(view)


def day_named(text: str) -> date:
    if day := days.named(text):
        return day
    raise Problem(404, "not_found", "A day is written `YYYY-MM-DD`, or `today`.")


def _days(found: Sequence[Day], player_id: UUID | None) -> list[DailyDay]:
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


def standing_shown(standing: Standing, rank: int) -> DailyStanding:
    return {
        "rank": rank,
        "player": competitor(standing.player),
        "match": standing.match_id,
        "won": standing.won,
        "score": standing.score,
        "rounds": standing.rounds,
        "finished_at": clock.stamp(standing.finished_at),
    }


def _attempts(found: Collection[Attempt]) -> list[DailyAttempt]:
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
    attempt: Attempt, match: StoredMatch, ranked: bool, why: Unranked | None
) -> DailyAttempt:
    state = match.state
    return {
        "match": match.id,
        "player": competitor(attempt.player) if attempt.player else None,
        "status": state.status,
        "practice": attempt.practice,
        "ranked": ranked,
        "unranked": why,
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
