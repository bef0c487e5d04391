"""Playing matches in tests that run no worker."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from uuid import UUID

from django.db import connection, transaction

from bots_worker import turns
from finalcard.common import clock
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.models import Snapshot
from tests.support.client import ok

# Seat 0 of two skips its way out in seven plays, with one card left after the sixth.
QUICK_HAND = [f"{colour}-skip" for colour in ("gold", "violet", "ocean") for _ in (1, 2)] + [
    "ocean-1"
]
QUICK_RIVAL = [f"crimson-{number}" for number in range(1, 8)]
QUICK_DECK = [*QUICK_HAND, *QUICK_RIVAL, "gold-5"]


def work(match):
    """Does what the scheduler and a worker would, until nothing more is due for `match` now."""
    match_id = UUID(str(match["id"] if isinstance(match, dict) else match))
    due = Snapshot.objects.filter(match_id=match_id)
    while snapshot := due.filter(wake_at__lte=clock.now()).first():
        turns.advance(match_id, snapshot.version)


def play_to_the_end(match, *players):
    """`players` send their first legal command, bots move in this process, and it is settled."""
    holders = {seat: player for player in players for seat in player.view(match)["my_seats"]}
    while True:
        work(match)
        view = players[0].view(match)
        if view["status"] != "playing":
            return view
        player = holders[view["turn"]]
        ok(player.move(match, player.view(match, seat=view["turn"])))


@contextmanager
def tampering():
    """A cursor with the triggers off, as only someone who owns the database could have."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET LOCAL session_replication_role = replica")
        yield cursor
        cursor.execute("SET LOCAL session_replication_role = origin")


def seat_together(*players, bots=0, deck=(), delay=0, ruleset="scuffed", **options):
    """A match between several people, as a room would start it. Returns {"id": ...}."""
    setup = Setup.of(
        ruleset,
        [None] * len(players) + ["smart"] * bots,
        options,
        bot_delay_ms=delay,
        practice=bool(deck),
        deck=tuple(deck),
    )
    sitters = [Sitter(UUID(player.player["id"]), player.player["name"]) for player in players]
    return {"id": str(create_match(setup, sitters + [Sitter()] * bots, seed=bytes(32)).id)}


def at_once(*calls):
    """Each call's result, with every call on a thread and a database connection of its own."""
    ready = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            ready.wait(60)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))
