"""Looking back at a Daily Match: the day's analysis, and one attempt set against it."""

from datetime import date
from typing import Annotated, Literal, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.daily.routes import DATE, DailyStanding, day_named, standing_shown
from api.matches.routes import MatchEndpoint
from api.replays.reviews import RETRY_AFTER
from api.shared.answers import Accepted, Ok
from api.shared.endpoint import Endpoint, routes
from finalcard.common.problems import Problem
from finalcard.daily import standings
from finalcard.matches import access
from finalcard.matches.stored import StoredMatch
from finalcard.players import ranks
from finalcard.serving.lanes import Lane
from replays.analysis import field, making, telling


class DayAnalysis(telling.DayField):
    date: date
    winner: DailyStanding | None
    me: DailyStanding | None


class MatchSplits(TypedDict):
    attempts: Annotated[int, "The size of the field."]
    splits: list[telling.MatchSplit]


class PendingAnalysis(TypedDict):
    status: Literal["pending"]
    read: Annotated[int, "How many of the attempts a worker has read so far."]
    attempts: int


class Analysis(Endpoint):
    open_methods = ("GET",)

    @extend_schema("analyse_day", [DATE, RETRY_AFTER])
    def get(self, request: Request, date: str) -> Ok[DayAnalysis] | Accepted[PendingAnalysis]:
        """Par, the field's results and its biggest splits. 403 `sealed` until the day ends.

        A worker makes it, so the answer is 202 until it is ready, and briefly after a void.
        """
        day = day_named(date)
        if (result := making.result_for(day, self.who.caller)) is None:
            return _being_made(day)
        ranking = field.of_day(day)
        first = ranking.order_by(*standings.ORDER).first()
        own = ranking.filter(player_id=self.player_id).first() if self.player_id else None
        return Ok(
            {
                "date": day,
                **telling.of_day(result, own.match_id if own else None),
                "winner": standing_shown(first, 1) if first else None,
                "me": standing_shown(own, ranks.rank_of(ranking, "merit", own)) if own else None,
            }
        )


class Splits(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("list_splits", [RETRY_AFTER])
    def get(self, request: Request, id: UUID) -> Ok[MatchSplits] | Accepted[PendingAnalysis]:
        """What the field did at each choice in an open Daily Match that two or more shared."""
        match, _viewer = self.look(id, None)
        day = _day_of(match)
        if (result := making.result_for(day, self.who.caller)) is None:
            return _being_made(day)
        splits = telling.of_match(day, result, match)
        return Ok({"attempts": result["attempts"], "splits": splits})


def _day_of(match: StoredMatch) -> date:
    if not (daily := match.state.setup.daily):
        raise Problem(404, "not_found", "This is not a Daily Match.")
    access.require_open(match, "The field's play")
    return date.fromisoformat(daily)


def _being_made(day: date) -> Accepted[PendingAnalysis]:
    attempts = field.of_day(day).count()
    read = min(field.traced(day).count(), attempts)
    return Accepted({"status": "pending", "read": read, "attempts": attempts})


urlpatterns = routes(
    ("daily/<str:date>/analysis", Analysis),
    ("matches/<uuid:id>/splits", Splits),
)
