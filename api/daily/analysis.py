"""Looking back at a Daily Match: the day's analysis, and one attempt set against it."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated, Literal, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.daily.routes import DATE, DailyStanding, day_named, standing_shown
from api.matches.routes import MatchEndpoint
from api.replays.reviews import RETRY_AFTER, PendingReview
from api.shared.answers import Accepted, Ok
from api.shared.endpoint import Endpoint, routes
from finalcard.common.problems import Problem
from finalcard.daily import days, standings
from finalcard.matches import access, log
from finalcard.matches.stored import StoredMatch
from finalcard.players import ranks
from finalcard.serving.lanes import Lane
from replays import reviews
from replays.analysis import field, making, telling
from replays.review import skill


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


class RoundSkill(TypedDict):
    round: int
    won: bool
    skill: float
    luck: float


class SkillAndLuck(TypedDict):
    won: Annotated[int, "Rounds won, which is `even` + `skill` + `luck`."]
    even: Annotated[float, "An even share of the rounds played."]
    skill: Annotated[float, "The rounds that the choices gained over a Smart bot's."]
    calls: Annotated[float, "The part of `skill` that came of calls left out."]
    luck: float
    rounds: list[RoundSkill]
    truncated: Annotated[bool, "The review was, so its last choices count as luck."]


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
        day = _day_of(match, "The field's play")
        if (result := making.result_for(day, self.who.caller)) is None:
            return _being_made(day)
        splits = telling.of_match(day, result, match)
        return Ok({"attempts": result["attempts"], "splits": splits})


class Skill(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("get_skill", [RETRY_AFTER])
    def get(self, request: Request, id: UUID) -> Ok[SkillAndLuck] | Accepted[PendingReview]:
        """How much of an open attempt at a Daily Match was skill. 202 until its review is ready."""
        match, _viewer = self.look(id, None)
        _day_of(match, "The review")
        if match.state.setup.levels[days.SEAT]:
            raise Problem(404, "not_found", "Skill is worked out for attempts, and this is par.")
        if not (review := reviews.review_of(id, days.SEAT, *self.who)):
            return Accepted({"seat": days.SEAT, "status": "pending"})
        chances = skill.chances_in(review)
        shares = skill.shares(log.entries(id), match.state.seed, days.SEAT, chances)
        return Ok(_in_all(shares, review["truncated"]))


def _in_all(shares: Sequence[skill.RoundShare], truncated: bool) -> SkillAndLuck:
    return {
        "won": sum(share.won for share in shares),
        "even": round(sum(share.even for share in shares), 3),
        "skill": round(sum(share.skill for share in shares), 3),
        "calls": round(sum(share.calls for share in shares), 3),
        "luck": round(sum(share.luck for share in shares), 3),
        "rounds": [
            {"round": s.round, "won": s.won, "skill": round(s.skill, 3), "luck": round(s.luck, 3)}
            for s in shares
        ],
        "truncated": truncated,
    }


def _day_of(match: StoredMatch, what: str) -> date:
    if not (daily := match.state.setup.daily):
        raise Problem(404, "not_found", "This is not a Daily Match.")
    access.require_open(match, what)
    return date.fromisoformat(daily)


def _being_made(day: date) -> Accepted[PendingAnalysis]:
    attempts = field.of_day(day).count()
    read = min(field.traced(day).count(), attempts)
    return Accepted({"status": "pending", "read": read, "attempts": attempts})


urlpatterns = routes(
    ("daily/<str:date>/analysis", Analysis),
    ("matches/<uuid:id>/splits", Splits),
    ("matches/<uuid:id>/skill", Skill),
)
