"""Turns ended matches into records."""

from uuid import UUID

from django.db import transaction

from finalcard.daily import openings, standings
from finalcard.daily.models import Standing
from finalcard.matches import settling
from finalcard.matches.models import OWN_MOVES_RANK, Match
from finalcard.matches.stored import StoredMatch
from finalcard.players import profiles
from finalcard.players.models import Player
from finalcard.records import results, totals
from finalcard.records.models import Result


def settle(match: StoredMatch) -> None:
    for player, before, result in _store_results(match):
        if before is None:
            totals.add(player, [result])
        elif _values(before) != _values(result):
            totals.replace(player, before, result)


@transaction.atomic
def rebuild(match_id: UUID) -> None:
    """Works a match's results out again. Totals change with them, so stopping loses nothing."""
    match = settling.locked(match_id)
    earns = match.has_ended and not match.state.setup.practice
    holders = [holder for holder in match.holders if holder and earns]
    strays = Result.objects.filter(match_id=match_id).exclude(player_id__in=holders)
    strangers = list(strays.values_list("player_id", flat=True))
    profiles.lock_all([*holders, *strangers])
    strays.delete()
    Standing.objects.filter(match_id=match_id).exclude(player_id__in=holders).delete()
    if match.has_ended:
        settle(match)
    for player_id in strangers:
        recount(player_id)


@transaction.atomic
def recount(player_id: UUID) -> None:
    for player in profiles.lock_all([player_id]):
        totals.recount(player)


def _store_results(match: StoredMatch) -> list[tuple[Player, Result | None, Result]]:
    """Returns each player, now locked, with the result that they had and the one they have."""
    setup = match.state.setup
    if setup.daily and not match.voided:  # practice too, since that is how a deal is scouted
        openings.note(match)
    if setup.practice or not any(match.holders):
        return []
    version, fixture = Match.objects.values_list("ranking_version", "fixture").get(id=match.id)
    # An organiser chooses the rivals and the number of matches, so a tournament earns nothing.
    players = [] if fixture else profiles.lock_all(filter(None, match.holders))
    if not players:
        return []
    may_rank = _settle_standing(match, players[0]) if setup.daily else True
    stored = Result.objects.filter(match_id=match.id)
    before = {result.player_id: result for result in stored}
    after = results.of_match(
        match, [player.id for player in players], may_rank, version >= OWN_MOVES_RANK
    )
    if {p: _values(r) for p, r in before.items()} != {r.player_id: _values(r) for r in after}:
        if before:
            stored.delete()
        Result.objects.bulk_create(after)
    return [
        (player, before.get(player.id), result)
        for player, result in zip(players, after, strict=True)
    ]


def _settle_standing(match: StoredMatch, player: Player) -> bool:
    """An attempt that is not in the standings ranks nowhere: after midnight its deal is public."""
    if standings.is_ranked(match):
        standings.enter(match, player)
        return True
    standings.withdraw(Standing.objects.filter(match_id=match.id))
    return False


def _values(result: Result) -> list[object]:
    return [getattr(result, field.attname) for field in Result._meta.concrete_fields]
