"""The faults: how each is caused and mended, and the seeded order and length of them."""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import cycle
from random import Random
from typing import NamedTuple

from finalcard.bench.faults.evidence import Evidence, Outage
from finalcard.stack.process import wait_until
from finalcard.stack.supervisor import Stack

WEB, VALKEY, POSTGRES, HANG = "kill web", "kill Valkey", "kill Postgres", "hang Valkey"
RECOVERY_SECONDS = 120
LONG_OUTAGE_SECONDS = 8.0  # more than a timed table's person has in hand
LONG_OUTAGE_CHANCE = 0.15


@contextmanager
def _killed(name: str, stack: Stack) -> Iterator[None]:
    stack.parts[name].kill()
    yield
    stack.parts[name].start()


@contextmanager
def _flushed(stack: Stack) -> Iterator[None]:
    stack.servers.valkey.flush()
    yield
    stack.servers.valkey.flush()  # again, so that recovery is timed from an empty broker


@contextmanager
def _hung(stack: Stack) -> Iterator[None]:
    """Valkey keeps its connections and answers nothing, as across a network that has failed."""
    [pid] = stack.servers.valkey.pids()
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(pid, signal.SIGCONT)


FAULTS: dict[str, Callable[[Stack], AbstractContextManager[None]]] = {
    WEB: partial(_killed, "web"),
    "kill worker": partial(_killed, "worker-1"),
    "kill scheduler": partial(_killed, "scheduler"),
    VALKEY: partial(_killed, "valkey"),
    POSTGRES: partial(_killed, "postgres"),
    "flush Valkey": _flushed,
    HANG: _hung,
}


class Planned(NamedTuple):
    fault: str
    after_seconds: float
    for_seconds: float


def plan(count: int, seed: str) -> list[Planned]:
    """Each fault in turn. The first round's only long outage is the database's."""
    chance, planned = Random(seed), []
    for number, fault in zip(range(count), cycle(FAULTS)):
        is_long = chance.random() < LONG_OUTAGE_CHANCE
        if number < len(FAULTS):
            is_long = fault == POSTGRES
        seconds = LONG_OUTAGE_SECONDS if is_long else chance.uniform(0.2, 1.2)
        planned.append(Planned(fault, chance.uniform(0.2, 1.0), seconds))
    return planned


def inflict(planned: Planned, stack: Stack, evidence: Evidence) -> Outage:
    time.sleep(planned.after_seconds)
    began = time.time()
    with FAULTS[planned.fault](stack):
        time.sleep(planned.for_seconds)
        seemed_healthy, mended = stack.is_healthy(), time.time()
    has_recovered = wait_until(
        lambda: evidence.bot_moved_at > mended and stack.is_healthy(), RECOVERY_SECONDS, pause=0.05
    )
    recovered = time.time() if has_recovered else None
    return Outage(planned.fault, began, mended, recovered, seemed_healthy)
