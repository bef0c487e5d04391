"""The fields of requests that several resources share."""

from functools import partial
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from api.shared.fields import Body, Boolean, Integer, Shape, Text, Word
from finalcard.engine import options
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


def option_fields(declaration: type) -> dict[str, Any]:
    return {name: _option(field) for name, field in fields_of(declaration)}


def _option(field: Declared) -> s.Field[Any, Any, Any, Any]:
    if choice := field.mark(OneOf):
        return Word(choice.noun, choice.words, required=False)
    if allowed := field.mark(Between):
        least = 0 if allowed.zero else allowed.least
        return Integer(least, allowed.most, required=False, help_text=f"{allowed}.")
    return _UNMARKED_OPTIONS[field.hint](required=False)


_UNMARKED_OPTIONS: dict[type, Any] = {
    bool: Boolean,
    int: Integer,
    str: partial(Text, max_length=100),
}

OptionOverrides: Any = type("OptionOverrides", (Body,), option_fields(options.Options))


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
