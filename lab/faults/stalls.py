"""Faults that kill nothing. Each is a block, and gives the name of the one player it touches."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from random import Random

import httpx
import psutil

from finalcard.stack.process import Child, of_each
from finalcard.stack.servers import DATABASE
from lab.faults import names, relay
from lab.faults.client import Client, new_key
from lab.faults.seats import Seat, receipt_in
from lab.faults.site import WORKERS, Site

RETRIES = 30
PLAYING_SECONDS = 30
_RANKED_DUEL = {
    "seats": [{"kind": "human"}, {"kind": "bot"}],
    "options": {"target_score": 0},
    "bot_delay_ms": 0,
}


@contextmanager
def stopped(part: Child) -> Iterator[None]:
    """It keeps its connections and answers nothing."""
    try:
        of_each(part.pids(), psutil.Process.suspend)
        of_each(part.pids(), psutil.Process.suspend)  # for a child that was born meanwhile
        yield
    finally:
        of_each(part.pids(), psutil.Process.resume)


@contextmanager
def _match_held(site: Site) -> Iterator[str]:
    """Its player sends one move thirty times over, under one key."""
    victim = _victim(site)
    seat = _duel(victim)
    while not seat.await_turn():
        seat = _duel(victim)
    move = seat.path + "/commands", seat.choose(), new_key()
    answers: list[httpx.Response] = []

    def play_on() -> None:
        for thread in retrying:
            thread.join()
        if answers:
            first, *others = answers
            seat.acknowledge(first)
            receipt = seat.match.acknowledged[-1].receipt
            seat.match.repeats += [(receipt, receipt_in(again)) for again in others]
            seat.play()

    with _holding(site, "FROM matches_snapshot WHERE match_id = %s", seat.match.id):
        retrying = [
            site.in_background(lambda: answers.append(victim.post(*move))) for _ in range(RETRIES)
        ]
        site.in_background(play_on)
        yield victim.name


@contextmanager
def _player_held(site: Site) -> Iterator[str]:
    """They end a ranked match for each worker to settle, and try to change their name."""
    victim = _victim(site)
    seats = [_duel(victim) for _ in range(WORKERS)]
    with _holding(site, "FROM players_player WHERE id = %s", victim.read("/me")["id"]):
        site.in_background(lambda: victim.patch("/me", {"name": "Renamed"}).raise_for_status())
        for playing in [site.in_background(seat.play) for seat in seats]:
            playing.join(PLAYING_SECONDS / WORKERS)
        yield victim.name


def _victim(site: Site) -> Client:
    return site.client().as_guest(f"Victim {len(site.evidence.outages) + 1}")


def _duel(victim: Client) -> Seat:
    view = victim.post("/matches", _RANKED_DUEL).raise_for_status().json()
    return Seat(victim, victim.began(view["id"]), view, Random(victim.name))


@contextmanager
def _holding(site: Site, row: str, key: str) -> Iterator[None]:
    """As somebody's UPDATE would, in a transaction that they have left open."""
    with site.database() as database, database.transaction():
        [_held] = database.execute(f"SELECT 1 {row} FOR NO KEY UPDATE", [key])
        yield


@contextmanager
def _silenced(site: Site) -> Iterator[None]:
    site.network.order(relay.SILENCE)
    try:
        yield
    finally:
        site.network.order(relay.MEND)


@contextmanager
def _read_only(site: Site) -> Iterator[None]:
    """Half of the sessions are cut, and one opened meanwhile stays read-only, as on a standby."""
    scopes, setting = ("SYSTEM", f"DATABASE {DATABASE}"), "default_transaction_read_only"
    with site.database() as database:
        try:
            for scope in scopes:
                database.execute(f"ALTER {scope} SET {setting} = on")
            database.execute("SELECT pg_reload_conf()")
            database.execute("""
                SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                WHERE backend_type = 'client backend' AND pid <> pg_backend_pid() AND random() < 0.5
            """)
            yield
        finally:
            for scope in scopes:
                database.execute(f"ALTER {scope} RESET {setting}")
            database.execute("SELECT pg_reload_conf()")


def _postgres_stopped(site: Site) -> AbstractContextManager[None]:
    return stopped(site.stack.servers.postgres)


STALLS: dict[str, Callable[[Site], AbstractContextManager[str | None]]] = {
    names.HELD_MATCH: _match_held,
    names.STOP: _postgres_stopped,
    names.HELD_PLAYER: _player_held,
    names.SILENCE: _silenced,
    names.CLOCK: lambda site: site.clock.an_hour_fast(),
    names.READ_ONLY: _read_only,
    names.FULL_DISK: lambda site: site.disk.full(),
}
