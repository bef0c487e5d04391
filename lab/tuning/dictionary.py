"""Makes what packed logs are compressed with: `python -m lab.tuning.dictionary NUMBER FOLDER`."""

import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from uuid import UUID

import zstandard

from bots_worker import arena
from finalcard.common import clock
from finalcard.engine.cards import CARDS
from finalcard.engine.options import OPTION_TYPES, RULESETS
from finalcard.engine.setup import TEAM_SEAT_COUNTS, Setup
from finalcard.engine.state import State
from finalcard.matches import chain, position_bytes
from finalcard.matches.compact import blocks
from finalcard.matches.compact.phrases import Phrases
from finalcard.matches.position import Position

MATCHES, PHRASES, BYTES = 300, 4000, 100_000
FIRST_SEED = 10**6  # apart from the benchmark's


def played(number: int) -> tuple[list[blocks.Stored], Position]:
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
    return stored, position


def _any_setup(chance: Random) -> Setup:
    ruleset = chance.choice(["final_card", *RULESETS])
    seats = min(chance.choice((2, 2, 3, 4, 4, 4, 6, 10)), RULESETS[ruleset].max_seats)
    switches = [name for name, kind in OPTION_TYPES.items() if kind is bool]
    options = {name: True for name in switches if chance.random() < 0.1}
    options["teams"] = "teams" in options and seats in TEAM_SEAT_COUNTS
    return Setup.of(ruleset, [chance.choice(("casual", "smart")) for _ in range(seats)], options)


def main(number: int, folder: Path) -> None:
    matches = [played(each) for each in range(MATCHES)]
    seen = Counter(
        line for log, _end in matches for line in {blocks.split(e.body)[1]: 0 for e in log}
    )
    uses = Counter(blocks.split(event.body)[1] for log, _end in matches for event in log)
    lines = [line for line, _count in uses.most_common() if seen[line] > 1][:PHRASES]
    names = [b'"%s"%s' % (card.encode(), comma) for comma in (b",", b"") for card in CARDS]
    listed = b"\n".join([*names, b"", *lines])
    (folder / "phrases.zst").write_bytes(zstandard.compress(listed, 19))
    known, samples = Phrases(names, lines), [position_bytes.pack(end) for _log, end in matches]
    for log, _end in matches:
        samples += [part for block in blocks.sections(log, known) for part in block[2:]]
    made = zstandard.train_dictionary(BYTES, [*samples], k=500, d=6, dict_id=number, level=19)
    (folder / f"{number}.zdict").write_bytes(made.as_bytes())


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
