"""What compaction costs readers and players, and how the whole-database commands scale."""

import asyncio
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple
from uuid import UUID

from finalcard.matches import snapshots
from finalcard.matches.compact import compacting
from finalcard.matches.models import PackedLog
from finalcard.players.tokens import create_guest
from lab.bench import stock
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile
from lab.bench.live import Samples, sit
from lab.bench.rig import Rig

MOST_FOR_A_READ, MOST_FOR_A_MOVE, MOST_GROWTH = 1.5, 1.2, 1.2
QUICK_GAIN, TWO_JOBS_GAIN = 10, 1.7
NOISE_SECONDS = 0.3  # in how long a command takes to start
# A small go-between, since a child's peak memory begins at its parent's.
_WATCH = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def reads(rig: Rig) -> Iterator[Figure]:
    """The same deals in both forms, read by turns."""
    pairs = [stock.store(2, seed=seed) for seed in range(rig.sized(8))]
    for _rows, packed in pairs:
        compacting.compact(packed)
    token = create_guest()[1]

    def path(kind: str, match: UUID) -> str:
        late = snapshots.load(match).state.version - 1
        return {"An export": "export", "A timeline": "timeline"}.get(kind, f"replay?at={late}")

    for kind in ("An export", "A timeline", "A late frame"):
        paths = [f"/matches/{match}/{path(kind, match)}" for pair in pairs for match in pair]

        async def read(client: Client, paths: list[str] = paths) -> list[float]:
            for each in paths * rig.repeats(7, 2):
                await client.get(each, token)
            return client.latencies[len(paths) :]

        seconds = drive(rig.stack.url, read)
        rows, packed_form = median(seconds[::2]), median(seconds[1::2])
        yield Figure(
            f"{kind} of a compacted match",
            ms(packed_form),
            f"{ms(rows)} uncompacted",
            f"{packed_form / rows:.2f} times, at most {MOST_FOR_A_READ}",
            packed_form <= MOST_FOR_A_READ * rows,
        )


def backlog(rig: Rig) -> Iterator[Figure]:
    """Spells with a backlog and without alternate, since the machine's speed drifts."""
    spells, seconds, ramp = rig.repeats(6), rig.sized(8, 2), rig.sized(8)
    shares = [stock.store(rig.sized(20, 2)) for _ in range(spells)]
    tokens, samples = [create_guest()[1] for _ in range(rig.sized(500))], Samples()
    alone, beside = list[float](), list[float]()

    async def spell(found: list[float]) -> None:
        samples.commands.clear()
        await asyncio.sleep(seconds)
        found += samples.commands

    async def run(client: Client) -> None:
        async with asyncio.TaskGroup() as group:
            sitting = [group.create_task(sit(client, token, ramp, samples)) for token in tokens]
            while samples.seated < len(tokens):
                await asyncio.sleep(0.05)
            await asyncio.sleep(ramp / 4)
            for share in shares:
                await spell(alone)
                await asyncio.to_thread(stock.release, share)
                await spell(beside)
                await asyncio.to_thread(stock.hold, share)
                await asyncio.sleep(0.5)
            for table in sitting:
                table.cancel()

    drive(rig.stack.url, run)
    with_it, without = percentile(beside, 0.99), percentile(alone, 0.99)
    yield Figure(
        f"A move's p99 at {len(tokens)} tables while a backlog is compacted",
        f"{ms(with_it)}, with {PackedLog.objects.count() / spells / seconds:.1f} matches a second",
        f"{ms(without)} with no backlog",
        f"{with_it / without:.2f} times, at most {MOST_FOR_A_MOVE}",
        with_it <= MOST_FOR_A_MOVE * without,
    )


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of its largest process


def commands(rig: Rig) -> Iterator[Figure]:
    """A command's time with no match stored is taken off, since it is only the start.

    What is left counts as `NOISE_SECONDS` if it is less.
    """
    few = rig.sized(50, 2)
    empty, small, large = (_costs(rig, added) for added in (0, few, 9 * few))

    def each(costs: Mapping[str, Cost], name: str, matches: int) -> float:
        return max(costs[name].seconds - empty[name].seconds, NOISE_SECONDS) / matches

    for name, cost in large.items():
        now, before = each(large, name, 10 * few), each(small, name, few)
        yield Figure(
            f"`{name}` at {10 * few} compacted matches",
            f"{ms(now)} a match, {cost.megabytes:.0f} MB",
            f"{ms(before)} and {small[name].megabytes:.0f} MB at {few}; {empty[name].seconds:.1f} s"
            " to start",
            f"flat: at most {MOST_GROWTH} times",
            now <= MOST_GROWTH * before and cost.megabytes <= MOST_GROWTH * small[name].megabytes,
        )
    for name, option, gain in (
        ("verify_all", "--quick", QUICK_GAIN),
        ("verify_all", "--jobs=2", TWO_JOBS_GAIN),
        ("rebuild", "--jobs=2", TWO_JOBS_GAIN),
    ):
        took = _run(rig.stack.environment, name, option).seconds - empty[name].seconds
        plain = large[name].seconds - empty[name].seconds
        yield Figure(
            f"`{name} {option}`",
            f"{ms(took / 10 / few)} a match",
            f"{ms(plain / 10 / few)} without",
            f"{plain / took:.1f} times faster, at least {gain}",
            plain >= gain * took,
        )


def _costs(rig: Rig, added: int) -> dict[str, Cost]:
    stock.store(added)
    environment = rig.stack.environment
    _run(environment, "compact", "--jobs=2")
    costs = {name: _run(environment, name) for name in ("verify_all", "rebuild")}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "backup.tar"
        costs["backup"] = _run(environment, "backup", str(file))
        elsewhere = {
            k: v for k, v in environment.items() if not k.endswith(("_URL", "KEY", "FILE"))
        }
        costs["restore"] = _run(elsewhere, "restore", str(file), f"--data-dir={folder}/data")
    return costs


def _run(environment: Mapping[str, str], *arguments: str) -> Cost:
    command = [sys.executable, "-S", "-c", _WATCH, sys.executable, "-m", "finalcard", *arguments]
    began = time.perf_counter()
    ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    if ran.returncode:
        raise RuntimeError(ran.stdout + ran.stderr)
    return Cost(time.perf_counter() - began, int(ran.stdout.split()[-1]) / 1000)
