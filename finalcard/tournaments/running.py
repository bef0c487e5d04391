"""A tournament's job: it drops the absent, deals what can be played, and ends it.

Each run starts from the database alone, so one that is lost or repeated does no harm.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import Max, QuerySet

from finalcard.common import clock
from finalcard.engine import giving_up, seating
from finalcard.jobs import queue
from finalcard.matches import deserted, forgetting, snapshots, uptime
from finalcard.matches.writing import write
from finalcard.players import sanctions
from finalcard.tournaments import dealing, entries, formats, organising, scoring
from finalcard.tournaments.models import (
    ABSENT,
    FINISHED,
    FORFEIT,
    OPEN,
    REMOVED,
    RUNNING,
    SPARE,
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
    barred = sanctions.barred_from(entries.active().filter(tournament__status=OPEN))
    for id in set(barred.values_list("tournament", flat=True)):
        with transaction.atomic():
            entries.drop_barred(entries.find(id, lock=True))
    stale = waiting.filter(created_at__lte=clock.now() - formats.OPEN_FOR)
    for each in (stale | waiting.filter(organiser__in=sanctions.barred())).values_list("id"):
        with transaction.atomic():
            if (tournament := entries.find(*each, lock=True)).status == OPEN:
                organising.call_off(tournament)
    deserted.end_overdue(in_play().values_list("match", flat=True))


@transaction.atomic
def _drop_the_absent(id: UUID) -> timedelta | None:
    """Returns how long is left for the first of those who are awaited."""
    tournament, now = entries.find(id, lock=True), clock.now()
    staying = tournament.entrants.filter(out="")
    missing = staying.filter(absences__gte=formats.MOST_ABSENCES)
    going = dict.fromkeys(missing.values_list("id", flat=True), ABSENT)
    going |= dict.fromkeys(sanctions.barred_from(staying).values_list("id", flat=True), REMOVED)
    waits = []
    for entrant in staying.exclude(awaited_since=None).exclude(id__in=going):
        if tournament.stopped and not _was_absent(entrant):  # it has nothing to check in for
            entries.stop_awaiting(staying.filter(id=entrant.id, absent_at=entrant.absent_at))
        elif (until := awaited_until(tournament, entrant)) and until > now:
            waits.append(until - now)
        elif not in_play().filter(tournament=id, entrants__contains=[entrant.id]).exists():
            going[entrant.id] = ABSENT
    # All are locked before a drop takes the job's row, since settling takes them in that order.
    for entrant in staying.filter(id__in=going).select_for_update().order_by("id"):
        entries.drop(tournament, entrant, going[entrant.id])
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
    """A table with nobody else at it ends now, or they could keep it paused by coming and going."""
    seated = in_play().filter(tournament=tournament, entrants__overlap=out)
    for match, ids in seated.values_list("match", "entrants"):
        state = snapshots.load(match).state
        people = giving_up.remaining(state, seating.people(state))
        gone = [seat for seat in people if ids[seat] in out]
        forgetting.hand_to_bots((match, seat) for seat in gone)
        if gone == people:
            write(match, deserted.end)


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
    others = tournament.entrants.filter(id__in=fixture.entrants, out="")
    if tournament.status == RUNNING and not (tournament.stopped or any(map(_is_done, others))):
        last = tournament.fixtures.aggregate(last=Max("number"))["last"]
        tournament.fixtures.create(number=last + 1, entrants=fixture.entrants)
        entries.await_check_in(others.filter(awaited_since=None), clock.now())


def _is_done(entrant: Entrant) -> bool:
    """A person with no match left may have gone home, and must not be put out for that."""
    left = Fixture.objects.filter(
        tournament=entrant.tournament_id, ended_at=None, entrants__contains=[entrant.id]
    )
    return not (entrant.program or entrant.level or left.exists())


def _deal(tournament: Tournament, entrants: Mapping[int, Entrant]) -> bool:
    """Returns whether more could be dealt in a moment, even if no match ends."""
    key = dealing.key_of(tournament, entrants.values())
    if not tournament.scheduled:
        dealing.draw_up(tournament, entrants, key)
    pace = Pace(tournament, entrants)
    # Read after the pace, which finds them free if their match was settled a moment ago.
    held = set(tournament.entrants.exclude(awaited_since=None).values_list("id", flat=True))
    if not dealing.can_pay_for_bots(tournament):
        held |= {SPARE, *(id for id, entrant in entrants.items() if entrant.level or entrant.out)}

    def busy() -> set[int]:
        return held | {id for id, entrant in entrants.items() if not pace.is_free(entrant)}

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


def _by_id(entrants: QuerySet[Entrant]) -> dict[int, Entrant]:
    return {entrant.id: entrant for entrant in entrants.select_related("player__user")}
