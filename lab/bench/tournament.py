"""A class's tournament from start to finish, and what it does to another table's moves."""

import asyncio
import multiprocessing
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from statistics import median
from uuid import UUID

from finalcard.matches import playing
from finalcard.players.tokens import create_guest
from finalcard.tournaments.models import FINISHED, Fixture, Tournament
from lab.bench import entrants
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile, tally
from lab.bench.moves import send_one
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

PROGRAMS, MATCHES, MOST_SLOWER = 30, 200, 3
BETWEEN_MOVES, MOVES_A_TABLE = 0.05, 100


def league(rig: Rig) -> Iterator[Figure]:
    programs, matches = rig.league or (rig.sized(PROGRAMS, 3), rig.sized(MATCHES))
    organiser, *tokens = (create_guest()[1] for _ in range(programs + 1))
    tables, usual = count(), max(1, rig.sized(2))
    _bystander(rig, next(tables))  # to warm up
    alone = [each for _ in range(usual) for each in _bystander(rig, next(tables))]

    async def make(client: Client) -> str:
        made = await client.post("/tournaments", organiser, {"ruleset": "ono", "matches": matches})
        for token in tokens:
            await client.post(f"/tournaments/{made['id']}/join", token, {"program": True})
        return str(made["id"])

    id, beside = drive(rig.stack.url, make), list[float]()
    # In another process, or the bystander's moves would wait in this one for the programs'.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        entered = pool.submit(entrants.play, rig.stack.url, id, organiser, tokens)
        while not (entered.done() or Fixture.objects.filter(tournament=UUID(id)).exists()):
            time.sleep(BETWEEN_MOVES)
        while not (entered.done() and beside):
            beside += _bystander(rig, next(tables), entered.done)
        statuses = entered.result()
    alone += [each for _ in range(usual) for each in _bystander(rig, next(tables))]

    ended = Tournament.objects.get(id=id, status=FINISHED)
    assert ended.started_at and ended.finished_at
    seconds = (ended.finished_at - ended.started_at).total_seconds()
    moves = sum(map(sum, ended.fixtures.values_list("moves", flat=True)))
    lines = list(ended.entrants.values_list("played", "forfeits"))
    yield Figure(
        f"{programs} programs play {matches} single rounds of ONO each",
        f"{seconds:.0f} s for {ended.fixtures.count():,} matches, at {moves / seconds:.0f} moves a"
        f" second; the programs got {tally(statuses)}",
        target="all played, with no forfeit and no rate limit met",
        met=set(lines) == {(matches, 0)} and not statuses[429],
    )
    ratio = median(beside) / median(alone)
    yield Figure(
        "A move at another table meanwhile",
        f"median {ms(median(beside))}, p99 {ms(percentile(beside, 0.99))}",
        f"median {ms(median(alone))} alone",
        f"{ratio:.1f} times, at most {MOST_SLOWER}",
        ratio <= MOST_SLOWER,
    )


def _bystander(rig: Rig, number: int, is_over: Callable[[], bool] = bool) -> list[float]:
    script = scripted(number, 0, rig.sized(MOVES_A_TABLE, 5))

    async def run(client: Client) -> list[float]:
        for command in script.commands:
            await asyncio.sleep(BETWEEN_MOVES)
            await send_one(client, script, command)
            if is_over():
                break
        return client.latencies

    latencies = drive(rig.stack.url, run)
    playing.void(script.match)  # or hundreds would be left running by the end
    return latencies
