"""The faults: how each is caused and mended, and the seeded order and length of them."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from itertools import cycle
from random import Random
from typing import NamedTuple

from finalcard.stack.process import wait_until
from lab.faults import compaction, names, standby
from lab.faults.evidence import Evidence, Outage
from lab.faults.site import Site
from lab.faults.stalls import STALLS, stopped
from lab.faults.watch import Watch

WEB, VALKEY, POSTGRES, HANG = "kill web", "kill Valkey", "kill Postgres", "hang Valkey"
FAILOVER = "failover"
RECOVERY_SECONDS = 120
LONG_OUTAGE_SECONDS = 8.0  # more than a timed table's person has in hand
LONG_STALL_SECONDS = 10.0  # more than any request may wait
LONG_CLOCK_SECONDS = 4.0
LONG_OUTAGE_CHANCE = 0.08


@contextmanager
def _killed(name: str, site: Site) -> Iterator[None]:
    site.stack.parts[name].kill()
    yield
    site.stack.parts[name].start()


@contextmanager
def _flushed(site: Site) -> Iterator[None]:
    site.stack.servers.valkey.flush()
    yield
    site.stack.servers.valkey.flush()  # again, so that recovery is timed from an empty broker


FAULTS: dict[str, Callable[[Site], AbstractContextManager[None]]] = {
    WEB: partial(_killed, "web"),
    "kill worker": partial(_killed, "worker-1"),
    "kill scheduler": partial(_killed, "scheduler"),
    VALKEY: partial(_killed, "valkey"),
    POSTGRES: partial(_killed, "postgres"),
    "flush Valkey": _flushed,
    HANG: lambda site: stopped(site.stack.servers.valkey),
    "kill compaction": compaction.killed,
    FAILOVER: standby.failover,
}
EVERY_KIND = (*FAULTS, *STALLS)


class Planned(NamedTuple):
    fault: str
    after_seconds: float
    for_seconds: float
    is_long: bool


def plan(count: int, seed: str, kinds: Sequence[str] = EVERY_KIND) -> list[Planned]:
    """Each kind in turn. The first round's long ones are the database's death and every stall."""
    chance, planned = Random(seed), []
    for number, fault in zip(range(count), cycle(kinds)):
        is_long = chance.random() < LONG_OUTAGE_CHANCE
        if number < len(kinds):
            is_long = fault == POSTGRES or fault in STALLS
        seconds = _long_seconds(fault) if is_long else chance.uniform(0.2, 1.2)
        planned.append(Planned(fault, chance.uniform(0.1, 0.5), seconds, is_long))
    return planned


def _long_seconds(fault: str) -> float:
    if fault == names.CLOCK:
        return LONG_CLOCK_SECONDS
    return LONG_STALL_SECONDS if fault in STALLS else LONG_OUTAGE_SECONDS


def inflict(planned: Planned, site: Site) -> Outage:
    time.sleep(planned.after_seconds)
    return _stall(planned, site) if planned.fault in STALLS else _break(planned, site)


def _break(planned: Planned, site: Site) -> Outage:
    began = time.time()
    with FAULTS[planned.fault](site):
        time.sleep(planned.for_seconds)
        seemed_healthy, mended = site.stack.is_healthy(), time.time()
    return Outage(planned.fault, began, mended, _recovery(site, mended), seemed_healthy)


def _stall(planned: Planned, site: Site) -> Outage:
    watch = Watch(site)
    with watch.probing():
        began = time.time()
        with STALLS[planned.fault](site) as victim:
            time.sleep(planned.for_seconds)
            mended = time.time()
    # A later fault might free a table that this one has frozen. Waiting for every table takes as
    # long as a lost task's lease, though, so it is done where they are likeliest to freeze.
    is_thorough = planned.is_long or planned.fault == names.CLOCK
    conditions = [_every_table_moves(site.evidence)] if is_thorough else []
    if planned.fault == names.CLOCK:
        conditions.append(partial(_heartbeat_is_true, site))
    return Outage(
        planned.fault,
        began,
        mended,
        _recovery(site, mended, *conditions),
        seemed_healthy=False,
        is_long=planned.is_long,
        victim=victim,
        probes=tuple(watch.probes),
        causes=watch.causes(),
    )


def _recovery(site: Site, mended: float, *conditions: Callable[[], bool]) -> float | None:
    def has_recovered() -> bool:
        is_moving = site.evidence.bot_moved_at > mended and all(holds() for holds in conditions)
        return is_moving and site.stack.is_healthy()

    return time.time() if wait_until(has_recovered, RECOVERY_SECONDS, pause=0.05) else None


def _every_table_moves(evidence: Evidence) -> Callable[[], bool]:
    stood = [(match, max(match.views)) for match in evidence.matches if match.is_waiting]
    return lambda: all(max(match.views) > was or not match.is_waiting for match, was in stood)


def _heartbeat_is_true(site: Site) -> bool:
    """Turn timers go by it, and no timer may run out in this run to show that they still do."""
    with site.database() as database:
        ahead = "SELECT FROM matches_uptime WHERE greatest(since, beat_at) > now() + '1 min'"
        return not database.execute(ahead).rowcount
