"""What is fixed when a match starts, and which starts are impossible."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Annotated, Any, Literal, NotRequired, TypedDict, cast

from finalcard.engine.cards import CARDS, FRESH_DECK, Card, Cards
from finalcard.engine.declaring import Format, Named, OneOf, Public
from finalcard.engine.options import (
    OPTION_TYPES,
    OPTION_VALUES,
    RULESETS,
    Options,
    Ruleset,
    RulesetName,
)

RULES_VERSION = 2
BOTS_VERSION = 1
LEVELS = ("casual", "smart", "master", "expert")
LEVEL_ALIASES = {"easy": "casual", "medium": "smart", "hard": "master"}
DEFAULT_BOT_DELAY_MS, MAX_BOT_DELAY_MS = 900, 5000
TEAM_SEAT_COUNTS = (4, 6)
_TYPE_WORDS = {bool: "true or false", int: "a whole number", str: "a name"}

# One entry for each seat: a bot's level, or None for a person.
Levels = tuple[str | None, ...]
Level = Annotated[str, OneOf(LEVELS)]
Day = Annotated[str, Format("date")]


class SeatKind(TypedDict):
    kind: Literal["human", "bot"]
    level: NotRequired[Level]


class BranchPoint(TypedDict):
    match: Annotated[str, Format("uuid")]
    at: int


class StoredSetup(TypedDict):
    """A setup as `match_started` holds it."""

    ruleset: Public[RulesetName]
    options: Public[Annotated[Mapping[str, Any], Named("StoredOptions")]]
    seats: Public[list[SeatKind]]
    practice: Public[bool]
    deck: list[Card]
    daily: Public[Day | None]
    parent: Public[BranchPoint | None]
    bot_delay_ms: Public[int]
    rules_version: Public[int]
    bots_version: Public[int]


class ImpossibleSetup(ValueError):
    def __init__(self, field: str, reason: str) -> None:
        super().__init__(reason)
        self.field = field


@dataclass(frozen=True, slots=True)
class Setup:
    ruleset: str
    options: Options
    levels: Levels
    bot_delay_ms: int = DEFAULT_BOT_DELAY_MS
    practice: bool = False
    deck: Cards = ()
    daily: str | None = None
    parent: BranchPoint | None = None
    rules_version: int = RULES_VERSION
    bots_version: int = BOTS_VERSION

    @classmethod
    def of(
        cls,
        ruleset: str,
        levels: Sequence[str | None],
        overrides: Mapping[str, Any] | None = None,
        **rest: Any,
    ) -> "Setup":
        """A checked setup: the rule set's options with `overrides` on top."""
        for name in overrides or ():
            if name not in OPTION_TYPES:
                raise ImpossibleSetup(f"options.{name}", f"There is no option {name}.")
        options = replace(_preset(ruleset).options, **(overrides or {}))
        setup = cls(ruleset, options, tuple(levels), **rest)
        setup.check()
        return setup

    @classmethod
    def from_data(cls, stored: Mapping[str, Any]) -> "Setup":
        """Reads what `as_data` wrote. It applies no rule: that is left to `check`."""
        data = cast(StoredSetup, stored)
        levels = levels_of(data["seats"])
        if seats_of(levels) != data["seats"]:
            raise ImpossibleSetup("seats", "Each seat is a person, or a bot with its level.")
        if not isinstance(data["deck"], list):
            raise ImpossibleSetup("deck", "A deck is a list of cards.")
        return cls(
            ruleset=data["ruleset"],
            options=Options(**data["options"]),
            levels=levels,
            bot_delay_ms=data["bot_delay_ms"],
            practice=data["practice"],
            deck=tuple(data["deck"]),
            daily=data["daily"],
            parent=data["parent"],
            rules_version=data["rules_version"],
            bots_version=data["bots_version"],
        )

    def as_data(self) -> StoredSetup:
        return {
            "ruleset": self.ruleset,
            "options": self.options.as_stored(),
            "seats": seats_of(self.levels),
            "bot_delay_ms": self.bot_delay_ms,
            "practice": self.practice,
            "deck": list(self.deck),
            "daily": self.daily,
            "parent": self.parent,
            "rules_version": self.rules_version,
            "bots_version": self.bots_version,
        }

    def check(self) -> None:
        self._check_options()
        self._check_seats()
        self._check_origin()
        self._check_deck()
        if type(self.bot_delay_ms) is not int or not 0 <= self.bot_delay_ms <= MAX_BOT_DELAY_MS:
            raise ImpossibleSetup("bot_delay_ms", f"Choose 0 to {MAX_BOT_DELAY_MS} milliseconds.")

    def _check_origin(self) -> None:
        if not _counts_from_one(self.rules_version) or self.rules_version > RULES_VERSION:
            raise ImpossibleSetup(
                "rules_version", f"This release has no rules of version {self.rules_version!r}."
            )
        # No rule depends on the bots, so a log played by newer ones can still be audited.
        if not _counts_from_one(self.bots_version):
            raise ImpossibleSetup("bots_version", "bots_version counts from 1.")
        if type(self.practice) is not bool:
            raise ImpossibleSetup("practice", "practice is true or false.")
        if self.daily is not None and not _is_day(self.daily):
            raise ImpossibleSetup("daily", "daily is a date, as YYYY-MM-DD.")
        if self.parent is not None and not _is_parent(self.parent):
            raise ImpossibleSetup("parent", "parent names a match and one of its events.")
        if self.parent and not self.practice:
            raise ImpossibleSetup("parent", "A branch is a practice match.")

    def _check_deck(self) -> None:
        if not self.deck:
            return
        if not self.practice:
            raise ImpossibleSetup("deck", "Only a practice match takes a deck.")
        for card in self.deck:
            if card not in CARDS:
                raise ImpossibleSetup("deck", f"There is no card {card}.")
        for card in Counter(self.deck) - Counter(FRESH_DECK):
            copies = FRESH_DECK.count(card)
            raise ImpossibleSetup("deck", f"The deck has only {copies} of {card}.")

    def _check_options(self) -> None:
        options = self.options
        for name, kind in OPTION_TYPES.items():
            if type(getattr(options, name)) is not kind:
                raise ImpossibleSetup(f"options.{name}", f"{name} is {_TYPE_WORDS[kind]}.")
        for name, allowed in OPTION_VALUES.items():
            if getattr(options, name) not in allowed:
                raise ImpossibleSetup(f"options.{name}", f"{name} is {allowed}.")
        if options.turn_hours and options.turn_seconds:
            raise ImpossibleSetup(
                "options.turn_hours", "A table has one timer: set turn_hours or turn_seconds to 0."
            )

    def _check_seats(self) -> None:
        preset, seats = _preset(self.ruleset), len(self.levels)
        if not preset.min_seats <= seats <= preset.max_seats:
            raise ImpossibleSetup(
                "seats",
                f"{self.ruleset} takes {preset.min_seats} to {preset.max_seats} seats,"
                f" not {seats}.",
            )
        if self.options.teams and seats not in TEAM_SEAT_COUNTS:
            raise ImpossibleSetup("options.teams", f"teams needs 4 or 6 seats, not {seats}.")
        for level in self.levels:
            if level is not None and level not in LEVELS:
                raise ImpossibleSetup("seats", f"There is no bot level {level}.")


def _preset(ruleset: object) -> Ruleset:
    if not isinstance(ruleset, str) or ruleset not in RULESETS:
        raise ImpossibleSetup("ruleset", f"There is no rule set {ruleset}.")
    return RULESETS[ruleset]


def _counts_from_one(value: object) -> bool:
    return type(value) is int and value >= 1


def _is_day(value: object) -> bool:
    try:
        return isinstance(value, str) and date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False


def _is_parent(value: object) -> bool:
    return (
        isinstance(value, Mapping)
        and value.keys() == {"match", "at"}
        and isinstance(value["match"], str)
        and _counts_from_one(value["at"])
    )


def seats_of(levels: Levels) -> list[SeatKind]:
    return [{"kind": "bot", "level": level} if level else {"kind": "human"} for level in levels]


def levels_of(seats: Sequence[SeatKind]) -> Levels:
    return tuple(seat["level"] if seat["kind"] == "bot" else None for seat in seats)
