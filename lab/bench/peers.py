"""The engine against RLCard, and rebuilding a match against the `eventsourcing` library."""

import random
import time
from collections.abc import Callable, Iterator
from statistics import median
from typing import Any
from uuid import UUID

import rlcard
from django.db import connection
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event
from rlcard.agents.random_agent import RandomAgent

from finalcard.engine.commands import Command
from finalcard.engine.decide import decide, start
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING
from finalcard.engine.visibility import table
from finalcard.matches import log, snapshots
from lab.bench.figures import Figure
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

# The nearest to RLCard's game: two seats, one round, a draw only when nothing fits, and no call.
LIKE_RLCARD = Setup.of("ono", [None] * 2, {"challenge": False})
ROUNDS = 5


def engine(rig: Rig) -> Iterator[Figure]:
    environment = rlcard.make("uno", {"seed": 1})
    environment.set_agents([RandomAgent(environment.num_actions)] * environment.num_players)
    chance = random.Random(1)

    def theirs() -> int:
        before = environment.timestep
        # `is_training` spares their random agent from working out probabilities.
        environment.run(is_training=True)
        return int(environment.timestep - before)

    def ours(with_views: bool) -> int:
        state = start(LIKE_RLCARD, chance.randbytes(32)).state
        while state.status == PLAYING:
            if with_views:
                table(state, state.turn)
            state = decide(
                state, Command(state.turn, chance.choice(legal(state, state.turn)))
            ).state
        return state.turn_id - 1

    bare, viewed, baseline = _rates(
        rig, time.process_time, lambda: ours(False), lambda: ours(True), theirs
    )
    yield Figure(
        "Engine: random play with its events, in memory",
        f"{bare:,.0f} moves/s; {viewed:,.0f} with a view built for each move as well",
        f"{baseline:,.0f} moves/s for RLCard's UNO `env.run`, which builds observations",
        f"{bare / baseline:.2f} times, more than 1",
        bare > baseline,
    )


class PeerMatch(Aggregate):
    """Holds the same events as our match, and does the least possible with each."""

    latest: Any = None

    @event("Happened")
    def record(self, kind: str, data: dict[str, Any]) -> None:
        self.latest = (kind, data)


def rebuild(rig: Rig) -> Iterator[Figure]:
    match = snapshots.load(scripted(0, 640, 0).match)
    database = connection.settings_dict
    peer = Application[UUID](
        env={
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": database["NAME"],
            "POSTGRES_HOST": database["HOST"],
            "POSTGRES_PORT": str(database["PORT"] or 5432),
            "POSTGRES_USER": database["USER"],
            "POSTGRES_PASSWORD": "unused",
        }
    )
    copy = PeerMatch()
    for entry in log.entries(match.id):
        copy.record(entry.type, entry.data)
    peer.save(copy)

    ours, theirs = _rates(
        rig,
        time.perf_counter,
        lambda: log.replayed(match.id, match.state.seed).state.version,
        lambda: peer.repository.get(copy.id).version,
    )
    peer.close()
    yield Figure(
        f"Rebuilding a {match.state.version:,}-event match from Postgres",
        f"{ours:,.0f} events/s",
        f"{theirs:,.0f} events/s for `eventsourcing`",
        f"{ours / theirs:.1f} times, at least 3",
        ours >= 3 * theirs,
    )


def _rates(rig: Rig, clock: Callable[[], float], *jobs: Callable[[], int]) -> list[float]:
    """Each job's median count a second, over rounds that take the jobs in turn."""

    def rate(job: Callable[[], int]) -> float:
        began, done = clock(), 0
        while (spent := clock() - began) < rig.scale:
            done += job()
        return done / spent

    rounds = [[rate(job) for job in jobs] for _ in range(ROUNDS)]
    return [median(rates) for rates in zip(*rounds, strict=True)]
