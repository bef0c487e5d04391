"""How much of a seat's result in an open match was its choices, and how much was luck."""

import math
from typing import Annotated, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint
from api.replays.reviews import RETRY_AFTER, PendingReview, ReviewQuery
from api.shared.answers import Accepted, Ok
from api.shared.endpoint import routes
from finalcard.common import problems
from finalcard.daily import days
from finalcard.matches import access, log
from finalcard.serving.lanes import Lane
from replays import reviews
from replays.review import skill


class RoundSkill(TypedDict):
    round: int
    won: bool
    skill: float
    luck: float


class SkillAndLuck(TypedDict):
    seat: int
    won: Annotated[int, "Rounds won, which is `even` + `skill` + `luck`."]
    even: Annotated[float, "An even share of the rounds played."]
    skill: Annotated[float, "The rounds that the choices gained over a Smart bot's."]
    calls: Annotated[float, "The part of `skill` that came of calls left out."]
    luck: float
    margin: Annotated[float, "Two standard errors of `skill`, and so of `luck`."]
    among_equals: Annotated[
        bool, "Every other seat was Smart or Master. If not, `luck` holds how they played too."
    ]
    rounds: Annotated[list[RoundSkill], "In a branch, those that ended after the seat was taken."]
    truncated: Annotated[bool, "The review was, so its last choices count as luck."]


class Skill(MatchEndpoint):
    lanes = {"GET": Lane.COSTLY}

    @extend_schema("get_skill", [ReviewQuery, RETRY_AFTER])
    def get(self, request: Request, id: UUID) -> Ok[SkillAndLuck] | Accepted[PendingReview]:
        """How much of a seat's result in an open match was skill. 202 until its review is ready.

        In a Daily Match, the default is the player's seat, whoever asks.
        """
        match, _viewer = self.look(id, None)
        access.require_open(match, "The review")
        state = match.state
        asked = self.query(ReviewQuery).get("seat", days.SEAT if state.setup.daily else None)
        seat = access.viewer_for(match, self.player_id, asked)
        if not isinstance(seat, int):
            raise problems.invalid("seat", "Say which seat's skill to give.")
        if not (review := reviews.review_of(id, seat, *self.who)):
            return Accepted({"seat": seat, "status": "pending"})
        shares = skill.shares(log.entries(id), state.seed, seat, skill.chances_in(review))
        return Ok(
            {
                "seat": seat,
                "won": sum(share.won for share in shares),
                "even": sum(share.even for share in shares),
                "skill": sum(share.skill for share in shares),
                "calls": sum(share.calls for share in shares),
                "luck": sum(share.luck for share in shares),
                "margin": math.hypot(*(share.margin for share in shares)),
                "among_equals": skill.is_among_equals(state.setup, seat),
                "rounds": [_of_round(share) for share in shares],
                "truncated": review["truncated"],
            }
        )


def _of_round(share: skill.RoundShare) -> RoundSkill:
    gained, luck = round(share.skill, 3), round(share.luck, 3)
    return {"round": share.round, "won": share.won, "skill": gained, "luck": luck}


urlpatterns = routes(("matches/<uuid:id>/skill", Skill))
