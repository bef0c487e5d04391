"""The review of one seat's decisions in an open match."""

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared import shapes
from api.shared.endpoint import answer, routes
from api.shared.fields import Integer, Shape
from finalcard.common import problems
from finalcard.engine.options import MAX_SEATS
from finalcard.matches import access
from replays import reviews

ASK_AGAIN_SECONDS = 1


class ReviewQuery(Shape):
    seat = Integer(0, MAX_SEATS - 1, required=False, help_text="The default is your only seat.")


class Alternative(Shape):
    move = shapes.LegalMove()
    win_chance = s.FloatField(help_text="The estimated chance, 0 to 1, of winning the round.")
    uncertainty = s.FloatField(help_text="Two standard errors of the estimate.")
    played = s.BooleanField()


class Decision(Shape):
    seq = s.IntegerField(help_text="The first event of the move.")
    at = s.IntegerField(help_text="The position before the move: the `at` for a branch.")
    round = s.IntegerField()
    played = shapes.LegalMove()
    win_chance = s.FloatField()
    loss = s.FloatField(help_text="The best move's `win_chance`, less the played one's.")
    mark = s.ChoiceField(["mistake", "inaccuracy"], allow_null=True)
    reason = s.CharField()
    alternatives = Alternative(many=True, help_text="Best first, the played move among them.")


class Review(Shape):
    seat = s.IntegerField()
    review_version = s.IntegerField()
    decisions = Decision(many=True)
    costliest = s.ListField(child=s.IntegerField(), help_text="The `seq` of up to three decisions.")
    truncated = s.BooleanField(help_text="The match is too long for its last decisions to be here.")


class PendingReview(Shape):
    seat = s.IntegerField()
    status = s.ChoiceField(["pending"])


RETRY_AFTER = OpenApiParameter(
    "Retry-After", OpenApiTypes.INT, "header", description="Seconds to wait.", response=[202]
)


class Reviews(MatchEndpoint):
    @extend_schema(
        "review_match", [ReviewQuery, RETRY_AFTER], responses={200: Review, 202: PendingReview}
    )
    def get(self, request: Request, id: UUID) -> HttpResponse:
        """Each of a seat's decisions in an open match, judged by what that seat could know.

        A worker makes the review, so the answer is 202 until it is ready.
        """
        match, _viewer = self.look(id, None)
        access.require_open(match, "The review")
        asked = self.query(ReviewQuery).get("seat")
        seat = access.viewer_for(match, self.player_id, asked)
        if not isinstance(seat, int):
            raise problems.invalid("seat", "Say which seat to review.")
        if review := reviews.review_of(id, seat, *self.who):
            return answer(review)
        return pending(seat=seat)


def pending(**about: int) -> HttpResponse:
    response = answer({**about, "status": "pending"}, 202)
    response["Retry-After"] = ASK_AGAIN_SECONDS
    return response


urlpatterns = routes(("matches/<uuid:id>/review", Reviews))
