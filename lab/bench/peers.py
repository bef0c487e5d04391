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

from bots_worker import offline
from finalcard.engine.commands import Command, LegalMove
from finalcard.engine.decide import decide, start
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING
from finalcard.engine.view import View
from finalcard.matches import log, snapshots
from lab.bench.figures import Figure
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

# The nearest to RLCard's game: two seats, one round, a draw only when nothing fits, and no call.
LIKE_RLCARD = {"challenge": False}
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

    setup = Setup.of("ono", [None] * 2, LIKE_RLCARD)

    def bare() -> int:
        state = start(setup, chance.randbytes(32)).state
        while state.status == PLAYING:
            move = chance.choice(legal(state, state.turn))
            state = decide(state, Command(state.turn, move)).state
        return state.turn_id - 1

    def bot(view: View) -> LegalMove:
        return chance.choice(view["legal"])

    def played() -> int:
        return offline.play([bot, bot], "ono", LIKE_RLCARD)["turn_id"] - 1

    aec = offline.env("ono", 2, LIKE_RLCARD)

    def stepped() -> int:
        aec.reset()
        moves = 0
        for _agent in aec.agent_iter():
            seen, _reward, has_ended, is_cut_short, _info = aec.last()
            if has_ended or is_cut_short:
                aec.step(None)
            else:
                aec.step(chance.choice(seen["action_mask"].nonzero()[0]))
                moves += 1
        return moves

    baseline, *rates = _rates(rig, time.process_time, theirs, bare, played, stepped)
    names = ("`decide`, with its events", "`play`, with a view", "`env`, with an observation")
    for name, rate, least in zip(names, rates, (1, 1.5, 1.5), strict=True):
        yield Figure(
            f"Engine: random play through {name} for each move",
            f"{rate:,.0f} moves/s",
            f"{baseline:,.0f} moves/s for RLCard's UNO `env.run`, which builds observations",
            f"{rate / baseline:.2f} times, at least {least}",
            rate >= least * baseline,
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
