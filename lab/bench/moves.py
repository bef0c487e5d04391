"""What a move costs: over REST, late in a long match, and from bots through Celery."""

import asyncio
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median
from typing import Any, NamedTuple

from django.db import transaction

from finalcard.engine.commands import Command
from finalcard.engine.setup import Setup
from finalcard.matches import snapshots
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.models import Snapshot
from finalcard.stack.programs import program
from lab.bench.client import Client, drive
from lab.bench.figures import Figure, ms, percentile
from lab.bench.rig import Rig
from lab.bench.scripts import Script, scripted

MATCHES, ROUNDS = 16, 5
MOST_TRANSACTIONS = 12
MOST_FOR_WORDS = 1.5


class Run(NamedTuple):
    moves: int
    seconds: float
    cpu: dict[str, float]
    latencies: list[float]

    @property
    def cpu_per_move(self) -> float:
        return sum(self.cpu.values()) / self.moves


def throughput(rig: Rig) -> Iterator[Figure]:
    each, rounds = rig.sized(125 if rig.brief else 250, 10), rig.sized(3 if rig.brief else ROUNDS)
    scripts = [scripted(n, 0, each * (rounds + 1)) for n in range(MATCHES)]
    _pgbench(rig, "--initialize", f"--scale={rig.sized(MATCHES)}")
    send(rig, scripts, 0, each)  # to warm up
    # In turn, so that whatever else the machine does falls on both alike.
    pairs = [(send(rig, scripts, each * n, each), _pgbench_cpu(rig)) for n in range(1, rounds + 1)]
    pairs.sort(key=lambda pair: pair[0].cpu_per_move / pair[1])
    run, baseline = pairs[len(pairs) // 2]
    ratio, rest_rate = run.cpu_per_move / baseline, run.moves / run.seconds
    ratios = [f"{ours.cpu_per_move / theirs:.1f}" for ours, theirs in (pairs[0], pairs[-1])]
    yield Figure(
        f"Server CPU per acknowledged move, {MATCHES} matches",
        f"{ms(run.cpu_per_move)} ({_shares(run.cpu, run.moves)}); {rest_rate:,.0f} moves/s,"
        f" p99 {ms(percentile(run.latencies, 0.99))}",
        f"{baseline * 1000:.3f} ms a `pgbench -N -M prepared` transaction",
        f"{ratio:.1f} times (from {' to '.join(ratios)}), at most {MOST_TRANSACTIONS}",
        ratio <= MOST_TRANSACTIONS,
    )
    yield _with_words(rig, each // 2, rounds)
    bot_rate = _bot_rate(rig)
    yield Figure(
        f"Bot moves through Celery with no delay, {MATCHES} matches",
        f"{bot_rate:,.0f} moves/s",
        f"{rest_rate:,.0f} moves/s over REST",
        "at least the REST rate",
        bot_rate >= rest_rate,
    )


def _with_words(rig: Rig, each: int, rounds: int) -> Figure:
    """The same moves in twin matches, in turn with words and without."""
    plain, worded = (
        [scripted(n, 0, each * (rounds + 1)) for n in range(MATCHES)] for _ in range(2)
    )
    pairs = [
        (
            send(rig, worded, each * n, each, query="?words=true").cpu_per_move,
            send(rig, plain, each * n, each).cpu_per_move,
        )
        for n in range(rounds + 1)
    ][1:]  # the first warms up
    cost, usual = sorted(pairs, key=lambda pair: pair[0] / pair[1])[rounds // 2]
    return _growth("a move with `words=true`", cost, "one without", usual, MOST_FOR_WORDS)


def length(rig: Rig) -> Iterator[Figure]:
    late, around = rig.sized(5000, 100), rig.sized(40, 4)
    early_runs, late_runs = list[float](), list[float]()
    for n in range(rig.repeats(3)):
        for at, runs in ((50, early_runs), (late, late_runs)):
            scripts = [scripted(n * MATCHES + m, at - around, 2 * around) for m in range(MATCHES)]
            send(rig, scripts, 0, around // 2)  # while the set-up's writes settle
            runs.append(send(rig, scripts, around // 2, around * 3 // 2).cpu_per_move)
    yield _growth(f"move {late:,}", median(late_runs), "move 50", median(early_runs), 1.2)

    script = scripts[0]
    end = snapshots.load(script.match).state.version
    frames = min(200, end // 2)

    async def alternate(client: Client) -> list[float]:
        for offset in list(range(frames)) * rig.repeats(3):
            for at in (1 + offset, end - offset):
                await client.get(f"/matches/{script.match}/replay?at={at}", script.tokens[0])
        return client.latencies

    times = drive(rig.stack.url, alternate)
    last, first = median(times[1::2]), median(times[::2])
    yield _growth(f"a replay frame near event {end:,}", last, "one near the start", first, 2)


def _growth(late: str, late_cost: float, early: str, early_cost: float, most: float) -> Figure:
    ratio = late_cost / early_cost
    return Figure(
        f"Cost of {late}",
        ms(late_cost),
        f"{ms(early_cost)} for {early}",
        f"{ratio:.2f} times, at most {most}",
        ratio <= most,
    )


async def send_one(
    client: Client, script: Script, command: Command, keyed: bool = True, query: str = ""
) -> Any:
    body = command.as_data() | {"turn_id": command.turn_id}
    path = f"/matches/{script.match}/commands{query}"
    return await client.post(path, script.tokens[command.seat], body, keyed=keyed)


def send(
    rig: Rig, scripts: Sequence[Script], first: int, count: int, keyed: bool = True, query: str = ""
) -> Run:
    """Plays the matches side by side, each as fast as it is answered."""

    async def play(client: Client, script: Script) -> None:
        for command in script.commands[first : first + count]:
            await send_one(client, script, command, keyed, query)

    async def play_all(client: Client) -> Run:
        before, began = rig.cpu(), time.perf_counter()
        await asyncio.gather(*(play(client, script) for script in scripts))
        seconds = time.perf_counter() - began
        return Run(len(client.latencies), seconds, rig.cpu_since(before), client.latencies)

    return drive(rig.stack.url, play_all)


def _shares(cpu: dict[str, float], moves: int) -> str:
    parts = Counter[str]()
    for name, seconds in cpu.items():
        parts[name if name in ("web", "postgres") else "the rest"] += round(seconds / moves * 1e6)
    return ", ".join(f"{name} {micros / 1000:.2f}" for name, micros in parts.most_common())


def _pgbench(rig: Rig, *arguments: str) -> str:
    command = [str(program("pgbench")), *arguments, rig.stack.servers.postgres.conninfo]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _pgbench_cpu(rig: Rig) -> float:
    """Postgres's CPU for one transaction. Like our own load generator's, pgbench's is left out."""
    before = rig.cpu()
    report = _pgbench(rig, "-N", "-M", "prepared", f"-c{MATCHES}", f"-T{rig.repeats(5)}")
    time.sleep(0.2)  # for its backends to end and be counted
    [done] = re.findall(r"actually processed: (\d+)", report)
    return rig.cpu_since(before)["postgres"] / int(done)


def _bot_rate(rig: Rig) -> float:
    setup = Setup.of(
        "final_card", ["smart"] * 4, {"target_score": rig.repeats(1500)}, bot_delay_ms=0
    )
    with transaction.atomic():  # so that they start together
        ids = [create_match(setup, [Sitter()] * 4).id for _ in range(MATCHES)]
    began = time.perf_counter()
    while Snapshot.objects.filter(match_id__in=ids, wake_at__isnull=False).exists():
        time.sleep(0.05)
    seconds = time.perf_counter() - began
    return sum(snapshots.load(match_id).state.turn_id - 1 for match_id in ids) / seconds
