"""A tournament's job: it drops the absent, deals what can be played, and ends it.

Each run starts from the database alone, so one that is lost or repeated does no harm.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet

from finalcard.common import clock
from finalcard.engine import seating
from finalcard.engine.commands import Order
from finalcard.jobs import queue
from finalcard.matches import forgetting, snapshots, uptime
from finalcard.matches.writing import Writer, write
from finalcard.players import sanctions
from finalcard.tournaments import dealing, entries, formats, organising, scoring
from finalcard.tournaments.models import (
    ABSENT,
    FINISHED,
    FORFEIT,
    OPEN,
    REMOVED,
    RUNNING,
    Entrant,
    Fixture,
    Tournament,
    in_play,
    undealt,
)
from finalcard.tournaments.pace import Pace

SOON = timedelta(milliseconds=500)  # the end of a match has it run sooner
FIXTURES_LOOKED_AT = 50


def advance(id: UUID) -> timedelta | None:
    """Returns how soon to call it again, if nothing else happens."""
    tournament = entries.find(id)
    entrants = tournament.entrants.all()
    wait = _drop_the_absent(id) if tournament.status == RUNNING else None
    if out := list(entrants.exclude(out="").values_list("id", flat=True)):
        _unseat(tournament, out)
        for fixture in _walkovers_over(tournament, out):
            _annul(fixture)
    with transaction.atomic():
        tournament = entries.find(id, lock=True)
        if tournament.status != RUNNING:
            return None
        if tournament.stopped:
            undealt().filter(tournament=id).delete()
        elif _deal(tournament, _by_id(entrants)):
            return SOON
        if _is_played_out(tournament):
            organising.finish(tournament)
    return wait


def tidy() -> None:
    """For what nothing announces: a ban, a table that all have left, and a league never started."""
    unfinished = Tournament.objects.exclude(status=FINISHED)
    for id in unfinished.filter(status=RUNNING).values_list("id", flat=True):
        queue.enqueue(entries.JOB, id)
    waiting = unfinished.filter(status=OPEN)
    stale = waiting.filter(created_at__lte=clock.now() - formats.OPEN_FOR)
    for each in (stale | waiting.filter(organiser__in=sanctions.barred())).values_list("id"):
        with transaction.atomic():
            if (tournament := entries.find(*each, lock=True)).status == OPEN:
                organising.call_off(tournament)
    for match in snapshots.load_all(list(in_play().values_list("match", flat=True))).values():
        if not match.has_ended and seating.is_paused(match.state):
            write(match.id, _abandon_if_deserted)


@transaction.atomic
def _drop_the_absent(id: UUID) -> timedelta | None:
    """Returns how long is left for the first of those who are awaited."""
    tournament, now = entries.find(id, lock=True), clock.now()
    staying = tournament.entrants.filter(out="")
    for entrant in sanctions.barred_from(staying):
        entries.drop(tournament, entrant, REMOVED)
    for entrant in staying.filter(absences__gte=formats.MOST_ABSENCES):
        entries.drop(tournament, entrant, ABSENT)
    waits = []
    for entrant in staying.exclude(awaited_since=None):
        if tournament.stopped and not _was_absent(entrant):
            continue
        if (until := awaited_until(tournament, entrant)) and until > now:
            waits.append(until - now)
        elif not in_play().filter(tournament=id, entrants__contains=[entrant.id]).exists():
            entries.drop(tournament, entrant, ABSENT)
    return min(waits, default=None)


def awaited_until(tournament: Tournament, entrant: Entrant) -> datetime | None:
    """The wait begins afresh after an outage, as a turn does."""
    if not entrant.awaited_since:
        return None
    reach = uptime.reach()
    since = max(entrant.awaited_since, reach.since if reach else clock.now())
    return since + formats.time_to_come(tournament, entrant)


def _was_absent(entrant: Entrant) -> bool:
    """It is awaited for having missed a match, and not merely to check in for the next."""
    return entrant.awaited_since is not None and entrant.awaited_since == entrant.absent_at


def _unseat(tournament: Tournament, out: list[int]) -> None:
    seated = in_play().filter(tournament=tournament, entrants__overlap=out)
    forgetting.hand_to_bots(
        (match, seat)
        for match, ids in seated.values_list("match", "entrants")
        for seat, id in enumerate(ids)
        if id in out and seat in seating.people(snapshots.load(match).state)
    )


def _walkovers_over(tournament: Tournament, out: list[int]) -> list[Fixture]:
    """Not if somebody who is still in forfeited too, who would get a second chance."""
    found = tournament.fixtures.filter(walkover=True, annulled=False, entrants__overlap=out)
    return [
        fixture
        for fixture in found
        if all(
            id in out
            for id, result in zip(fixture.entrants, fixture.results, strict=True)
            if result == FORFEIT
        )
    ]


@transaction.atomic
def _annul(fixture: Fixture) -> None:
    """The table is played again with a spare bot, so that meeting a dead entrant is no luck."""
    tournament = entries.find(fixture.tournament_id, lock=True)
    scoring.annul(fixture.id)
    if tournament.status == RUNNING and not tournament.stopped:
        last = tournament.fixtures.aggregate(last=Max("number"))["last"]
        tournament.fixtures.create(number=last + 1, entrants=fixture.entrants)
        others = tournament.entrants.filter(id__in=fixture.entrants, awaited_since=None)
        entries.await_check_in(others, clock.now())


def _deal(tournament: Tournament, entrants: Mapping[int, Entrant]) -> bool:
    """Returns whether more could be dealt in a moment, even if no match ends."""
    key = dealing.key_of(tournament, entrants.values())
    if not tournament.scheduled:
        dealing.draw_up(tournament, entrants, key)
    pace = Pace(tournament, entrants)

    def busy() -> set[int]:
        return {id for id, entrant in entrants.items() if not pace.is_free(entrant)}

    waiting = undealt().filter(tournament=tournament).order_by("number")
    playable = list(waiting.exclude(entrants__overlap=list(busy()))[:FIXTURES_LOOKED_AT])
    for fixture in playable:
        if not pace.has_room:
            break
        if busy().isdisjoint(fixture.entrants):
            dealing.deal(tournament, fixture, entrants, key)
            pace.add(fixture)
    return bool(playable) or (pace.will_ease and waiting.exists())


def _is_played_out(tournament: Tournament) -> bool:
    """It waits even for an absentee with nothing left to play, whose walkovers may be annulled."""
    if any(rows.filter(tournament=tournament).exists() for rows in (undealt(), in_play())):
        return False
    entrants = list(tournament.entrants.all())
    out = [entrant.id for entrant in entrants if entrant.out]
    return not (any(map(_was_absent, entrants)) or _walkovers_over(tournament, out))


def _abandon_if_deserted(writer: Writer) -> None:
    """No timer runs at a table that every person has left, so it would wait for a day."""
    state = writer.match.state
    allowed = timedelta(seconds=seating.turn_length(state) * state.options.forfeit_after)
    if writer.match.has_ended or not seating.is_paused(state):
        return
    reach = uptime.reach()
    if reach and max(clock.parse(writer.match.position.at), reach.since) + allowed <= writer.now:
        writer.submit(Order("abandon", reason="idle"))


def _by_id(entrants: QuerySet[Entrant]) -> dict[int, Entrant]:
    return {entrant.id: entrant for entrant in entrants.select_related("player__user")}
