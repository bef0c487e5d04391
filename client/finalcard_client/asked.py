"""What a player asked for, as docs/proof-format.md has it, and checking a match by it."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from finalcard_client import types

Asked = dict[str, Any]
Presets = Mapping[str, Mapping[str, Any]]  # each rule set's options

# The API's documented defaults and aliases.
_RULESET, _LEVEL, _SIZE = "final_card", "smart", 4
_SEATS = ({"kind": "human"}, *[{"kind": "bot"}] * 3)
_LEVELS = {level: level for level in ("casual", "smart", "master", "expert")} | {
    "easy": "casual",
    "medium": "smart",
    "hard": "master",
}
_OF_A_ROOM = ("ruleset", "options", "size", "bot_level", "bot_delay_ms")


def for_match(match: Mapping[str, Any], view: types.View, presets: Presets) -> Asked:
    """`match` is a request that the service took, so it is well formed."""
    shown = {number: seat.get("level") for number, seat in enumerate(view["seats"])}
    seats = [
        {"kind": "bot", "level": _level(seat.get("level", _LEVEL), shown.get(number))}
        if _word(seat.get("kind", "bot" if "level" in seat else "human")) == "bot"
        else {"kind": "human"}
        for number, seat in enumerate(match.get("seats", _SEATS))
    ]
    return {
        **_rules(match, presets),
        "seats": seats,
        "practice": "seed" in match or "deck" in match,
        "deck": list(map(_word, match.get("deck", ()))),
        **({"seed": _word(str(match["seed"]))} if "seed" in match else {}),
    }


def for_room(settings: Mapping[str, Any], room: types.Room, presets: Presets) -> Asked:
    level = _level(settings.get("bot_level", _LEVEL), room["bot_level"])
    return {
        **_rules(settings, presets),
        "size": int(settings.get("size", _SIZE)),
        "bot_level": level,
    }


def shown_by(room: Mapping[str, Any]) -> Asked:
    return {name: room[name] for name in _OF_A_ROOM}


def with_teams(asked: Asked, teams: Mapping[str, int], player: str) -> Asked:
    """`teams` has each member's, if there are teams."""
    if player not in teams:
        return asked
    people = [list(teams.values()).count(team) for team in (0, 1)]
    return asked | {"people": people, "team": teams[player]}


def fault(asked: Asked, export: types.ExportFile, seat: int | None) -> str | None:
    for name, wanted, found in _pairs(asked, export, seat):
        if wanted != found:
            return (
                f"It is not the match that you asked for: `{name}` is {json.dumps(found)},"
                f" and not {json.dumps(wanted)}."
            )
    return None


def _pairs(
    asked: Asked, export: types.ExportFile, seat: int | None
) -> Iterator[tuple[str, Any, Any]]:
    """Each thing's name, with what was asked and what the match has."""
    started: Mapping[str, Any] = export["events"][0]["data"]
    levels, level = [each.get("level") for each in started["seats"]], asked.get("bot_level")
    found = {
        **started,
        "seed": export["seed"],
        "size": len(levels),
        "bot_level": next((each for each in levels if each and each != level), level),
        "people": [levels[0::2].count(None), levels[1::2].count(None)],
        "team": asked.get("team") if seat is None else seat % 2,
    }
    yield from ((name, asked[name], found.get(name)) for name in asked if name != "options")
    for name, wanted in asked.get("options", {}).items():
        yield name, wanted, started["options"].get(name, False)  # a later one is stored only if set


def _rules(request: Mapping[str, Any], presets: Presets) -> Asked:
    ruleset = _word(request.get("ruleset", _RULESET))
    own = {name: _as_read(value) for name, value in request.get("options", {}).items()}
    pace = {"bot_delay_ms": int(request["bot_delay_ms"])} if "bot_delay_ms" in request else {}
    return {"ruleset": ruleset, "options": {**presets.get(ruleset, {}), **own}, **pace}


def _as_read(value: Any) -> Any:
    if isinstance(value, float):
        return int(value)
    return _word(value) if isinstance(value, str) else value


def _level(given: str, shown: str | None) -> str | None:
    """A name that this release does not know may be a later one's alias."""
    return _LEVELS.get(_word(given), shown)


def _word(text: str) -> str:
    return text.strip().lower()
