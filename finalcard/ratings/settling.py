"""Turns ended matches into steps, and a player's steps into their rating."""

from datetime import datetime
from uuid import UUID

from django.db import transaction

from finalcard.common import clock
from finalcard.matches import settling
from finalcard.matches.stored import StoredMatch
from finalcard.players import profiles
from finalcard.players.models import Player
from finalcard.ratings import places, skill
from finalcard.ratings.models import RatedSeat, Rating, Step
from finalcard.ratings.skill import FITS, Meeting, Skill

_ORDER = ("ended_at", "match_id")
_WORKED_OUT = ("mu", "sigma", "change", "played", "wins")


def settle(match: StoredMatch) -> None:
    """Changes only the ratings of those at the table, and only from this match on."""
    seats = list(RatedSeat.objects.filter(match_id=match.id))
    if not seats:
        return
    players = profiles.lock_all(seat.player_id for seat in seats if seat.player_id)
    stored = {step.player_id: step for step in Step.objects.filter(match_id=match.id)}
    meetings = _meetings(match, seats) if match.has_ended and not match.voided else {}
    pool, ended_at = seats[0].pool, clock.parse(match.position.at)
    for player in players:
        step, met = stored.get(player.id), meetings.get(player.id)
        if (step and (step.ended_at, _meeting(step))) == (met and (ended_at, met)):
            continue
        if step:
            step.delete()
        if met:
            Step.objects.create(
                match_id=match.id,
                player=player,
                pool=pool,
                ended_at=ended_at,
                won=met.won,
                rivals=[list(rival) for rival in met.rivals],
                **dict.fromkeys(_WORKED_OUT, 0),
            )
        _work_out(player, pool, ended_at)


@transaction.atomic
def rebuild(match_id: UUID) -> None:
    if RatedSeat.objects.filter(match_id=match_id).exists():
        settle(settling.locked(match_id))


@transaction.atomic
def recount(player_id: UUID) -> None:
    for player in profiles.lock_all([player_id]):
        player.ratings.all().delete()
        for pool in set(Step.objects.filter(player=player).values_list("pool", flat=True)):
            _work_out(player, pool)


def _meetings(match: StoredMatch, seats: list[RatedSeat]) -> dict[UUID | None, Meeting | None]:
    placed, skills = places.of_seats(match.state), {seat.number: seat.skill for seat in seats}
    return {it.player_id: skill.meeting(it.number, placed, it.rivals, skills) for it in seats}


def _meeting(step: Step) -> Meeting:
    return Meeting(step.won, tuple(Skill(*rival) for rival in step.rivals))


def _work_out(player: Player, pool: str, since: datetime | None = None) -> None:
    """The player must be locked."""
    steps = Step.objects.filter(player=player, pool=pool).order_by(*_ORDER)
    last = steps.filter(ended_at__lt=since).last() if since else None
    now, played, wins = (last.skill, last.played, last.wins) if last else (Skill(), 0, 0)
    later = list(steps.filter(ended_at__gte=since) if since else steps)
    for step in later:
        before, now = now, skill.after(now, _meeting(step), FITS[pool])
        played, wins = played + 1, wins + step.won
        step.mu, step.sigma, step.played, step.wins = now.mu, now.sigma, played, wins
        step.change = now.rating - before.rating
    Step.objects.bulk_create(
        later,
        1000,
        update_conflicts=True,
        unique_fields=["match", "player"],
        update_fields=_WORKED_OUT,
    )
    if not played:
        player.ratings.filter(pool=pool).delete()
        return
    Rating(
        player=player,
        pool=pool,
        rating=now.rating,
        played=played,
        wins=wins,
        established=now.is_established,
        listed=player.is_listed,
        **now._asdict(),
    ).save()
