"""The order of events that docs/proof-format.md gives is the engine's."""

import re
from pathlib import Path

from finalcard.engine.commands import MOVE_TYPES, ORDER_TYPES
from tests.engine.random_play import long_runs

PAGE = (Path(__file__).parents[2] / "docs" / "proof-format.md").read_text()


def patterns():
    found = {}
    for name, rule in re.findall(r"^(\w+) += (.+)$", PAGE.split("```text")[1], re.MULTILINE):
        spelt = re.sub(r"\w+", lambda word: f"({found.get(word[0], f'{word[0]},')})", rule)
        found[name] = spelt.replace(" ", "")
    return found


def test_every_command_of_random_play_keeps_to_it():
    grammar, seen = patterns(), set()
    for opening, steps in long_runs(moves=150, one_in=97):
        for events in (opening.events, *(decision.events for *_, decision in steps)):
            kind, order = events[0].data["command"]["type"], "".join(f"{e.type}," for e in events)
            assert re.fullmatch(grammar[kind], order), (kind, order)
            seen.add(kind)

    assert seen >= {"start", *MOVE_TYPES}
    assert grammar.keys() >= set(ORDER_TYPES)
    assert not re.fullmatch(grammar["play"], "turn_started,card_played,")
