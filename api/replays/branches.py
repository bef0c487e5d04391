"""Playing on from any point of an open match."""

from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.matches.routes import MatchEndpoint, view_of_new
from api.shared import shapes
from api.shared.answers import Created
from api.shared.endpoint import routes
from api.shared.fields import Body, Integer
from api.shared.words import WordsQuery, voice_asked
from finalcard.engine.options import MAX_SEATS
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS
from finalcard.engine.view import View
from finalcard.matches.creating import Creator
from finalcard.serving.lanes import Lane
from replays.branches import create_branch


class NewBranch(Body):
    at = Integer(1, help_text="An event. Play resumes once the command that caused it is done.")
    seat = Integer(
        0,
        MAX_SEATS - 1,
        required=False,
        allow_null=True,
        help_text="The seat to take. The default is your own, or else the one on turn.",
    )
    level = shapes.level(
        required=False,
        help_text="For every other seat. Without it bots keep their levels and people get `smart`.",
    )
    bot_delay_ms = shapes.bot_delay_ms(default=DEFAULT_BOT_DELAY_MS)


class Branches(MatchEndpoint):
    lanes = {"POST": Lane.COSTLY}

    @extend_schema("create_branch", [WordsQuery], request=NewBranch)
    def post(self, request: Request, id: UUID) -> Created[View]:
        """Starts a practice match from a point of an open one, with the same hidden cards.

        You take one seat and bots take the rest. The view's `parent` names the match and event.
        """
        asked, voice = self.body(NewBranch), voice_asked(self)
        parent, _viewer = self.look(id, None)
        branch = create_branch(
            parent,
            asked["at"],
            Creator(self.caller.id, self.origin),
            self.caller.name,
            seat=asked.get("seat"),
            level=asked.get("level"),
            bot_delay_ms=asked["bot_delay_ms"],
        )
        return Created(view_of_new(branch, self.caller.id, voice))


urlpatterns = routes(("matches/<uuid:id>/branches", Branches))
