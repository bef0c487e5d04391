"""Looking back at a Daily Match: the day's analysis, and one attempt set against it."""

from datetime import date
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.daily.routes import DATE, DailyStanding, day_named, standing_shown
from api.matches.routes import MatchEndpoint
from api.replays.reviews import RETRY_AFTER, PendingReview, pending
from api.shared import shapes
from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Shape
from finalcard.common.problems import Problem
from finalcard.daily import days, standings
from finalcard.matches import access, log
from finalcard.matches.stored import StoredMatch
from finalcard.players import ranks
from finalcard.serving.lanes import Lane
from replays import reviews
from replays.analysis import field, making, telling
from replays.review import skill


class Par(Shape):
    match = s.UUIDField(help_text="Expert, in the player's seat. It is in no standings.")
    won = s.BooleanField()
    score = s.IntegerField()
    rounds = s.IntegerField()
    beaten_by = s.IntegerField(help_text="How many of the field did better.")


class ScoreBand(Shape):
    least = s.IntegerField()
    most = s.IntegerField(allow_null=True, help_text="Null for the last band, which is the wins.")
    attempts = s.IntegerField()


class FieldRound(Shape):
    round = s.IntegerField()
    attempts = s.IntegerField(help_text="How many played this round.")
    wins = s.ListField(child=s.IntegerField(), help_text="How often each seat won it.")
    par = s.IntegerField(allow_null=True, help_text="The seat that won it in par's match.")
    mine = s.IntegerField(allow_null=True, help_text="The same, in your ranked attempt.")


class SplitExample(Shape):
    match = s.UUIDField()
    at = s.IntegerField(help_text="The position in that match, just before the move.")
    rank = s.IntegerField()
    name = s.CharField(allow_null=True, help_text="Null if they have just been erased.")


class SplitLine(Shape):
    move = shapes.LegalMove()
    attempts = s.IntegerField()
    share = s.FloatField()
    won = s.IntegerField(help_text="How many of them went on to win the round.")
    points = s.IntegerField(allow_null=True, help_text="What those wins scored, on average.")
    few = s.BooleanField(help_text=f"Under {telling.ENOUGH_ATTEMPTS} attempts: `won` is no trend.")
    example = SplitExample(help_text="The highest-placed attempt that made the move.")


class Split(Shape):
    position = s.CharField(help_text="The same in every attempt that had each card in this place.")
    round = s.IntegerField()
    attempts = s.IntegerField()
    lines = SplitLine(many=True, help_text="The commonest first.")
    par = shapes.LegalMove(allow_null=True, help_text="Par's move, if par came here.")
    played = shapes.LegalMove(allow_null=True, help_text="The move of this match, or else yours.")


class SplitTable(Shape):
    top = shapes.card()
    colour = shapes.colour()
    hand = s.ListField(child=shapes.card())
    drawn = shapes.card(allow_null=True)
    cards = s.ListField(child=s.IntegerField(), help_text="How many each seat holds.")


class DaySplit(Split):
    table = SplitTable()


class MatchSplit(Split):
    at = s.IntegerField(help_text="The position in this match, just before the move.")


class DayAnalysis(Shape):
    date = s.DateField()
    par = Par()
    seats = s.ListField(child=s.CharField(), help_text="Their names, in par's match.")
    attempts = s.IntegerField(help_text="The size of the field: the people in the standings.")
    winner = DailyStanding(allow_null=True)
    me = DailyStanding(allow_null=True)
    bands = ScoreBand(many=True)
    rounds = FieldRound(many=True)
    splits = DaySplit(many=True, help_text="The ten at which most left the commonest move.")


class MatchSplits(Shape):
    attempts = s.IntegerField(help_text="The size of the field.")
    splits = MatchSplit(many=True)


class PendingAnalysis(Shape):
    status = s.ChoiceField(["pending"])
    read = s.IntegerField(help_text="How many of the attempts a worker has read so far.")
    attempts = s.IntegerField()


