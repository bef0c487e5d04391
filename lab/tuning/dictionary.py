"""Trains a dictionary for packed logs: `python -m lab.tuning.dictionary NUMBER FILE`."""

import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from uuid import UUID

import zstandard

from bots_worker import arena
from finalcard.common import clock
from finalcard.engine.options import OPTION_TYPES, RULESETS
from finalcard.engine.setup import TEAM_SEAT_COUNTS, Setup
from finalcard.engine.state import State
from finalcard.matches import chain, packing
from finalcard.matches.compact import blocks
from finalcard.matches.position import Position

MATCHES, BYTES, LINES_A_SAMPLE = 150, 200_000, 100
FIRST_SEED = 10**6  # apart from the benchmark's


def samples(number: int) -> Iterator[bytes]:
    chance = Random(number)
    seed, match_id = (FIRST_SEED + number).to_bytes(32), str(UUID(int=number))
    at, position, stored = datetime(2027, 1, 1, tzinfo=UTC), Position(State(seed)), []
    setup = _any_setup(chance)
    people = [seat for seat in range(len(setup.levels)) if chance.random() < 0.4]
    for step in arena.steps(setup, seed):
        if step.events[0].data["command"].get("seat") in people:
            step.events[0].data["by"] = "player"
        at += timedelta(milliseconds=chance.randrange(900, 4000))
        place = (position.state.version, position.hash, clock.stamp(at))
        links = chain.chained(step.events, match_id, seed, *place)
        position = position.after([entry for entry, _body in links], step.state)
        stored += [blocks.Stored(e.seq, body, bytes.fromhex(e.hash)) for e, body in links]
    yield packing.pack(position)
    for text in blocks.texts(stored):
        lines = [line for line in text.split(b"\n") if line.isascii() and line.endswith(b"}")]
        for start in range(0, len(lines), LINES_A_SAMPLE):
            yield b"\n".join(lines[start : start + LINES_A_SAMPLE])


def _any_setup(chance: Random) -> Setup:
    ruleset = chance.choice(["final_card", *RULESETS])
    seats = min(chance.choice((2, 2, 3, 4, 4, 4, 6, 10)), RULESETS[ruleset].max_seats)
    switches = [name for name, kind in OPTION_TYPES.items() if kind is bool]
    options = {name: True for name in switches if chance.random() < 0.1}
    options["teams"] = "teams" in options and seats in TEAM_SEAT_COUNTS
    return Setup.of(ruleset, [chance.choice(("casual", "smart")) for _ in range(seats)], options)


if __name__ == "__main__":
    found = [sample for number in range(MATCHES) for sample in samples(number)]
    made = zstandard.train_dictionary(BYTES, [*found], k=1000, d=8, dict_id=int(sys.argv[1]))
    Path(sys.argv[2]).write_bytes(made.as_bytes())
