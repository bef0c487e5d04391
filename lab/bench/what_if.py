"""How long a what-if's step takes, from the first move of a line to the end of its round."""

from collections.abc import Iterator
from random import Random
from uuid import UUID

from bots_worker import arena
from finalcard.engine import events as ev
from finalcard.engine.commands import stored_command
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Earlier, Sitter, create_match
from finalcard.players.tokens import create_guest
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile, spread
from lab.bench.rig import Rig

LINES, INSTANT = 40, 0.1
TABLES = {"four Smart bots": ["smart"] * 4, "ten Expert bots": ["expert"] * 10}


def steps(rig: Rig) -> Iterator[Figure]:
    for name, levels in TABLES.items():
        tried, frames = _timed(rig, *_played(levels))
        yield Figure(
            f"A what-if's step, in a match of {name}",
            f"{spread(tried)}, over {len(tried)} steps",
            f"{spread(frames)} for one frame of the replay",
            f"median under {ms(INSTANT)}",
            percentile(tried, 0.5) < INSTANT,
        )


def _played(levels: list[str]) -> tuple[UUID, list[int]]:
    """A match to 500, and the position before each of seat 0's moves."""
    setup, seed = Setup.of("scuffed", levels, {"target_score": 500}), arena.seed_for("what-if")
    log, _state = arena.play_out(setup, seed)
    made = {
        at: stored_command(event.data)
        for at, event in enumerate(log)
        if at and ev.opens_command(event)
    }
    history = map(Earlier, made.values())
    match = create_match(setup, [Sitter() for _ in levels], seed=seed, history=history)
    return match.id, [at for at, command in made.items() if command.seat == 0]


def _timed(rig: Rig, match: UUID, points: list[int]) -> tuple[list[float], list[float]]:
    tokens, chance = [create_guest()[1] for _ in range(rig.repeats(LINES))], Random(0)
    tried: list[float] = []
    frames: list[float] = []

    async def run(client: Client) -> None:
        await client.get(f"/matches/{match}/timeline", tokens[0])  # as the page does first
        for token in tokens:
            at = chance.choice(points)
            view = await client.get(f"/matches/{match}/replay?seat=0&at={at}", token)
            frames.append(client.latencies[-1])
            moves = []
            while view["legal"]:
                plays = [move for move in view["legal"] if move["type"] == "play"]
                moves.append(chance.choice(plays or view["legal"]))
                line = {"at": at, "seat": 0, "moves": moves}
                view = (await client.post(f"/matches/{match}/what-if?words=true", token, line))[
                    "view"
                ]
                tried.append(client.latencies[-1])

    drive(rig.stack.url, run)
    return tried, frames
