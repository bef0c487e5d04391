"""What an organiser does: making a tournament, choosing its field, starting it and stopping it."""

from collections.abc import Mapping
from typing import Any
from uuid import UUID

from django.db import transaction

from finalcard.common import clock, limits, problems
from finalcard.common.names import told_apart
from finalcard.engine.setup import LEVEL_ALIASES
from finalcard.jobs import queue
from finalcard.matches import commitments
from finalcard.matches.creating import Creator, require_storage
from finalcard.players import sanctions
from finalcard.tournaments import entries, formats
from finalcard.tournaments.models import FINISHED, OPEN, REMOVED, RUNNING, UNNAMED, Tournament

FEWEST_ENTRANTS = 2


@transaction.atomic
def create(creator: Creator, name: str, options: Mapping[str, Any], **rest: Any) -> Tournament:
    """`rest` is `ruleset`, `seats`, `matches` and `listed`."""
    tournament = Tournament(
        name=name or UNNAMED,
        organiser_id=creator.player,
        origin=creator.origin,
        options=formats.options_for(rest["ruleset"], rest["seats"], options),
        created_at=clock.now(),
        **rest,
    )
    if formats.places(tournament) < FEWEST_ENTRANTS:
        most = formats.MOST_ROUNDS // FEWEST_ENTRANTS // formats.rounds_a_match(tournament)
        raise problems.invalid("matches", f"With matches of this length, it is {most} at most.")
    if name:
        sanctions.require_may_be_called(creator.player, name, "name")
    limits.spend(limits.NEW_TOURNAMENTS, creator.player)
    unfinished = Tournament.objects.exclude(status=FINISHED)
    limits.require_room(
        limits.TOURNAMENTS,
        unfinished.filter(organiser=creator.player).count,
        unfinished.filter(origin=creator.origin).count,
        creator.origin,
    )
    tournament.commitment = commitments.make(None)
    tournament.save(force_insert=True)
    return tournament


@transaction.atomic
def add_bot(id: UUID, organiser: UUID, level: str) -> Tournament:
    tournament = _own(id, organiser, "add a house bot")
    entries.require_place(tournament)
    taken = tournament.entrants.exclude(level=None).values_list("name", flat=True)
    word = next((alias for alias, meant in LEVEL_ALIASES.items() if meant == level), level)
    tournament.entrants.create(level=level, name=told_apart(f"{word.title()} bot", taken))
    return tournament


@transaction.atomic
def remove(id: UUID, organiser: UUID, entrant_id: int) -> Tournament:
    tournament = _own(id, organiser, "remove an entrant")
    entries.require_unfinished(tournament)
    if not (entrant := tournament.entrants.filter(id=entrant_id).first()):
        raise problems.not_found("entrant")
    entries.drop(tournament, entrant, REMOVED)
    return tournament


@transaction.atomic
def start(id: UUID, organiser: Creator) -> Tournament:
    tournament = _own(id, organiser.player, "start it")
    entries.require_open(tournament)
    entries.drop_barred(tournament)
    if tournament.entrants.count() < FEWEST_ENTRANTS:
        detail = f"It takes {FEWEST_ENTRANTS} entrants. Share its link, or add a house bot."
        raise problems.conflict("too_few_entrants", detail)
    require_storage(organiser)
    tournament.status, tournament.started_at = RUNNING, clock.now()
    tournament.save()
    entries.await_check_in(tournament.entrants.all(), tournament.started_at)
    entries.tell(tournament.entrants.values_list("player", flat=True))
    queue.enqueue(entries.JOB, id)
    return tournament


@transaction.atomic
def stop(id: UUID, organiser: UUID) -> Tournament:
    tournament = _own(id, organiser, "stop it")
    call_off(tournament)
    return tournament


def call_off(tournament: Tournament) -> None:
    """Call it with the tournament locked. Matches that have begun are played out."""
    if tournament.status == FINISHED:
        return
    tournament.stopped = True
    tournament.save(update_fields=["stopped"])
    if tournament.status == OPEN:
        finish(tournament)
    else:
        queue.enqueue(entries.JOB, tournament.id)


def finish(tournament: Tournament) -> None:
    tournament.status, tournament.finished_at, tournament.origin = FINISHED, clock.now(), ""
    tournament.secret = commitments.reveal(tournament.commitment)
    tournament.save()
    tournament.entrants.exclude(awaited_since=None).update(awaited_since=None)
    entries.tell(tournament.entrants.values_list("player", flat=True))


def _own(id: UUID, player: UUID, act: str) -> Tournament:
    tournament = entries.find(id, lock=True)
    if tournament.organiser_id != player:
        raise problems.forbidden(f"Only the organiser can {act}.")
    return tournament
