"""What can be asked of a match: a seat's command, or an order about the match itself."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from finalcard.engine.cards import Card

MOVE_TYPES = ("play", "draw", "pass", "call", "challenge")
TURN_MOVES = frozenset(MOVE_TYPES) - {"call"}  # these raise `turn_id`

PLAYER, BOT, TIMER, SERVICE = SENDERS = ("player", "bot", "timer", "service")


def _present(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


class Move(NamedTuple):
    """One entry of `legal`."""

    type: str
    card: Card | None = None
    colour: str | None = None
    target: int | None = None

    def as_data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"type": self.type}
        if self.card is not None:
            data["card"] = self.card
        if self.colour is not None:
            data["colour"] = self.colour
        if self.target is not None:
            data["target"] = self.target
        return data


DRAW, PASS, CALL, CHALLENGE = Move("draw"), Move("pass"), Move("call"), Move("challenge")


class Command(NamedTuple):
    seat: int
    move: Move
    call: bool = False
    by: str = PLAYER
    turn_id: int | None = None

    def as_data(self) -> dict[str, Any]:
        data = self.move.as_data()
        data["seat"] = self.seat
        if self.call:
            data["call"] = True
        return data


ORDER_TYPES = ("leave", "return", "restart_clock", "abandon", "take_seat")


class Order(NamedTuple):
    """A change to who is playing, or whether play goes on. It moves no card."""

    type: str
    seat: int | None = None
    reason: str | None = None
    level: str | None = None
    by: str = SERVICE

    def as_data(self) -> dict[str, Any]:
        return _present(
            {"type": self.type, "seat": self.seat, "reason": self.reason, "level": self.level}
        )


def stored_command(data: Mapping[str, Any]) -> Command | Order:
    """The command or order kept in the data of the first event that it caused."""
    kept, by = data["command"], data["by"]
    if kept["type"] in ORDER_TYPES:
        return Order(**kept, by=by)
    move = Move(kept["type"], kept.get("card"), kept.get("colour"), kept.get("target"))
    return Command(kept["seat"], move, kept.get("call", False), by)
