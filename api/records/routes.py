"""A player's history and daily challenges, and the leaderboard."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.records.rankings import Competitor, competitor, programs_switch, ranked_page
from api.shared import shapes
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Shape, Word
from api.shared.paging import PageQuery, list_of, listed, page
from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.daily import days
from finalcard.engine.options import RULESETS
from finalcard.engine.state import STATUSES
from finalcard.matches import snapshots, viewing
from finalcard.matches.models import Seat
from finalcard.matches.stored import StoredMatch
from finalcard.records import challenges, history, leaderboard, results, unranked
from finalcard.records.models import ALL, OUTCOMES, Progress, Result, Tally

# The parts of a spectator's view that an entry of the history repeats.
_FROM_VIEW = ("id", "status", "voided", "practice", "daily", "ruleset", "options", "round", "turn")
_FROM_SEAT_VIEW = ("name", "player", "kind", "level", "away", "resigned", "score")


@extend_schema_field({"type": "string", "pattern": r"^(true|false|today|\d{4}-\d{2}-\d{2})$"})
class DailyChoice(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> bool | date:
        word = str(data).strip().lower()
        if word in ("true", "1", "false", "0"):
            return word in ("true", "1")
        if day := days.named(word):
            return day
        raise ValidationError("It is `true`, `false`, `today` or a date as YYYY-MM-DD.")


class Moment(s.DateTimeField):
    default_error_messages = {
        "invalid": "It is a date, or a time such as 2026-12-25T18:00:00Z. Write a + as %2B."
    }


class MatchesQuery(PageQuery):
    since = Moment(required=False, help_text="Begun at or after this time, or date in UTC.")
    until = Moment(required=False, help_text="Begun before this time, or date in UTC.")
    ruleset = shapes.ruleset(required=False)


class HistoryQuery(MatchesQuery):
    status = Word("status", STATUSES, required=False)
    daily = DailyChoice(required=False, help_text="Daily Matches, all but those, or one day's.")


class HistorySeat(Shape):
    name = s.CharField()
    player = shapes.SeatPlayer(allow_null=True)
    kind = s.ChoiceField(["human", "bot"])
    level = shapes.level(required=False)
    away = s.BooleanField()
    resigned = s.BooleanField(required=False)
    score = s.IntegerField()


class Unranked(Shape):
    code = s.ChoiceField(unranked.CODES)
    detail = s.CharField(help_text="The reason, in words for the player.")


class HistoryEntry(Shape):
    id = s.UUIDField()
    status = s.ChoiceField(STATUSES)
    voided = s.BooleanField()
    practice = s.BooleanField()
    daily = s.DateField(allow_null=True)
    ruleset = shapes.ruleset()
    options = shapes.Options()
    round = s.IntegerField()
    turn = s.IntegerField(allow_null=True)
    deadline = s.DateTimeField(allow_null=True, help_text="When the turn timer runs out.")
    seat = s.IntegerField(help_text="Yours; in Pass and Play, the first of yours.")
    my_seats = shapes.seat_numbers()
    seats = HistorySeat(many=True)
    winners = shapes.seat_numbers()
    outcome = s.ChoiceField(OUTCOMES, allow_null=True, help_text="For `seat`; null while it runs.")
    ranked = s.BooleanField(help_text="It has been counted towards the leaderboard and XP.")
    unranked = Unranked(allow_null=True, help_text="Why not. Null if it is ranked, or may yet be.")
    xp = s.IntegerField(help_text="What it earned, apart from challenges.")
    started_at = s.DateTimeField()
    ended_at = s.DateTimeField(allow_null=True)


class DailyChallenge(Shape):
    id = s.CharField()
    title = s.CharField()
    goal = s.IntegerField()
    progress = s.IntegerField()
    done = s.BooleanField()
    xp = s.IntegerField()


class DailyChallenges(Shape):
    results = DailyChallenge(many=True)
    next = s.URLField(allow_null=True)
    date = s.DateField()
    ends_at = s.DateTimeField()


class LeaderboardQuery(PageQuery):
    by = Word("measure", leaderboard.ORDERS, default="wins")
    period = Word("period", leaderboard.PERIODS, default=ALL, help_text="Weeks begin on Monday.")
    ruleset = Word("rule set", (ALL, *RULESETS), default=ALL)
    programs = programs_switch()


class Leader(Shape):
    rank = s.IntegerField(help_text="Equals share a rank.")
    player = Competitor()
    played = s.IntegerField()
    wins = s.IntegerField()
    points = s.IntegerField()


class Leaders(Shape):
    results = Leader(many=True)
    next = s.URLField(allow_null=True)
    me = Leader(allow_null=True, help_text="Your own line, on whichever page it is.")


class History(Endpoint):
    @extend_schema("list_my_matches", [HistoryQuery], responses=list_of(HistoryEntry))
    def get(self, request: Request) -> HttpResponse:
        """Your matches, newest first. `status=playing` finds the ones that you can return to."""
        asked, player = self.query(HistoryQuery), self.caller.id
        rows = history.matches_of(player, asked.get("status"), asked.get("daily"))
        found, next_url = page(request, history.narrowed(rows, asked), history.ORDER)
        return listed(_entries({row.match_id: row.created_at for row in found}, player), next_url)


class OwnMatch(Endpoint):
    @extend_schema("get_my_match", responses=HistoryEntry)
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """One entry of your history: what the match earned you, or why it is unranked."""
        seat = Seat.objects.filter(match_id=id, player_id=self.caller.id).first()
        if seat and (entries := _entries({id: seat.created_at}, self.caller.id)):
            return answer(entries[0])
        raise Problem(404, "not_found", "You have no seat in a match with that id.")


class Challenges(Endpoint):
    @extend_schema("list_my_challenges", responses=DailyChallenges)
    def get(self, request: Request) -> HttpResponse:
        """Today's three challenges, judged on your ranked matches that have ended today."""
        today = days.today()
        progress = Progress.objects.filter(player_id=self.caller.id, day=today).first()
        feats = progress.feats if progress else {}
        shown = [
            {
                "id": f"{challenge.feat}_{challenge.goal}",
                "title": challenge.title,
                "goal": challenge.goal,
                "progress": challenge.progress(feats),
                "done": challenge.is_done(feats),
                "xp": challenge.xp,
            }
            for challenge in challenges.of_day(today)
        ]
        return listed(shown, date=today, ends_at=clock.stamp(days.end_of(today)))


