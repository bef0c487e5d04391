"""Turning fixtures into matches, each with a seed that nobody chose and nobody has seen."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from random import Random

from finalcard.common import clock, storage
from finalcard.common.problems import Problem
from finalcard.engine.blinding import seed_from
from finalcard.engine.seating import STAND_IN_LEVEL
from finalcard.engine.setup import DEFAULT_BOT_DELAY_MS
from finalcard.engine.shuffle import keyed_hash
from finalcard.matches import commitments
from finalcard.matches.creating import Sitter, create_match, new_seed
from finalcard.tournaments import formats
from finalcard.tournaments.models import SPARE, Entrant, Fixture, Tournament
from finalcard.tournaments.schedule import schedule

EVENTS_A_MOVE = 2  # roughly
NO_ORGANISER = "erased organisers"  # they share one address's budget, or erasure would lift it


def key_of(tournament: Tournament, entrants: Collection[Entrant]) -> bytes:
    """A restore loses the secret, since deals that it leads to may have been shown already."""
    secret = commitments.secret_of(tournament.commitment)
    return seed_from(secret, [entrant.entropy for entrant in entrants]) if secret else new_seed()


def draw_up(tournament: Tournament, entrants: Mapping[int, Entrant], key: bytes) -> None:
    ids, chance = sorted(entrants), Random(keyed_hash(key, b"schedule"))
    tables = schedule(len(ids), tournament.seats, tournament.matches, chance)
    fixtures = (
        Fixture(
            tournament=tournament,
            number=number,
            entrants=[SPARE if place is None else ids[place] for place in table],
        )
        for number, table in enumerate(tables, 1)
    )
    Fixture.objects.bulk_create(fixtures, batch_size=1000)
    tournament.scheduled = True
    tournament.save(update_fields=["scheduled"])


def deal(
    tournament: Tournament, fixture: Fixture, entrants: Mapping[int, Entrant], key: bytes
) -> None:
    """A spare bot takes the seat of whoever is out, so that no rival gets a win for nothing."""
    seated = [None if id == SPARE or entrants[id].out else entrants[id] for id in fixture.entrants]
    if not any(seated):
        fixture.delete()
        return
    levels = tuple(entrant.level if entrant else STAND_IN_LEVEL for entrant in seated)
    is_watched = any(entrant and entrant.check_in for entrant in seated)
    match = create_match(
        replace(tournament.setup, levels=levels, bot_delay_ms=DEFAULT_BOT_DELAY_MS * is_watched),
        [_sitter(entrant) for entrant in seated],
        seed=keyed_hash(key, b"match:%d" % fixture.number),
        public=tournament.listed,
    )
    fixture.entrants = [entrant.id if entrant else SPARE for entrant in seated]
    fixture.match_id, fixture.started_at = match.id, clock.now()
    fixture.save(update_fields=["entrants", "match", "started_at"])
    events = sum(map(bool, levels)) * formats.moves_a_seat(tournament) * EVENTS_A_MOVE
    if events:
        storage.charge(_payer(tournament), events * storage.EVENT_BYTES)


def can_pay_for_bots(tournament: Tournament) -> bool:
    try:
        storage.require_room(_payer(tournament), share=storage.SHARE_FOR_STARTING)
    except Problem:
        return False
    return True


def _payer(tournament: Tournament) -> storage.Payer:
    return storage.Payer.of(tournament.organiser_id, tournament.origin or NO_ORGANISER)


def _sitter(entrant: Entrant | None) -> Sitter:
    if entrant and entrant.player:
        return Sitter(entrant.player.id, entrant.player.public_name)
    return Sitter(name=entrant.name) if entrant else Sitter()
