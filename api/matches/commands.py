"""Moves, handing a seat to a bot and taking it back, hurrying and resigning."""

from contextlib import suppress
from typing import Any, TypedDict
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.shared import shapes
from api.shared.answers import Ok
from api.shared.auth import BearerToken
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import LARGEST_NUMBER, Body, Boolean, Integer, Word
from api.shared.words import WordsQuery, voice_asked
from finalcard.common import clock, db, storage
from finalcard.engine.cards import WILDS
from finalcard.engine.commands import MOVE_TYPES, Move
from finalcard.engine.view import View
from finalcard.matches import playing, viewing
from finalcard.matches.viewing import SentEvent, Voice
from finalcard.matches.writing import Sender, Span
from finalcard.players import rights, tokens
from finalcard.players.idempotency import Moved
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane


class Command(Body):
    """An entry of `legal`, to which may be added `seat`, `call` and `turn_id`."""

    type = Word("command", MOVE_TYPES)
    card = shapes.card(required=False, allow_null=True)
    colour = shapes.colour(required=False, allow_null=True)
    target = Integer(-LARGEST_NUMBER, required=False, allow_null=True)
    call = Boolean(required=False, allow_null=True, help_text="Call as the card lands.")
    seat = Integer(required=False, allow_null=True)
    turn_id = Integer(required=False, allow_null=True, help_text="Refuse if play has moved on.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["type"] == "play" and not attrs.get("card"):
            raise ValidationError({"card": ["A play needs its card."]})
        if attrs["type"] == "play" and attrs["card"] in WILDS and not attrs.get("colour"):
            raise ValidationError({"colour": ["A wild is played together with its colour."]})
        return attrs


class OwnSeat(Body):
    seat = Integer(required=False, allow_null=True, help_text="The default is all of yours.")


class Outcome(TypedDict):
    events: list[SentEvent]
    view: View


class MoveEndpoint(Endpoint):
    lanes = {"POST": Lane.MOVE}
    voice: Voice | None = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.voice = voice_asked(self)  # now, so that a bad query makes no move

    def get_authenticators(self) -> list[BaseAuthentication]:
        return [BearerToken(tokens.likely_caller_with)]

    @property
    def sender(self) -> Sender:
        caller = self.caller
        return Sender(caller.id, caller.token_id, self.origin, self.claim)

    def told(self, outcome: playing.Outcome) -> Ok[Outcome]:
        match, entries, viewer = outcome
        events = viewing.events(match, entries, viewer, self.voice)
        view = viewing.view(match, viewer, self.caller.id, voice=self.voice)
        # Sorted, as the log is, so that the answer to a repeat has the same bytes.
        return Ok({"events": events, "view": view}, sort_keys=True)

    def answer_again(self, first: Moved) -> HttpResponse:
        outcome = playing.outcome_of(self.kwargs["id"], Span.unpacked(first.span))
        with clock.stopped_at(first.at):  # a Daily Match may have been unsealed since
            return self.told(outcome)

    def handle_exception(self, exc: Exception) -> Any:
        if self.voice and isinstance(exc, playing.Refused):
            view = viewing.view(exc.match, exc.seat, None, voice=self.voice)
            exc.extra["labels"] = view["labels"]
        return super().handle_exception(exc)


class Commands(MoveEndpoint):
    @extend_schema("send_command", [WordsQuery], request=Command)
    def post(self, request: Request, id: UUID) -> Ok[Outcome]:
        """Makes a move. The answer is sent once the move is stored; a refusal changes nothing."""
        sender = self.sender
        sent = self.sent = self.body(Command)
        move = Move(sent["type"], sent.get("card"), sent.get("colour"), sent.get("target"))
        seat, call, turn_id = sent.get("seat"), bool(sent.get("call")), sent.get("turn_id")
        return self.told(playing.send_command(id, sender.player, move, seat, call, turn_id, sender))

    def handle_exception(self, exc: Exception) -> Any:
        # Here, because only now is it known that the request was not a repeat of a success.
        if isinstance(exc, playing.Refused):
            with suppress(*db.DATABASE_AWAY):
                storage.charge(self.payer, exc.journal(self.sent, self.received_at))
        return super().handle_exception(exc)


class Leave(MoveEndpoint):
    @extend_schema("leave_match", [WordsQuery], request=OwnSeat)
    def post(self, request: Request, id: UUID) -> Ok[Outcome]:
        """Hands your seat to a bot. The match pauses while every person is away."""
        seat = self.body(OwnSeat).get("seat")
        return self.told(playing.leave(id, self.caller.id, seat, self.sender))


class Return(MoveEndpoint):
    @extend_schema("return_to_match", [WordsQuery], request=OwnSeat)
    def post(self, request: Request, id: UUID) -> Ok[Outcome]:
        """Takes your seat back, with the hand as the bot left it. Any legal command does too."""
        seat = self.body(OwnSeat).get("seat")
        return self.told(playing.come_back(id, self.caller.id, seat, self.sender))


class Hurry(MoveEndpoint):
    @extend_schema("hurry_match", [WordsQuery], request=OwnSeat)
    def post(self, request: Request, id: UUID) -> Ok[Outcome]:
        """Gives the person on turn at an untimed table until `deadline` to move.

        If they do not, a bot takes their seat until they return.
        """
        seat = self.body(OwnSeat).get("seat")
        return self.told(playing.hurry(id, self.caller.id, seat, self.sender))


class Resign(MoveEndpoint):
    rights = {"POST": Right.READ}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request)
        if self.caller.scope != rights.APP:  # an app plays no seat, but may end its table of bots
            rights.require(self.caller.scope, Right.PLAY)

    @extend_schema("resign_match", [WordsQuery], request=OwnSeat)
    def post(self, request: Request, id: UUID) -> Ok[Outcome]:
        """Gives your seat up for good: a loss, or a draw if the seat's `may_go` is true.

        If one side is left, it wins by forfeit. Otherwise a bot plays the seat while other people
        remain. Whoever made a table of bots ends it this way.
        """
        seat = self.body(OwnSeat).get("seat")
        return self.told(playing.resign(id, self.caller.id, seat, self.sender))


urlpatterns = routes(
    ("matches/<uuid:id>/commands", Commands),
    ("matches/<uuid:id>/leave", Leave),
    ("matches/<uuid:id>/return", Return),
    ("matches/<uuid:id>/hurry", Hurry),
    ("matches/<uuid:id>/resign", Resign),
)
