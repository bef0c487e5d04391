"""Ended four-seat matches to 500, stored far faster than a worker would play them."""

import time
from collections.abc import Iterator
from datetime import timedelta
from functools import cache
from itertools import count
from random import Random
from uuid import UUID

from django.db import transaction

from bots_worker import arena
from finalcard.common import clock
from finalcard.engine.commands import PLAYER, Command, Order, stored_command
from finalcard.engine.setup import Setup
from finalcard.jobs import queue
from finalcard.matches.creating import Earlier, Sitter, create_match
from finalcard.matches.models import DAMAGED, NOT_PACKED, Match, Snapshot
from finalcard.players.tokens import create_guest

SEEDS = 50  # after these the deals repeat, which no match's size or cost can tell
_SETUP = Setup.of("final_card", [None, "smart", "smart", "smart"])
_numbers = count()


def store(how_many: int, *, held: bool = True, seed: int | None = None) -> list[UUID]:
    """One seat is a new guest's. With `held`, they stay uncompacted until `release`."""
    stored = []
    for _ in range(how_many):
        number = next(_numbers) % SEEDS if seed is None else seed
        history, player = list(_timed(number)), create_guest()[0]
        with transaction.atomic():
            match = create_match(
                _SETUP,
                [Sitter(player.id, player.name), *[Sitter()] * 3],
                seed=number.to_bytes(32),
                began_at=history[0].at,
                history=history,
            )
            if held:
                hold([match.id])
        stored.append(match.id)
    while Snapshot.objects.filter(match_id__in=stored, wake_at__isnull=False).exists():
        time.sleep(0.05)
    return stored


def release(match_ids: list[UUID]) -> None:
    Match.objects.filter(id__in=match_ids, packing=DAMAGED).update(packing=NOT_PACKED)
    queue.enqueue("compact")


def hold(match_ids: list[UUID]) -> None:
    """The worker passes over a match with this mark, and the `compact` command does not."""
    Match.objects.filter(id__in=match_ids, packing=NOT_PACKED).update(packing=DAMAGED)


def _timed(seed: int) -> Iterator[Earlier]:
    """It has just ended. Bots were a little late, and the person took their time."""
    chance, commands = Random(seed), _commands(seed)
    waits = [
        timedelta(milliseconds=chance.randrange(*(800, 8000) if it.by == PLAYER else (900, 940)))
        for it in commands
    ]
    at = clock.now() - sum(waits, timedelta())
    for command, wait in zip(commands, waits, strict=True):
        yield Earlier(command, clock.stamp(at := at + wait))


@cache
def _commands(seed: int) -> list[Command | Order]:
    _start, *steps = arena.steps(Setup.of("final_card", ["smart"] * 4), seed.to_bytes(32))
    commands = [stored_command(step.events[0].data) for step in steps]
    return [it._replace(by=PLAYER) if it.seat == 0 else it for it in commands]
