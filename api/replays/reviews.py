"""The review of one seat's decisions in an open match."""

from typing import Literal, TypedDict
from uuid import UUID

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.shared.answers import Accepted, Ok
from api.shared.endpoint import routes
from api.shared.fields import Integer, Shape
from finalcard.common import problems
from finalcard.engine.options import MAX_SEATS
from finalcard.matches import access
from replays import reviews
from replays.review import ShownReview


class ReviewQuery(Shape):
    seat = Integer(0, MAX_SEATS - 1, required=False, help_text="The default is your only seat.")


class PendingReview(TypedDict):
    seat: int
    status: Literal["pending"]


RETRY_AFTER = OpenApiParameter(
    "Retry-After", OpenApiTypes.INT, "header", description="Seconds to wait.", response=[202]
)


class Reviews(MatchEndpoint):
    @extend_schema("review_match", [ReviewQuery, RETRY_AFTER])
    def get(self, request: Request, id: UUID) -> Ok[ShownReview] | Accepted[PendingReview]:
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
            return Ok(review)
        return Accepted({"seat": seat, "status": "pending"})


urlpatterns = routes(("matches/<uuid:id>/review", Reviews))