class Leaderboard(Endpoint):
    open_methods = ("GET",)

    @extend_schema("get_leaderboard", [LeaderboardQuery], responses=Leaders)
    def get(self, request: Request) -> HttpResponse:
        """Accounts, by their wins or points in ranked matches."""
        asked = self.query(LeaderboardQuery)
        board = leaderboard.board(asked["period"], asked["ruleset"], asked["programs"])
        order = leaderboard.ORDERS[asked["by"]]
        return answer(ranked_page(request, board, order, _leader, self.player_id))


def _entries(started: Mapping[UUID, datetime], player: UUID) -> list[dict[str, Any]]:
    earned = Result.objects.filter(player=player, match__in=list(started))
    by_match = {result.match_id: result for result in earned}
    matches = snapshots.load_all(list(started))
    whys = unranked.in_history(matches.values(), player, by_match)
    entries = (
        _entry(matches[id], at, player, by_match.get(id), whys.get(id))
        for id, at in started.items()
    )
    return [entry for entry in entries if entry]


def _entry(
    match: StoredMatch,
    started_at: datetime,
    player: UUID,
    result: Result | None,
    why: unranked.Reason | None,
) -> dict[str, Any] | None:
    view: Mapping[str, Any] = viewing.view(match, None, player)
    if not view["my_seats"]:  # erased since the page was read
        return None
    seat = view["my_seats"][0]
    return {
        **{name: view[name] for name in (*_FROM_VIEW, "deadline", "my_seats", "winners")},
        "seat": seat,
        "seats": [
            {name: shown[name] for name in _FROM_SEAT_VIEW if name in shown}
            for shown in view["seats"]
        ],
        "outcome": results.outcome(match, seat),
        "ranked": bool(result and result.ranked),
        "unranked": why and why._asdict(),
        "xp": result.xp if result else 0,
        "started_at": clock.stamp(started_at),
        "ended_at": match.position.at if match.has_ended else None,
    }


def _leader(tally: Tally, rank: int) -> dict[str, Any]:
    return {
        "rank": rank,
        "player": competitor(tally.player),
        "played": tally.played,
        "wins": tally.wins,
        "points": tally.points,
    }


urlpatterns = routes(
    ("me/matches", History),
    ("me/matches/<uuid:id>", OwnMatch),
    ("me/challenges", Challenges),
    ("leaderboard", Leaderboard),
)
