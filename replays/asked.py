"""Whether a match is the one that its player asked for."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, TypedDict, cast

from finalcard.engine.options import OPTION_TYPES, OPTION_VALUES, RULESETS
from finalcard.engine.setup import LEVELS, SeatKind, Setup, seats_of

SHOWN = "Its rules, bots and seats are those that you asked for, or that its room showed you."
UNPROVEN = "Nothing that you kept says which rules, bots and seats you asked for."


class Asked(TypedDict, total=False):
    """docs/proof-format.md describes it. What is left out is not checked."""

    ruleset: str
    options: dict[str, Any]
    seats: list[SeatKind]
    bot_delay_ms: int
    practice: bool
    deck: list[str]
    seed: str
    size: int
    bot_level: str
    people: list[int]
    team: int


_KINDS = {
    **dict.fromkeys(("ruleset", "seed", "bot_level"), (str, "text")),
    **dict.fromkeys(("seats", "deck", "people"), (list, "a list")),
    **dict.fromkeys(("bot_delay_ms", "size", "team"), (int, "a whole number")),
    "options": (dict, "an object"),
    "practice": (bool, "true or false"),
}


def of_document(document: object) -> Asked:
    """Raises `ValueError`, since a damaged file must not count against the service."""
    if not isinstance(document, dict):
        raise ValueError("`asked` is an object.")
    for name, (kind, words) in _KINDS.items():
        if name in document and type(document[name]) is not kind:
            raise ValueError(f"`asked.{name}` is {words}.")
    _require_known(document)
    return cast(Asked, {name: document[name] for name in _KINDS if name in document})


def _require_known(document: dict[str, Any]) -> None:
    seats = seats_of((None, *LEVELS))
    if any(seat not in seats for seat in document.get("seats", ())):
        raise ValueError("Each of `asked.seats` is a person, or a bot with its level.")
    for name, known in (("ruleset", RULESETS), ("bot_level", LEVELS)):
        if name in document and document[name] not in known:
            raise ValueError(f"`asked.{name}` is one of {', '.join(known)}.")
    for name, value in document.get("options", {}).items():
        kind: Any = OPTION_TYPES.get(name, type(value))
        if type(value) is not kind or (name in OPTION_VALUES and value not in OPTION_VALUES[name]):
            raise ValueError(
                f"`asked.options` has a value for {name!a:.60} that no match can have."
            )


def fault(asked: Asked, setup: Setup, seed: bytes, seat: int | None) -> str | None:
    for name, wanted, found in _pairs(asked, setup, seed, seat):
        if wanted != found:
            return (
                f"It is not the match that you asked for: `{name}` is {json.dumps(found)},"
                f" and not {json.dumps(wanted)}."
            )
    return None


def _pairs(
    asked: Mapping[str, Any], setup: Setup, seed: bytes, seat: int | None
) -> Iterator[tuple[str, Any, Any]]:
    """Each thing's name, with what was asked and what the match has."""
    level, levels = asked.get("bot_level"), setup.levels
    found = {
        **setup.as_data(),
        "seed": seed.hex(),
        "size": len(levels),
        "bot_level": next((each for each in levels if each and each != level), level),
        "people": [levels[0::2].count(None), levels[1::2].count(None)],
        "team": asked.get("team") if seat is None else seat % 2,
    }
    yield from ((name, asked[name], found[name]) for name in asked if name != "options")
    if "options" in asked:
        # From our own presets too, since the client had only the service's list of them.
        options = setup.options.as_data()
        for name, wanted in (RULESETS[setup.ruleset].options.as_data() | asked["options"]).items():
            yield name, wanted, options.get(name, False)
