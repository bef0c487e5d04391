"""Which attempts are ranked, and in what order. Every write needs its player locked."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from finalcard.common import clock
from finalcard.daily import days
from finalcard.daily.models import Day, Standing
from finalcard.engine import events as ev
from finalcard.engine.state import FINISHED
from finalcard.matches import log
from finalcard.matches.stored import StoredMatch
from finalcard.players import profiles, programs, sanctions
from finalcard.players.models import Player

ORDER = ("-merit", "match_id")
# Each is above anything a match can reach: a whole deck scores 1,240, and a log has 50,000 events.
_SCORES, _ROUNDS, _MILLISECONDS = 10**4, 10**5, 10**8


def merit(won: bool, score: int, rounds: int, time_left: timedelta) -> int:
    """Orders by win, then score, then fewer rounds, then earlier finish: more is better.

    As one number, a page of the standings or a rank is one range of one index.
    """
    result = (won * _SCORES + score) * _ROUNDS + (_ROUNDS - 1 - rounds)
    return result * _MILLISECONDS + time_left // timedelta(milliseconds=1)


def is_ranked(match: StoredMatch) -> bool:
    """A first attempt that finished on its day, and whose seat no bot took."""
    state = match.state
    if not state.setup.daily or state.setup.practice or state.status != FINISHED or match.voided:
        return False
    return ended_on_its_day(match) and not with_seat_left([match.id])


def with_seat_left(match_ids: Sequence[UUID]) -> set[UUID]:
    return log.having(match_ids, ev.SEAT_LEFT)


def ended_on_its_day(match: StoredMatch) -> bool:
    return _ended_at(match).date().isoformat() == match.state.setup.daily


def enter(match: StoredMatch, player: Player) -> None:
    """Makes the standings agree with a ranked match, whatever they held before."""
    state, finished_at = match.state, _ended_at(match)
    day, won, score = finished_at.date(), days.SEAT in state.winners, state.scores[days.SEAT]
    standing = {
        "day_id": day,
        "player": player,
        "is_account": player.is_account,
        "won": won,
        "score": score,
        "rounds": state.round,
        "finished_at": finished_at,
        "merit": merit(won, score, state.round, days.end_of(day) - finished_at),
    }
    _standing, created = Standing.objects.update_or_create(match_id=match.id, defaults=standing)
    if created:
        Day.objects.filter(date=day).update(players=F("players") + 1)


def withdraw(standings: QuerySet[Standing]) -> None:
    for standing in standings.order_by("day_id"):
        standing.delete()
        Day.objects.filter(date=standing.day_id).update(players=F("players") - 1)


def forget(player_id: UUID) -> None:
    withdraw(profiles.lock(player_id).standings.all())


def recount_players() -> None:
    for day in Day.objects.values_list("date", flat=True):
        with transaction.atomic():
            # Locked before counting, so that a standing entered meanwhile is counted just once.
            locked = Day.objects.select_for_update(no_key=True).get(date=day)
            locked.players = locked.standings.count()
            locked.save(update_fields=["players"])


def of_day(day: date, accounts_only: bool = False, of_programs: bool = False) -> QuerySet[Standing]:
    standings = _public(of_programs).filter(day_id=day)
    return standings.filter(is_account=True) if accounts_only else standings


def leaders(dates: Iterable[date]) -> dict[date, Standing]:
    return days.first_on_each(dates, _public().order_by(*ORDER))


def left_out(dates: Iterable[date]) -> Counter[date]:
    """How many of each day's players are programs, or are banned or deactivated just now."""
    entered = Standing.objects.filter(day_id__in=list(dates))
    absent = sanctions.barred_from(entered).values_list("day_id", "match_id")
    apart = programs.league(entered, of_programs=True).values_list("day_id", "match_id")
    return Counter(day for day, _match in absent.union(apart))


def _public(of_programs: bool = False) -> QuerySet[Standing]:
    standings = programs.league(Standing.objects.select_related("player__user"), of_programs)
    return sanctions.in_good_standing(standings)


def _ended_at(match: StoredMatch) -> datetime:
    return clock.parse(match.position.at)
