"""Par: Expert plays a day's deals from the player's seat, in a match like any other."""

from dataclasses import replace

from django.db import transaction

from bots_worker import arena
from finalcard.daily import days
from finalcard.daily.models import Day
from finalcard.engine.commands import stored_command
from finalcard.engine.setup import Setup
from finalcard.matches import snapshots
from finalcard.matches.creating import Earlier, Sitter, create_match
from finalcard.matches.stored import StoredMatch
from replays.analysis.models import Par

LEVEL, NAME = "expert", "Par"


def of_day(day: Day) -> StoredMatch:
    """Plays it the first time. It has no player and is no attempt, so it never ranks."""
    if not Par.objects.filter(day=day).exists():
        _play(day)
    return snapshots.load(Par.objects.get(day=day).match_id)


def _play(day: Day) -> None:
    theirs, seed = Setup.from_data(day.setup), bytes(day.seed)
    levels = tuple(level or LEVEL for level in theirs.levels)
    setup = replace(theirs, levels=levels, practice=True, bot_delay_ms=0)
    # Played here and stored whole, so that the workers of live tables spend nothing on it.
    _start, *steps = arena.steps(setup, seed)
    history = [Earlier(stored_command(step.events[0].data)) for step in steps]
    sitters = [Sitter(name=NAME if seat == days.SEAT else "") for seat in range(len(levels))]
    with transaction.atomic():
        Day.objects.select_for_update(no_key=True).get(date=day.date)  # a match cannot be removed
        if not Par.objects.filter(day=day).exists():
            match = create_match(setup, sitters, seed=seed, history=history)
            Par.objects.create(day=day, match_id=match.id)
