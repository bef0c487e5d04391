"""What a rush of new tables does to a table that is already playing."""

import asyncio
import random
import secrets
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, suppress
from itertools import cycle
from statistics import median
from typing import Any, NamedTuple

from aiohttp import ClientResponseError
from django.db.models import Count

from finalcard.matches import playing
from finalcard.matches.models import Match, Seat
from finalcard.players.tokens import create_guest
from finalcard.rooms.pools import POOLS
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile, tally
from lab.bench.moves import send_one
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

MOST_SLOWER, BETWEEN_MOVES = 3, 0.05
PATIENCE = 150  # after which someone counts as never seated
MOVES_AT_A_TABLE = 200

Arrival = Callable[[Client, str], Awaitable[str]]  # takes a token, and gives their match's id


class Rush(NamedTuple):
    waits: list[float]  # of those who were seated
    refusals: Counter[int]
    usual: list[float]  # the running table's moves
    meanwhile: list[float]
    cpu: list[float]  # seconds, by part of the service


def pools(rig: Rig) -> Iterator[Figure]:
    people, seconds = 8 * rig.sized(125), rig.sized(10)
    chosen = cycle(POOLS)

    async def join(client: Client, token: str) -> str:
        room = await client.post(f"/pools/{next(chosen)}/join", token, {})
        path, answered = f"/rooms/{room['code']}", None
        async with aclosing(client.stream(f"{path}/stream?after={room['version']}", token)) as news:
            async for room in news:
                if "members" not in room:
                    continue
                if room["match"]:
                    return room["match"]
                if room["commitment"] != answered:
                    answered = room["commitment"]
                    await _add_entropy(client, token, path, answered)
        raise TimeoutError

    rush = _rush(rig, join, people, seconds)
    seats = Seat.objects.exclude(match__pool="").values("player").annotate(held=Count("*"))
    twice = seats.filter(held__gt=1).count()
    title = f"{people:,} people join pools within {seconds} s"
    yield Figure(
        f"{title}, over {len(rig.stack.web.pids()[1:])} web processes",
        f"{len(rush.waits):,} seated, {twice} twice, and {tally(rush.refusals) or 'no refusal'};"
        f" {_waits(rush)}",
        target="all seated, none twice, and no 5xx",
        met=len(rush.waits) == seats.count() == people and not (twice or rush.refusals),
    )
    yield _slowdown(title, rush)
    _void_all()


def tables(rig: Rig) -> Iterator[Figure]:
    people, seconds = rig.sized(500), rig.sized(8)
    for kind, arrive in (("matches", _match), ("rooms", _room), ("Daily Matches", _daily)):
        rush = _rush(rig, arrive, people, seconds)
        figure = _slowdown(f"{people} {kind} are asked for within {seconds} s", rush)
        yield figure._replace(
            measured=f"{figure.measured}; {len(rush.waits)} started, {_waits(rush)}",
            met=figure.met and len(rush.waits) == people,
        )
        _void_all()


async def _match(client: Client, token: str) -> str:
    return (await client.post("/matches", token, {}))["id"]


async def _room(client: Client, token: str) -> str:
    room = await client.post("/rooms", token, {})
    return (await client.post(f"/rooms/{room['code']}/start", token, {}))["match"]


async def _daily(client: Client, token: str) -> str:
    return (await client.post("/daily/today/matches", token, {}))["id"]


async def _add_entropy(client: Client, token: str, room: str, commitment: str) -> None:
    asked = {"commitment": commitment, "entropy": secrets.token_hex(32)}
    try:
        await client.post(f"{room}/entropy", token, asked)
    except ClientResponseError as error:
        if error.status != 409:  # they have been moved, or the match has started
            raise


def _rush(rig: Rig, arrive: Arrival, people: int, seconds: float) -> Rush:
    """The running table is timed alone, and then until the last has seen their cards."""
    tokens = [create_guest()[1] for _ in range(people)]
    in_turn = range(rig.sized(round(PATIENCE / BETWEEN_MOVES / MOVES_AT_A_TABLE), 2))
    scripts = [scripted(number, 0, MOVES_AT_A_TABLE) for number in in_turn]
    moves = ((script, command) for script in scripts for command in script.commands)
    rush = Rush([], Counter(), [], [], [])

    async def play(client: Client, times: list[float], until: asyncio.Future[Any]) -> None:
        for script, command in moves:
            began = time.perf_counter()
            await send_one(client, script, command)
            times.append(time.perf_counter() - began)
            if (await asyncio.wait([until], timeout=BETWEEN_MOVES))[0]:
                return

    async def sit(client: Client, token: str) -> None:
        await asyncio.sleep(random.uniform(0, seconds))
        began = time.perf_counter()
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE):
                    await client.get(f"/matches/{await arrive(client, token)}", token)
                rush.waits.append(time.perf_counter() - began)
        except ClientResponseError as error:
            rush.refusals[error.status] += 1

    async def run(client: Client) -> None:
        for times in ([], rush.usual):  # the first is to warm up
            await play(client, times, asyncio.create_task(asyncio.sleep(rig.sized(3))))
        before = rig.cpu()
        everyone = asyncio.gather(*(sit(client, token) for token in tokens))
        await play(client, rush.meanwhile, everyone)
        await everyone
        rush.cpu.extend(rig.cpu_since(before).values())

    drive(rig.stack.url, run)
    return rush


def _slowdown(cause: str, rush: Rush) -> Figure:
    ratio = median(rush.meanwhile) / median(rush.usual)
    return Figure(
        f"A running table's move while {cause}",
        f"median {ms(median(rush.meanwhile))}, p99 {ms(percentile(rush.meanwhile, 0.99))}",
        f"median {ms(median(rush.usual))} alone",
        f"{ratio:.1f} times, at most {MOST_SLOWER}",
        ratio <= MOST_SLOWER,
    )


def _waits(rush: Rush) -> str:
    waits = rush.waits or [0]
    return (
        f"waiting {median(waits):.1f} s (median) and {max(waits):.1f} s at most,"
        f" on {sum(rush.cpu):.0f} s of CPU"
    )


def _void_all() -> None:
    for match_id in Match.objects.filter(status="playing").values_list("id", flat=True):
        playing.void(match_id)
