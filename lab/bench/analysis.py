"""A day's analysis at two sizes of field, while people play bots at other tables."""

import asyncio
import multiprocessing
import time
from collections.abc import Iterator
from datetime import date, timedelta
from functools import partial
from random import Random
from typing import NamedTuple

import psutil
from django.db import connection, transaction

from desk.cheating import acting, planting
from finalcard.common import clock
from finalcard.daily import attempts, days
from finalcard.daily.models import Day
from finalcard.matches import playing
from finalcard.matches.models import Match
from finalcard.players.models import Player
from finalcard.players.tokens import create_guest
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile, spread
from lab.bench.live import AIM, Samples, sit
from lab.bench.rig import Rig
from replays.analysis import field

SMALL, TIMES, TABLES = 200, 10, 50
NO_MOVES = "no bot moved"
SEED = bytes(32)  # both days have the same deals, so that their matches are as long


class Making(NamedTuple):
    seconds: float
    cpu: float  # of the worker that makes it
    megabytes: float
    lateness: list[float]


def a_days_field(rig: Rig) -> Iterator[Figure]:
    few = rig.sized(SMALL // 5 if rig.brief else SMALL, 2)
    warm_up, small, large = (_played(ago, n) for ago, n in enumerate((2, few, few * TIMES), 1))
    tokens, samples = [create_guest()[1] for _ in range(rig.sized(TABLES, 2))], Samples()
    reader, ramp = create_guest()[1], rig.sized(4)
    worker = psutil.Process(rig.stack.reviews.pid)
    voided = field.of_day(large).values_list("match_id", flat=True)[0]

    async def make(client: Client, day: date) -> Making:
        samples.lateness.clear()
        began, before, peak, asked_at = time.monotonic(), rig.cpu(), 0, 0.0
        while True:
            peak = max(peak, worker.memory_info().rss)
            if time.monotonic() - asked_at > 0.25:
                asked_at = time.monotonic()
                if "par" in await client.get(f"/daily/{day}/analysis", reader):
                    break
            await asyncio.sleep(0.02)
        cpu = rig.cpu_since(before)["reviews"]
        return Making(time.monotonic() - began, cpu, peak / 1e6, list(samples.lateness))

    async def run(client: Client) -> tuple[list[Making], list[float], list[float]]:
        async with asyncio.TaskGroup() as group:
            sitting = [group.create_task(sit(client, token, ramp, samples)) for token in tokens]
            await make(client, warm_up)
            await asyncio.sleep(ramp * 1.25)
            samples.lateness.clear()
            await asyncio.sleep(rig.repeats(20, 4))
            alone = list(samples.lateness)
            made = [await make(client, day) for day in (small, large)]
            await asyncio.to_thread(playing.void, voided)
            made.append(await make(client, large))
            for table in sitting:
                table.cancel()
        client.latencies.clear()
        for _ in range(rig.repeats(60, 3)):
            await client.get(f"/daily/{large}/analysis", reader)
        return made, alone, client.latencies

    (first, second, again), alone, reads = drive(rig.stack.url, run)
    for match_id in Match.objects.filter(status="playing").values_list("id", flat=True):
        playing.void(match_id)
    name, ratio = f"Analysing a day of {few * TIMES:,} attempts", second.seconds / first.seconds
    yield Figure(
        f"{name}: time",
        f"{second.seconds:.1f} s, with {second.cpu:.1f} s of the worker's CPU: {ratio:.1f} times",
        f"{first.seconds:.1f} s and {first.cpu:.1f} s for {few:,}",
        f"at most {TIMES * 1.2:.0f} times",
        ratio <= TIMES * 1.2,
    )
    yield Figure(
        f"{name}: the worker's peak memory",
        f"{second.megabytes:.0f} MB",
        f"{first.megabytes:.0f} MB for {few:,}",
        "at most 1.1 times",
        second.megabytes <= 1.1 * first.megabytes,
    )
    beside = first.lateness + second.lateness + again.lateness
    yield Figure(
        f"{name}: bot lateness meanwhile, at {len(tokens)} tables",
        spread(beside) if beside else NO_MOVES,
        f"{spread(alone) if alone else NO_MOVES} with no analysis",
        f"p99 under {ms(AIM)}",
        bool(beside) and percentile(beside, 0.99) < AIM,
    )
    yield Figure(
        f"{name}: afterwards",
        f"{ms(percentile(reads, 0.5))} to read it; {again.seconds:.1f} s to follow a void",
    )


def _played(days_ago: int, size: int) -> date:
    day = days.today() - timedelta(days=days_ago)
    Day.objects.create(date=day, seed=SEED, setup=days.new_setup(day).as_data())
    connection.close()  # each process makes its own
    with multiprocessing.get_context("fork").Pool() as pool:
        pool.map(partial(_attempt, day), range(size))
    return day


def _attempt(day: date, number: int) -> None:
    chance, noon = Random(number), days.end_of(day) - timedelta(hours=12)
    manners = {days.SEAT: acting.anybody(chance)}
    acted = acting.play(days.new_setup(day), SEED, manners, chance, noon)
    with transaction.atomic():  # or the service's own worker would find the match idle
        player = Player.objects.create(name=f"Player {number}")
        with clock.stopped_at(noon):
            match_id = attempts.start(player.id, day).match.id
        planting.store(match_id, acted)
