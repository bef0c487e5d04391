"""Trying other moves in an open match."""

from uuid import UUID

from django.utils.decorators import method_decorator
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.serializers import ListField

from api.matches.commands import Command
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Integer
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import limits, problems
from finalcard.engine.commands import Move
from finalcard.engine.options import MAX_SEATS
from finalcard.matches import snapshots
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane
from replays.lines import Tried
from replays.what_if import MOST_MOVES, WhatIf, what_if


class NewLine(Body):
    at = Integer(1, help_text="An event. The line begins once the command that caused it is done.")
    seat = Integer(
        0,
        MAX_SEATS - 1,
        required=False,
        allow_null=True,
        help_text="The seat that makes the moves. The default is the one on turn.",
    )
    moves = ListField(
        child=Command(),
        max_length=MOST_MOVES,
        default=list,
        help_text="The seat's moves, in order. Final Card is called unless `call` is false, or the"
        " match's own move left it out. Out of turn, `pass` declines to jump in or to call.",
    )


class WhatIfs(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.COSTLY}
    keeps_answers = False  # a repeat gets the same anyway
    rights = {"POST": Right.READ}

    @extend_schema("what_if", [WordsQuery], request=NewLine)
    @method_decorator(gzip_page)
    def post(self, request: Request, id: UUID) -> Ok[WhatIf]:
        """Plays a seat's moves from a point of an open match, with the same hidden cards.

        It goes on to the seat's next decision, or to the end of the round, and stores nothing.
        While the moves are the real ones, so are the answers. After that, bots answer.
        """
        asked, voice = self.body(NewLine), voice_asked(self)
        seat, moves = asked.get("seat"), []
        for number, sent in enumerate(asked["moves"]):
            if seat is None:
                seat = sent.get("seat")
            if sent.get("seat") not in (None, seat):
                raise problems.invalid(f"moves.{number}.seat", "A line has one seat's moves.")
            move = Move(sent["type"], sent.get("card"), sent.get("colour"), sent.get("target"))
            moves.append(Tried(move, sent.get("call")))
        limits.spend(limits.WHAT_IFS, self.who.caller)
        return Ok(what_if(snapshots.load(id), self.player_id, asked["at"], seat, moves, voice))


urlpatterns = routes(("matches/<uuid:id>/what-if", WhatIfs))
