"""The options a match can have, and the rule sets, which are only presets of them."""

from dataclasses import dataclass, fields
from operator import attrgetter

CALL_RULES = ("before_play", "before_move", "automatic")
MAX_TARGET_SCORE = 5000
MIN_TURN_SECONDS, MAX_TURN_SECONDS = 15, 45


@dataclass(frozen=True, slots=True)
class Options:
    target_score: int = 0
    draw_when_able: bool = False
    call: str = "before_play"
    challenge: bool = False
    stacking: bool = False
    jump_in: bool = False
    seven_zero: bool = False
    force_play: bool = False
    draw_to_play: bool = False
    teams: bool = False
    turn_seconds: int = 0

    def as_data(self) -> dict[str, int | bool | str]:
        return dict(zip(OPTION_TYPES, _every_option(self), strict=True))

    def as_stored(self) -> dict[str, int | bool | str]:
        """A newer option is stored only when set, so a log from before it still verifies."""
        return {
            name: value
            for name, value in self.as_data().items()
            if name in _ALWAYS_STORED or value != getattr(Options(), name)
        }


OPTION_TYPES: dict[str, type] = {field.name: type(field.default) for field in fields(Options)}
_every_option = attrgetter(*OPTION_TYPES)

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
DEFAULT_RULESET = "final_card"
MAX_SEATS = max(ruleset.max_seats for ruleset in RULESETS.values())