class RoundSkill(Shape):
    round = s.IntegerField()
    won = s.BooleanField()
    skill = s.FloatField()
    luck = s.FloatField()


class SkillAndLuck(Shape):
    won = s.IntegerField(help_text="Rounds won, which is `even` + `skill` + `luck`.")
    even = s.FloatField(help_text="An even share of the rounds played.")
    skill = s.FloatField(help_text="The rounds that the choices gained over a Smart bot's.")
    calls = s.FloatField(help_text="The part of `skill` that came of calls left out.")
    luck = s.FloatField()
    rounds = RoundSkill(many=True)
    truncated = s.BooleanField(help_text="The review was, so its last choices count as luck.")


class Analysis(Endpoint):
    open_methods = ("GET",)

    @extend_schema(
        "analyse_day", [DATE, RETRY_AFTER], responses={200: DayAnalysis, 202: PendingAnalysis}
    )
    def get(self, request: Request, date: str) -> HttpResponse:
        """Par, the field's results and its biggest splits. 403 `sealed` until the day ends.

        A worker makes it, so the answer is 202 until it is ready, and briefly after a void.
        """
        day = day_named(date)
        if (result := making.result_for(day, self.who.caller)) is None:
            return _being_made(day)
        ranking = field.of_day(day)
        first = ranking.order_by(*standings.ORDER).first()
        own = ranking.filter(player_id=self.player_id).first() if self.player_id else None
        return answer(
            {
                "date": day,
                **telling.of_day(result, own.match_id if own else None),
                "winner": first and standing_shown(first, 1),
                "me": own and standing_shown(own, ranks.rank_of(ranking, "merit", own)),
            }
        )


class Splits(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("list_splits", [RETRY_AFTER], responses={200: MatchSplits, 202: PendingAnalysis})
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """What the field did at each choice in an open Daily Match that two or more shared."""
        match, _viewer = self.look(id, None)
        day = _day_of(match, "The field's play")
        if (result := making.result_for(day, self.who.caller)) is None:
            return _being_made(day)
        splits = telling.of_match(day, result, match)
        return answer({"attempts": result["attempts"], "splits": splits})


class Skill(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("get_skill", [RETRY_AFTER], responses={200: SkillAndLuck, 202: PendingReview})
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """How much of an open attempt at a Daily Match was skill. 202 until its review is ready."""
        match, _viewer = self.look(id, None)
        _day_of(match, "The review")
        if match.state.setup.levels[days.SEAT]:
            raise Problem(404, "not_found", "Skill is worked out for attempts, and this is par.")
        if not (review := reviews.review_of(id, days.SEAT, *self.who)):
            return pending(seat=days.SEAT)
        chances = skill.chances_in(review)
        shares = skill.shares(log.entries(id), match.state.seed, days.SEAT, chances)
        totals = {
            part: round(sum(getattr(share, part) for share in shares), 3)
            for part in ("won", "even", "skill", "calls", "luck")
        }
        rounds = [
            {"round": s.round, "won": s.won, "skill": round(s.skill, 3), "luck": round(s.luck, 3)}
            for s in shares
        ]
        return answer(totals | {"rounds": rounds, "truncated": review["truncated"]})


def _day_of(match: StoredMatch, what: str) -> date:
    if not (daily := match.state.setup.daily):
        raise Problem(404, "not_found", "This is not a Daily Match.")
    access.require_open(match, what)
    return date.fromisoformat(daily)


def _being_made(day: date) -> HttpResponse:
    attempts = field.of_day(day).count()
    return pending(read=min(field.traced(day).count(), attempts), attempts=attempts)


urlpatterns = routes(
    ("daily/<str:date>/analysis", Analysis),
    ("matches/<uuid:id>/splits", Splits),
    ("matches/<uuid:id>/skill", Skill),
)
