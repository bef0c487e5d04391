"""The shapes that several resources share."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from api.fields import Body, Boolean, Integer, Shape, Word
from finalcard.engine.cards import CARDS, COLOURS
from finalcard.engine.commands import MOVE_TYPES
from finalcard.engine.options import (
    CALL_RULES,
    MAX_SEATS,
    MAX_TARGET_SCORE,
    MAX_TURN_SECONDS,
    MIN_TURN_SECONDS,
    OPTION_TYPES,
    RULESETS,
)
from finalcard.engine.setup import LEVEL_ALIASES, LEVELS, MAX_BOT_DELAY_MS
from finalcard.engine.state import PHASES, STATUSES
from finalcard.matches.access import SeatAsked


def card(**rest: Any) -> Word:
    return Word("card", CARDS, **rest)


def colour(**rest: Any) -> Word:
    return Word("colour", COLOURS, **rest)


def level(**rest: Any) -> Word:
    return Word("level", LEVELS, LEVEL_ALIASES, **rest)


def ruleset(**rest: Any) -> Word:
    return Word("rule set", RULESETS, **rest)


def bot_delay_ms(**rest: Any) -> Integer:
    help_text = "How long a bot waits before it moves: a person's time to call or jump in."
    return Integer(0, MAX_BOT_DELAY_MS, help_text=help_text, **rest)


def seat_numbers(**rest: Any) -> s.ListField:
    return s.ListField(child=s.IntegerField(), **rest)


def _option_fields(required: bool) -> dict[str, Any]:
    clock = f"0 (off), or {MIN_TURN_SECONDS} to {MAX_TURN_SECONDS}."
    special = {
        "target_score": Integer(0, MAX_TARGET_SCORE, required=required, help_text="0: one round."),
        "call": Word("call rule", CALL_RULES, required=required),
        "turn_seconds": Integer(0, MAX_TURN_SECONDS, required=required, help_text=clock),
    }
    return {name: special.get(name) or Boolean(required=required) for name in OPTION_TYPES}


Options: Any = type("Options", (Shape,), _option_fields(required=True))
OptionOverrides: Any = type("OptionOverrides", (Body,), _option_fields(required=False))


@extend_schema_field({"type": "string", "pattern": "^([0-9]|all|none)$"})
class SeatChoice(s.Field[Any, Any, Any, Any]):
    def __init__(self) -> None:
        super().__init__(
            default=None,
            allow_null=True,
            help_text="A seat's number; `all` for every hand, once the match is open; or `none`"
            " to watch as a spectator. The default is your only seat, else `none`.",
        )

    def to_internal_value(self, data: Any) -> SeatAsked:
        word = str(data).strip().lower()
        if word in ("all", "none"):
            return word  # type: ignore[return-value]
        if word in map(str, range(MAX_SEATS)):
            return int(word)
        raise ValidationError(f"It is a number from 0 to {MAX_SEATS - 1}, `all` or `none`.")


class SeatQuery(Shape):
    seat = SeatChoice()


@extend_schema_field({"$ref": "#/components/schemas/Event"})
class EventField(s.Field[Any, Any, Any, Any]):
    """The event types are added to the document by `api.schema.events`."""


class LegalMove(Shape):
    type = s.ChoiceField(MOVE_TYPES)
    card = card(required=False)
    colour = colour(required=False)
    target = s.IntegerField(required=False)


class Round(Shape):
    """The fields from `winner` on are null until the round has ended."""

    round = s.IntegerField()
    first_seq = s.IntegerField()
    last_seq = s.IntegerField()
    winner = s.IntegerField(allow_null=True)
    winners = seat_numbers(allow_null=True, help_text="The winner and its teammates.")
    blocked = s.BooleanField(allow_null=True)
    points = s.IntegerField(allow_null=True)
    hands = s.ListField(child=s.ListField(child=card()), allow_null=True)
    scores = s.ListField(child=s.IntegerField(), allow_null=True)


class SeatView(Shape):
    name = s.CharField()
    kind = s.ChoiceField(["human", "bot"])
    level = s.ChoiceField(LEVELS, required=False)
    away = s.BooleanField(help_text="A bot is playing this person's seat.")
    cards = s.IntegerField()
    hand = s.ListField(child=card(), allow_null=True)
    score = s.IntegerField()


class BranchPoint(Shape):
    match = s.UUIDField()
    at = s.IntegerField()


class View(Shape):
    id = s.UUIDField()
    version = s.IntegerField(help_text="The last event's `seq`.")
    hash = s.CharField(help_text="The last event's hash. With `version`, it is your receipt.")
    status = s.ChoiceField(STATUSES)
    voided = s.BooleanField(help_text="An admin has ruled that it counts as a draw for all.")
    practice = s.BooleanField()
    daily = s.DateField(allow_null=True)
    parent = BranchPoint(allow_null=True)
    ruleset = s.ChoiceField(list(RULESETS))
    options = Options()
    round = s.IntegerField()
    direction = s.IntegerField(help_text="1 for rising seat numbers, -1 for falling.")
    turn = s.IntegerField(allow_null=True, help_text="Null before the deal and after the end.")
    turn_id = s.IntegerField(help_text="Rises with every play, draw, pass and challenge.")
    phase = s.ChoiceField(PHASES, allow_null=True)
    deadline = s.DateTimeField(allow_null=True, help_text="When the turn timer runs out.")
    top = card(allow_null=True)
    colour = colour(allow_null=True)
    debt = s.IntegerField()
    draw_pile = s.IntegerField()
    drawn = card(allow_null=True)
    uncalled = s.IntegerField(allow_null=True)
    seat = s.IntegerField(allow_null=True)
    my_seats = seat_numbers()
    seats = SeatView(many=True)
    legal = LegalMove(many=True)
    last_round = Round(allow_null=True)
    winners = seat_numbers()
    seed_hash = s.CharField()
    seed = s.CharField(allow_null=True, help_text="Shown once the match is open.")


class Ticket(Shape):
    url = s.URLField(help_text="A read-only stream address that needs no header.")
