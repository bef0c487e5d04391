"""What an entrant does, and how an entry ends."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from finalcard.common import broker, clock, limits, problems
from finalcard.jobs import queue
from finalcard.matches import alerts
from finalcard.players import profiles, sanctions
from finalcard.tournaments import formats
from finalcard.tournaments.models import FINISHED, LEFT, OPEN, REMOVED, Entrant, Tournament

JOB = HINT = "tournament"


def find(id: UUID | str, *, lock: bool = False) -> Tournament:
    rows = Tournament.objects.select_for_update(no_key=True) if lock else Tournament.objects
    if found := rows.filter(id=id).first():
        return found
    raise problems.not_found("tournament")


def active() -> QuerySet[Entrant]:
    """The entries that may yet be dealt a match."""
    return Entrant.objects.filter(out="").exclude(tournament__status=FINISHED)


@transaction.atomic
def join(
    id: UUID, player: UUID, program: bool | None, check_in: bool, entropy: str | None
) -> Tournament:
    """Joining again only says that they are ready, so a program may do it whenever it starts."""
    tournament = find(id, lock=True)
    if tournament.entrants.filter(player=player, out="").exists():
        return ready(id, player)
    require_place(tournament)
    limits.require_room(limits.ENTRIES, active().filter(player=player).count, lambda: 0)
    if program is None:
        program = not check_in and profiles.load(player).program
    if program and check_in:
        raise problems.invalid("check_in", "It is for people, who play one match at a time.")
    tournament.entrants.create(
        player_id=player, program=program, check_in=check_in, entropy=entropy
    )
    tell([player])
    return tournament


@transaction.atomic
def ready(id: UUID, player: UUID) -> Tournament:
    tournament = find(id, lock=True)
    own = tournament.entrants.filter(player=player, out="")
    if not own.exists():
        raise problems.forbidden("You are not in this tournament.")
    if stop_awaiting(own):
        queue.enqueue(JOB, id)
    return tournament


@transaction.atomic
def leave(id: UUID, player: UUID) -> Tournament:
    tournament = find(id, lock=True)
    if entrant := tournament.entrants.filter(player=player).first():
        require_unfinished(tournament)
        drop(tournament, entrant, LEFT)
    return tournament


def drop(tournament: Tournament, entrant: Entrant, why: str) -> None:
    """Call it with the tournament locked. Before the start, it leaves no trace."""
    if entrant.out or tournament.status == FINISHED:
        return
    tell([entrant.player_id])
    if tournament.status == OPEN:
        entrant.delete()
        return
    entrant.out, entrant.out_at, entrant.awaited_since = why, clock.now(), None
    entrant.save(update_fields=["out", "out_at", "awaited_since"])
    queue.enqueue(JOB, tournament.id)


def drop_barred(tournament: Tournament) -> None:
    """Call it with the tournament locked. Once it has started, its job does this."""
    if tournament.status == OPEN:
        for entrant in sanctions.barred_from(tournament.entrants.all()):
            drop(tournament, entrant, REMOVED)


def stop_awaiting(entrants: QuerySet[Entrant]) -> bool:
    """Returns whether any of them was awaited."""
    awaited = entrants.exclude(awaited_since=None)
    tell(awaited.values_list("player", flat=True))
    return awaited.update(awaited_since=None) > 0


def await_check_in(entrants: QuerySet[Entrant], now: datetime) -> None:
    awaited = entrants.filter(check_in=True, out="")
    tell(awaited.values_list("player", flat=True))
    awaited.update(awaited_since=now)


def require_place(tournament: Tournament) -> None:
    require_open(tournament)
    if tournament.entrants.count() >= (most := formats.places(tournament)):
        raise problems.conflict("tournament_full", f"This tournament has room for {most} entrants.")


def require_open(tournament: Tournament) -> None:
    require_unfinished(tournament)
    if tournament.status != OPEN:
        raise problems.conflict("tournament_started", "This tournament has already started.")


def require_unfinished(tournament: Tournament) -> None:
    if tournament.status == FINISHED:
        raise problems.conflict("tournament_finished", "This tournament is over.")


def tell(players: Iterable[UUID | None]) -> None:
    """Has their open streams look at their entries."""
    broker.announce(*[f"{alerts.topic(player)} {HINT}" for player in players if player])
