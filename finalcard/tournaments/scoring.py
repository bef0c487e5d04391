"""What an ended match is worth to each entrant, and keeping their sums true."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.db.models import F

from finalcard.common import clock
from finalcard.engine import teams
from finalcard.engine.state import State
from finalcard.jobs import queue
from finalcard.matches.settling import locked
from finalcard.matches.stored import StoredMatch
from finalcard.records import conduct
from finalcard.tournaments import entries
from finalcard.tournaments.models import (
    FORFEIT,
    LOSS,
    SPARE,
    UNCOUNTED,
    WIN,
    Entrant,
    Fixture,
    undealt,
)

_CUT_SHORT = ("forfeit", "resigned", "idle")  # the endings that come of somebody's going
_SUMS = ("played", "wins", "forfeits")


def settle(match: StoredMatch) -> None:
    if not (fixture := Fixture.objects.select_for_update().filter(match=match.id).first()):
        return
    state, ended_at = match.state, clock.parse(match.position.at) - match.ahead
    entrants = _lock_entrants(fixture)
    gone = [
        seat
        for seat, id in enumerate(fixture.entrants)
        if id != SPARE and _forfeits(state, seat, entrants[id], ended_at)
    ]
    results = [UNCOUNTED] * state.seats if match.voided else results_of(state, gone)
    walkover = state.ending in _CUT_SHORT and not match.voided
    if (results, walkover) == (fixture.results, fixture.walkover):
        return
    before, is_news = fixture.counted, not fixture.ended_at
    fixture.results, fixture.walkover, fixture.moves = results, walkover, list(state.moves)
    fixture.ended_at = fixture.ended_at or clock.now()
    fixture.save()
    _adjust(fixture, before)
    if is_news:
        _note_who_is_there(fixture, state, entrants)
    queue.enqueue(entries.JOB, fixture.tournament_id)


def rebuild(match_id: UUID) -> None:
    if Fixture.objects.filter(match=match_id).exists() and (match := locked(match_id)).has_ended:
        settle(match)


def results_of(state: State, gone: Collection[int]) -> list[str]:
    """By seat. `gone` are those that forfeit."""
    stayed = [seat for seat in range(state.seats) if seat not in gone]
    winners, otherwise = set(state.winners), LOSS
    if state.ending in _CUT_SHORT and not winners and stayed:  # it was left to the bots
        if set(stayed) <= set(teams.side(state.setup, stayed[0])):
            winners = set(stayed)
        else:
            otherwise = UNCOUNTED
    return [
        FORFEIT if seat in gone else WIN if seat in winners else otherwise
        for seat in range(state.seats)
    ]


@transaction.atomic
def annul(fixture_id: int) -> Fixture:
    fixture = Fixture.objects.select_for_update().get(id=fixture_id)
    _lock_entrants(fixture)
    before, fixture.annulled = fixture.counted, True
    fixture.save(update_fields=["annulled"])
    _adjust(fixture, before)
    return fixture


@transaction.atomic
def recount(tournament_id: UUID) -> None:
    entrants = list(
        Entrant.objects.filter(tournament=tournament_id).select_for_update().order_by("id")
    )
    sums = defaultdict[int, Counter[str]](Counter)
    for fixture in Fixture.objects.filter(tournament=tournament_id, ended_at__isnull=False):
        for id, result in zip(fixture.entrants, fixture.counted, strict=True):
            sums[id].update(_worth(result))
    for entrant in entrants:
        entrant.played, entrant.wins, entrant.forfeits = (sums[entrant.id][sum] for sum in _SUMS)
    Entrant.objects.bulk_update(entrants, _SUMS)


def _forfeits(state: State, seat: int, entrant: Entrant, ended_at: datetime) -> bool:
    """The stand-in may be the better player, so a program that it played for at all forfeits."""
    return (
        bool(entrant.out_at and entrant.out_at <= ended_at)
        or seat in state.resigned
        or _was_absent(state, seat)
        or (entrant.program and state.moved_for[seat] > 0)
    )


def _was_absent(state: State, seat: int) -> bool:
    if seat in state.resigned:
        return seat in state.timed_out
    left_it = seat in state.away or (state.ending == "idle" and seat in state.losers)
    return left_it or not conduct.is_own_work(state.moves[seat], state.moved_for[seat])


def _note_who_is_there(fixture: Fixture, state: State, entrants: Mapping[int, Entrant]) -> None:
    now = clock.now()
    for seat, id in enumerate(fixture.entrants):
        if not (entrant := entrants.get(id)) or entrant.out:
            continue
        # One crash loses every match that was running, and is still one absence.
        is_new = not entrant.absent_at or entrant.absent_at <= (fixture.started_at or now)
        to_play = undealt().filter(tournament=fixture.tournament_id, entrants__contains=[id])
        if is_new and _was_absent(state, seat):
            entrant.absences, entrant.absent_at = entrant.absences + 1, now
        elif not (entrant.check_in and to_play.exists()):
            continue
        entrant.awaited_since = now
        entrant.save(update_fields=["absences", "absent_at", "awaited_since"])
        entries.tell([entrant.player_id])


def _lock_entrants(fixture: Fixture) -> dict[int, Entrant]:
    rows = Entrant.objects.filter(id__in=fixture.entrants).select_for_update().order_by("id")
    return {entrant.id: entrant for entrant in rows}


def _adjust(fixture: Fixture, before: Sequence[str]) -> None:
    for seat, (id, result) in enumerate(zip(fixture.entrants, fixture.counted, strict=False)):
        now, was = _worth(result), _worth(before[seat] if before else UNCOUNTED)
        if now != was:
            changes = {sum: F(sum) + now[sum] - was[sum] for sum in _SUMS}
            Entrant.objects.filter(id=id).update(**changes)


def _worth(result: str) -> dict[str, int]:
    counts = (result != UNCOUNTED, result == WIN, result == FORFEIT)
    return dict(zip(_SUMS, map(int, counts), strict=True))
