"""Stores matches in which bots cheat, for `demo` and the tests to find."""

from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from random import Random
from typing import NamedTuple
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.text import slugify

from bots_worker import turns
from desk.cheating import acting
from desk.cheating.acting import Acted, Manner
from finalcard.common import clock
from finalcard.daily import attempts, days, origins
from finalcard.daily.models import Attempt
from finalcard.engine import events as ev
from finalcard.engine.commands import stored_command
from finalcard.engine.decide import decide
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.writing import writing
from finalcard.players.models import Player

SCOUTING_TRIES = 3


class Planted(NamedTuple):
    cheat: Player  # an account
    helper: Player  # a guest
    matches: list[UUID]  # those that the cheat gained from


@transaction.atomic
def farmed_account(name: str = "Farmer", *, demo: bool = False, matches: int = 5) -> Planted:
    """An account that beats a guest who will hardly play a card, though they do against bots."""
    chance, at = Random(name), clock.now() - timedelta(hours=matches + 1)
    cheat, helper = _pair(name, demo, at)

    def played(seats: list[Player | None], manners: dict[int, Manner]) -> UUID:
        setup = Setup.of("final_card", [None if p else "smart" for p in seats], {"target_score": 0})
        acted = acting.play(setup, seed := chance.randbytes(32), manners, chance, at)
        with clock.stopped_at(at):
            sitters = [Sitter(p.id, p.name) if p else Sitter() for p in seats]
            return store(create_match(setup, sitters, seed=seed).id, acted)

    played([helper, None], {0: Manner()})
    won = []
    for _ in range(matches):
        at += timedelta(hours=1)
        won.append(played([cheat, helper], {0: Manner(), 1: Manner(declines=0.7)}))
    return Planted(cheat, helper, won)


@transaction.atomic
def scouted_daily(day: date, name: str = "Scouter", *, demo: bool = False) -> Planted:
    """A new guest tries the day's deal, and an account at their address repeats the best try."""
    found, chance = days.begin(day), Random(name)
    setup, midnight = Setup.from_data(found.setup), datetime.combine(day, time(), UTC)
    tries: list[Acted] = []

    def act(manner: Manner) -> None:
        at = tries[-1].ended_at if tries else midnight
        tries.append(acting.play(setup, bytes(found.seed), {days.SEAT: manner}, chance, at))

    act(Manner(declines=0.5))  # the first, which is ranked, only draws out the cards
    for _ in range(SCOUTING_TRIES - 1):
        act(scout := Manner("master", slips=0.4))
    act(replace(scout, script=acting.best_daily(tries[1:]).rounds))

    # Today's must have happened by now, however young the day is.
    squeeze = min(1.0, (clock.now() - midnight) / (tries[-1].ended_at - midnight))
    cheat, helper = _pair(name, demo, midnight)

    def when(stamp: str) -> datetime:
        return midnight + (clock.parse(stamp) - midnight) * squeeze

    for acted in tries:
        player = cheat if acted is tries[-1] else helper
        with clock.stopped_at(when(acted.entries[0].at)):
            match_id = attempts.start(player.id, day).match.id
        origins.remember(Attempt.objects.get(pk=match_id), player, f"the address of {name}")
        store(match_id, acted, when)
    return Planted(cheat, helper, [match_id])


def _pair(name: str, demo: bool, at: datetime) -> tuple[Player, Player]:
    user = User.objects.create_user(slugify(name))  # with no password, so nobody can sign in
    return (
        Player.objects.create(name=name, user=user, demo=demo, created_at=at),
        Player.objects.create(name=f"Guest of {name}", demo=demo, created_at=at),
    )


def store(match_id: UUID, acted: Acted, when: Callable[[str], datetime] = clock.parse) -> UUID:
    """Sends the acted commands down the write path, and settles the match."""
    with writing(match_id) as writer:
        for entry in filter(ev.opens_command, acted.entries[1:]):
            at = max(clock.stamp(when(entry.at)), writer.match.position.at)
            writer.accept(decide(writer.match.state, stored_command(entry.data)), at)
    turns.advance(match_id, writer.match.state.version)
    return match_id
