"""The shapes that several resources share."""

from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from api.schema.declared import shape_of
from api.shared.fields import Body, Boolean, Integer, Shape, Text, Word
from finalcard.engine import commands, options, state, view
from finalcard.engine.cards import CARDS, COLOURS
from finalcard.engine.declaring import Between, Declared, OneOf, fields_of
from finalcard.engine.options import MAX_SEATS, RULESETS
from finalcard.engine.setup import LEVEL_ALIASES, LEVELS, MAX_BOT_DELAY_MS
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


def option_fields(declaration: type, required: bool) -> dict[str, Any]:
    return {name: _option(field, required) for name, field in fields_of(declaration)}


def _option(field: Declared, required: bool) -> s.Field[Any, Any, Any, Any]:
    if choice := field.mark(OneOf):
        return Word(choice.noun, choice.words, required=required)
    if allowed := field.mark(Between):
        least = 0 if allowed.zero else allowed.least
        return Integer(least, allowed.most, required=required, help_text=f"{allowed}.")
    return _UNMARKED_OPTIONS[field.hint](required=required)


_UNMARKED_OPTIONS: dict[type, Any] = {
    bool: Boolean,
    int: Integer,
    str: partial(Text, max_length=100),
}
Options: Any = type("Options", (Shape,), option_fields(options.Options, required=True))
OptionOverrides: Any = type(
    "OptionOverrides", (Body,), option_fields(options.Options, required=False)
)


@extend_schema_field(
    {
        "oneOf": [
            {"type": "integer", "minimum": 0, "maximum": MAX_SEATS - 1},
            {"type": "string", "pattern": "^([0-9]|all|none)$"},
        ]
    }
)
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


LegalMove: Any = shape_of(commands.LegalMove)
SeatPlayer: Any = shape_of(view.SeatPlayer)
View: Any = shape_of(view.View)


class Round(shape_of(state.EndedRound)):  # type: ignore[misc]
    """The fields from `winner` on are null until the round has ended."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for name, field in fields.items():
            field.allow_null = name not in ("round", "first_seq", "last_seq")
        return fields


class Ticket(Shape):
    url = s.URLField(help_text="A read-only stream address that needs no header.")
