"""What can be asked of a match: a seat's command, or an order about the match itself."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, NotRequired, TypedDict

from finalcard.engine.cards import CARDS, COLOURS, Card, Colour
from finalcard.engine.declaring import OneOf
from finalcard.engine.setup import Level

MOVE_TYPES = ("play", "draw", "pass", "call", "challenge")
TURN_MOVES = frozenset(MOVE_TYPES) - {"call"}  # these raise `turn_id`
ORDER_TYPES = ("leave", "return", "hurry", "restart_clock", "abandon", "take_seat")

PLAYER, BOT, TIMER, SERVICE = SENDERS = ("player", "bot", "timer", "service")


class LegalMove(TypedDict):
    type: Annotated[str, OneOf(MOVE_TYPES)]
    card: NotRequired[Card]
    colour: NotRequired[Colour]
    target: NotRequired[int]


class StoredCommand(TypedDict):
    """Kept, with its sender in `by`, in the first event that it caused."""

    type: Annotated[str, OneOf(("start", *MOVE_TYPES, *ORDER_TYPES))]
    seat: NotRequired[int]
    card: NotRequired[Card]
    colour: NotRequired[Colour]
    target: NotRequired[int]
    call: NotRequired[bool]
    reason: NotRequired[str]
    level: NotRequired[Level]
    seconds: NotRequired[int]


class Move(NamedTuple):
    """One entry of `legal`."""

    type: str
    card: Card | None = None
    colour: str | None = None
    target: int | None = None

    def as_data(self) -> LegalMove:
        kind, card, colour, target = self
        data: LegalMove = {"type": kind} if card is None else {"type": kind, "card": card}
        if colour is not None:
            data["colour"] = colour
        if target is not None:
            data["target"] = target
        return data


DRAW, PASS, CALL, CHALLENGE = Move("draw"), Move("pass"), Move("call"), Move("challenge")


class Command(NamedTuple):
    seat: int
    move: Move
    call: bool = False
    by: str = PLAYER
    turn_id: int | None = None

    def as_data(self) -> StoredCommand:
        data: StoredCommand = self.move.as_data()  # type: ignore[assignment]
        data["seat"] = self.seat
        if self.call:
            data["call"] = True
        return data


class Order(NamedTuple):
    """A change to who is playing, or whether play goes on. It moves no card."""

    type: str
    seat: int | None = None
    reason: str | None = None
    level: str | None = None
    by: str = SERVICE
    seconds: int | None = None

    def as_data(self) -> StoredCommand:
        data: StoredCommand = {"type": self.type}
        if self.seat is not None:
            data["seat"] = self.seat
        if self.reason is not None:
            data["reason"] = self.reason
        if self.level is not None:
            data["level"] = self.level
        if self.seconds is not None:
            data["seconds"] = self.seconds
        return data


def stored_command(data: Mapping[str, Any]) -> Command | Order:
    """The command or order kept in the data of the first event that it caused.

    An audit reads logs from anywhere, so whatever the engine could not have stored is an error.
    """
    kept, by = data["command"], data["by"]
    if by not in SENDERS:
        raise ValueError(f"There is no sender {by!r}.")
    if not isinstance(kept, Mapping):
        raise TypeError("A command is an object.")
    for name, value in kept.items():
        if name not in _STORED_FIELDS:
            raise ValueError(f"A command has no field {name!r}.")
        kind, choices = _STORED_FIELDS[name]
        if type(value) is not kind or (choices and value not in choices):
            raise ValueError(f"A command's {name} cannot be {value!r}.")
    command: Command | Order
    if kept["type"] in ORDER_TYPES:
        given = {name: kept[name] for name in Order._fields if name in kept}
        command = Order(**given, by=by)
    else:
        move = Move(kept["type"], kept.get("card"), kept.get("colour"), kept.get("target"))
        if (move.type == "play") != (move.card is not None):
            raise ValueError("A play names its card, and no other move does.")
        command = Command(kept["seat"], move, kept.get("call", False), by)
    if command.as_data() != kept:
        raise ValueError(f"The command to {kept['type']} has a field that is never stored with it.")
    return command


# Each field's exact type, since True == 1 == 1.0, and its values where they are few.
_STORED_FIELDS: dict[str, tuple[type, tuple[str, ...]]] = {
    "type": (str, MOVE_TYPES + ORDER_TYPES),
    "seat": (int, ()),
    "card": (str, CARDS),
    "colour": (str, COLOURS),
    "target": (int, ()),
    "call": (bool, ()),
    "reason": (str, ()),
    "level": (str, ()),
    "seconds": (int, ()),
}
