"""A player's history and daily challenges."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import Annotated, Any, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.shared import shapes
from api.shared.answers import NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Integer, Moment, Word
from api.shared.paging import Page, PageQuery, listed, page
from finalcard.common import clock
from finalcard.common.problems import Problem
from finalcard.daily import days
from finalcard.engine.declaring import Id, Time, only
from finalcard.engine.options import OptionsData, RulesetName
from finalcard.engine.outcomes import Ending, SeatOutcome
from finalcard.engine.setup import Day, SeatKind
from finalcard.engine.state import STATUSES, Status
from finalcard.engine.view import SeatPlayer, SeatResult
from finalcard.matches import snapshots, viewing
from finalcard.matches.models import Seat
from finalcard.matches.stored import StoredMatch
from finalcard.ratings import changes
from finalcard.ratings.changes import Effect, OwnRatingChange, Unrated
from finalcard.records import challenges, history, seen, unranked
from finalcard.records.models import Progress, Result
from finalcard.records.unranked import Unranked
from finalcard.rooms.pools import PoolId


@extend_schema_field({"type": "string", "pattern": r"^(true|false|today|\d{4}-\d{2}-\d{2})$"})
class DailyChoice(s.Field[Any, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> bool | date:
        word = str(data).strip().lower()
        if word in ("true", "1", "false", "0"):
            return word in ("true", "1")
        if day := days.named(word):
            return day
        raise ValidationError("It is `true`, `false`, `today` or a date as YYYY-MM-DD.")


class MatchesQuery(PageQuery):
    since = Moment(required=False, help_text="Begun at or after this time, or date in UTC.")
    until = Moment(required=False, help_text="Begun before this time, or date in UTC.")
    ruleset = shapes.ruleset(required=False)


class HistoryQuery(MatchesQuery):
    status = Word("status", STATUSES, required=False)
    daily = DailyChoice(required=False, help_text="Daily Matches, all but those, or one day's.")
    order = Word(
        "order",
        history.ORDERS,
        default="started",
        help_text="`ended` lists only ended matches, the latest to end first.",
    )
    unseen = s.BooleanField(default=False, help_text="Only those whose end you have yet to see.")


class SeenTo(Body):
    version = Integer(help_text="Of the last view that the player was shown.")


class SeenEndings(Body):
    until = Moment(help_text="The `ended_at` of the latest one that the player was shown.")


class HistorySeat(SeatKind, SeatResult):
    name: str
    player: SeatPlayer | None
    away: bool


class ListedMatch(TypedDict):
    id: Id
    status: Status
    ending: Ending | None
    version: int
    voided: bool
    practice: bool
    daily: Day | None
    ruleset: RulesetName
    options: OptionsData
    round: int
    turn: int | None
    deadline: Annotated[Time | None, "When the turn timer runs out."]
    winners: list[int]


class _FromView(ListedMatch):
    my_seats: list[int]


class HistoryEntry(_FromView):
    seen_to: Annotated[int, "The last event that you have marked as seen."]
    seat: Annotated[int, "Yours; in Pass and Play, the first of yours."]
    seats: list[HistorySeat]
    outcome: Annotated[SeatOutcome | None, "For `seat`; null while it runs."]
    ranked: Annotated[bool, "It has been counted towards the leaderboard and XP."]
    unranked: Annotated[Unranked | None, "Why not. Null if it is ranked, or may yet be."]
    xp: Annotated[int, "What it earned, apart from challenges."]
    pool: Annotated[PoolId | None, "Null unless it is a pool's match, with no bot at the table."]
    rating: Annotated[OwnRatingChange | None, "What it did to your rating, once it is settled."]
    unrated: Annotated[Unrated | None, "Why a pool's match does nothing to your rating."]
    started_at: Time
    ended_at: Time | None


class DailyChallenge(TypedDict):
    id: str
    title: str
    goal: int
    progress: int
    done: bool
    xp: int


class DailyChallenges(Page[DailyChallenge]):
    date: date
    ends_at: Time


class History(Endpoint):
    @extend_schema("list_my_matches", [HistoryQuery])
    def get(self, request: Request) -> Ok[Page[HistoryEntry]]:
        """Your matches, newest first. `status=playing` finds the ones that you can return to."""
        asked, player = self.query(HistoryQuery), self.caller.id
        rows = history.matches_of(
            player, asked.get("status"), asked.get("daily"), asked["order"], asked["unseen"]
        )
        found, next_url = page(
            request, history.narrowed(rows, asked), history.ORDERS[asked["order"]]
        )
        return listed(_entries({row.match_id: row.created_at for row in found}, player), next_url)


class OwnMatch(Endpoint):
    @extend_schema("get_my_match")
    def get(self, request: Request, id: UUID) -> Ok[HistoryEntry]:
        """One entry of your history: what the match earned you, or why it is unranked."""
        seat = _own_seat(id, self.caller.id)
        if entries := _entries({id: seat.created_at}, self.caller.id):
            return Ok(entries[0])
        raise _no_seat()


class SeenMatch(Endpoint):
    @extend_schema("mark_match_seen", request=SeenTo)
    def put(self, request: Request, id: UUID) -> NoContent:
        """Notes how far you have seen a match, for your next visit on any device.

        It becomes the entry's `seen_to`, which never goes back.
        """
        seen.mark(_own_seat(id, self.caller.id), self.body(SeenTo)["version"])
        return NoContent()


class Endings(Endpoint):
    @extend_schema("mark_endings_seen", request=SeenEndings)
    def post(self, request: Request) -> NoContent:
        """Marks as seen every match of yours that had ended by `until`."""
        seen.mark_endings(self.caller.id, self.body(SeenEndings)["until"])
        return NoContent()


class Challenges(Endpoint):
    @extend_schema("list_my_challenges")
    def get(self, request: Request) -> Ok[DailyChallenges]:
        """Today's three challenges, judged on your ranked matches that have ended today."""
        today = days.today()
        progress = Progress.objects.filter(player_id=self.caller.id, day=today).first()
        feats = progress.feats if progress else {}
        shown: list[DailyChallenge] = [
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
        ends_at = clock.stamp(days.end_of(today))
        return Ok({"results": shown, "next": None, "date": today, "ends_at": ends_at})


def _own_seat(match: UUID, player: UUID) -> Seat:
    if seat := Seat.objects.filter(match_id=match, player_id=player).order_by("number").first():
        return seat
    raise _no_seat()


def _no_seat() -> Problem:
    return Problem(404, "not_found", "You have no seat in a match with that id.")


def _entries(started: Mapping[UUID, datetime], player: UUID) -> list[HistoryEntry]:
    earned = Result.objects.filter(player=player, match__in=list(started))
    by_match = {result.match_id: result for result in earned}
    matches = snapshots.load_all(list(started))
    effects = changes.of_matches(player, matches)
    rated = {id for id, effect in effects.items() if effect.has_rivals}
    whys = unranked.in_history(matches.values(), player, by_match, rated)
    seen_to = seen.by_match(player, list(started))
    entries = (
        _entry(
            matches[id],
            at,
            player,
            by_match.get(id),
            whys.get(id),
            seen_to.get(id),
            effects.get(id, Effect()),
        )
        for id, at in started.items()
    )
    return [entry for entry in entries if entry]


def _entry(
    match: StoredMatch,
    started_at: datetime,
    player: UUID,
    result: Result | None,
    why: Unranked | None,
    seen_to: int | None,
    effect: Effect,
) -> HistoryEntry | None:
    view = viewing.view(match, None, player)
    if not view["my_seats"]:  # erased since the page was read
        return None
    seat = view["my_seats"][0]
    return {
        **only(_FromView, view),
        "seen_to": view["version"] if seen_to is None else seen_to,
        "seat": seat,
        "seats": [only(HistorySeat, shown) for shown in view["seats"]],
        "outcome": view["seats"][seat]["outcome"],
        "ranked": bool(result and result.ranked),
        "unranked": why,
        "xp": result.xp if result else 0,
        "pool": effect.pool,
        "rating": effect.change,
        "unrated": effect.unrated,
        "started_at": clock.stamp(started_at),
        "ended_at": match.position.at if match.has_ended else None,
    }


urlpatterns = routes(
    ("me/matches", History),
    ("me/matches/<uuid:id>", OwnMatch),
    ("me/matches/<uuid:id>/seen", SeenMatch),
    ("me/matches/seen", Endings),
    ("me/challenges", Challenges),
)
