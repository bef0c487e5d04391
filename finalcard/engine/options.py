"""The options a match can have, and the rule sets, which are only presets of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

from finalcard.engine.declaring import Between, Named, OneOf, fields_of

CALL_RULES = ("before_play", "before_move", "automatic")
MAX_TARGET_SCORE = 5000
MIN_TURN_SECONDS, MAX_TURN_SECONDS = 2, 3600
MAX_TURN_HOURS = 168
MAX_FORFEIT_AFTER = 10


@dataclass(frozen=True)
class Options:
    """An option that is not a switch is marked with the values that it may have."""

    target_score: Annotated[int, Between(1, MAX_TARGET_SCORE, zero="one round")] = 0
    draw_when_able: bool = False
    call: Annotated[str, OneOf(CALL_RULES, "call rule")] = "before_play"
    challenge: bool = False
    stacking: bool = False
    jump_in: bool = False
    seven_zero: bool = False
    force_play: bool = False
    draw_to_play: bool = False
    teams: bool = False
    turn_seconds: Annotated[int, Between(MIN_TURN_SECONDS, MAX_TURN_SECONDS, zero="off")] = 0
    turn_hours: Annotated[int, Between(1, MAX_TURN_HOURS, zero="off")] = 0
    forfeit_after: Annotated[int, Between(1, MAX_FORFEIT_AFTER, zero="never")] = 0

    def as_data(self) -> dict[str, int | bool | str]:
        return self.__dict__.copy()

    def as_stored(self) -> dict[str, int | bool | str]:
        """A newer option is stored only when set, so a log from before it still verifies."""
        return {
            name: value
            for name, value in self.as_data().items()
            if name in _ALWAYS_STORED or value != _DEFAULTS[name]
        }


OPTION_TYPES: dict[str, type] = {name: field.hint for name, field in fields_of(Options)}
OPTION_VALUES = {
    name: mark
    for name, field in fields_of(Options)
    for mark in field.marks
    if isinstance(mark, Between | OneOf)
}
_DEFAULTS = Options().as_data()

# The options of schema version 1. This never grows.
_ALWAYS_STORED = frozenset(
    {"target_score", "draw_when_able", "call", "challenge", "stacking", "jump_in"}
    | {"seven_zero", "force_play", "draw_to_play", "teams", "turn_seconds"}
)


@dataclass(frozen=True, slots=True)
class Ruleset:
    title: str
    min_seats: int
    max_seats: int
    options: Options


RULESETS = {
    "final_card": Ruleset("Final Card", 2, 4, Options(target_score=500, draw_when_able=True)),
    "ono": Ruleset("ONO", 2, 6, Options(call="automatic", challenge=True)),
    "scuffed": Ruleset("Scuffed", 2, 10, Options(call="before_move")),
}
RulesetName = Annotated[str, OneOf(tuple(RULESETS))]
OptionsData = Annotated[Mapping[str, Any], Named("Options")]
DEFAULT_RULESET = "final_card"
MAX_SEATS = max(ruleset.max_seats for ruleset in RULESETS.values())
