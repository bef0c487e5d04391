"""Many tables at a person's pace, and many streams with nothing to say."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from typing import Any

import psutil

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS
from finalcard.matches import playing
from finalcard.matches.models import Match
from finalcard.players.tokens import create_guest
from finalcard.stack.process import of_each
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile, spread
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

PACE = DEFAULT_BOT_DELAY_MS / 1000  # the person takes as long over a move as the bots do
AIM = 0.1


@dataclass
class Samples:
    seated: int = 0
    commands: list[float] = field(default_factory=list)
    streamed: list[float] = field(default_factory=list)
    lateness: list[float] = field(default_factory=list)


def tables(rig: Rig) -> Iterator[Figure]:
    tokens = [create_guest()[1] for _ in range(rig.sized(500))]
    ramp, seconds = rig.sized(8), rig.repeats(30, 3)
    samples = Samples()

    async def run(client: Client) -> tuple[Figure, float, float]:
        async with asyncio.TaskGroup() as group:
            began = time.monotonic()
            sitting = [group.create_task(sit(client, t, ramp, samples)) for t in tokens]
            while samples.seated < len(tokens):
                await asyncio.sleep(0.05)
            rush = Figure(
                f"Starting {len(tokens)} tables, all asked for within {ramp} s",
                f"{time.monotonic() - began:.1f} s; meanwhile a command takes"
                f" {ms(percentile(samples.commands or [0], 0.5))} (median)",
            )
            await asyncio.sleep(ramp / 4)
            for warm_up in (samples.commands, samples.streamed, samples.lateness):
                warm_up.clear()
            before, own = rig.cpu(), time.process_time()
            await asyncio.sleep(seconds)
            for table in sitting:
                table.cancel()
            own = time.process_time() - own
            return rush, sum(rig.cpu_since(before).values()) / seconds, own / seconds

    rush, cores, own_cores = drive(rig.stack.url, run)
    for match_id in Match.objects.filter(status="playing").values_list("id", flat=True):
        playing.void(match_id)
    pace = (
        f" ({len(samples.streamed) / seconds:,.0f} moves/s on {cores:.2f} cores,"
        f" and {own_cores:.2f} for the load generator)"
    )
    for name, values in (
        ("a command", samples.commands),
        ("stored to streamed", samples.streamed),
        ("bot lateness", samples.lateness),
    ):
        yield Figure(
            f"{len(tokens)} tables at a person's pace, each with a stream: {name}",
            spread(values) + pace,
            target=f"p99 under {ms(AIM)}",
            met=percentile(values, 0.99) < AIM,
        )
        pace = ""
    yield rush


async def sit(client: Client, token: str, ramp: float, samples: Samples) -> None:
    await asyncio.sleep(random.uniform(0, ramp))
    view = await client.post("/matches", token, {"options": {"target_score": 5000}})
    path, bots_due, answered = f"/matches/{view['id']}", None, None
    samples.seated += 1

    async def move(view: dict[str, Any]) -> None:
        await asyncio.sleep(PACE)
        command = view["legal"][0] | {"call": True, "turn_id": view["turn_id"]}
        began = time.perf_counter()
        await client.post(f"{path}/commands", token, command)
        samples.commands.append(time.perf_counter() - began)

    async with asyncio.TaskGroup() as moves:
        async for message in client.stream(f"{path}/stream?after={view['version']}", token):
            if message.get("legal") and message["turn_id"] != answered:
                answered = message["turn_id"]
                moves.create_task(move(message))
            elif message.get("type") == ev.ROUND_DEALT:
                bots_due = None  # they wait longer, on purpose
            elif by := message.get("data", {}).get("by"):
                stored = clock.parse(message["at"]).timestamp()
                samples.streamed.append(time.time() - stored)
                if by == "bot" and bots_due:
                    samples.lateness.append(stored - bots_due)
                bots_due = stored + PACE


def idle_streams(rig: Rig) -> Iterator[Figure]:
    scripts = [scripted(number, 0, 1) for number in range(rig.sized(1250))]
    seats = [(f"/matches/{s.match}", token) for s in scripts for token in s.tokens]
    empty = _megabytes(rig)

    async def open_one(client: Client, path: str, token: str) -> AsyncIterator[dict[str, Any]]:
        messages = client.stream(f"{path}/stream", token)
        while "legal" not in await anext(messages):
            pass
        return messages

    async def run(client: Client) -> tuple[float, list[float]]:
        streams = []
        for first in range(0, len(seats), 100):
            streams += await asyncio.gather(*(open_one(client, *s) for s in seats[first:][:100]))
        until = time.monotonic() + rig.repeats(20)  # through sweeps and a keep-alive
        while time.monotonic() < until:
            await client.get(*random.choice(seats))
            await asyncio.sleep(0.02)
        held = _megabytes(rig)
        # The oldest stream is still alive: it hears of a move.
        [command] = scripts[0].commands
        await client.post(f"{seats[0][0]}/commands", seats[command.seat][1], command.as_data())
        await asyncio.wait_for(anext(streams[0]), 30)
        return held, client.latencies

    held, latencies = drive(rig.stack.url, run)
    supervisor = psutil.Process(rig.stack.web.pid).memory_info().rss / 1e6
    yield Figure(
        f"{len(seats):,} idle streams",
        f"{held:.0f} MB resident in the process that holds them, and {supervisor:.0f} MB in the"
        " server's supervisor; meanwhile a view takes"
        f" {ms(percentile(latencies, 0.5))} (median), p99 {ms(percentile(latencies, 0.99))}",
        f"{empty:.0f} MB with none",
        "under 250 MB",
        held < 250,
    )


def _megabytes(rig: Rig) -> float:
    return sum(of_each(rig.stack.web.pids()[1:], lambda process: process.memory_info().rss)) / 1e6
