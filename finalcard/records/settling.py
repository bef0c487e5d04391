"""Turns ended matches into records."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from tqdm import tqdm

from finalcard.daily import openings, standings
from finalcard.daily.models import Standing
from finalcard.engine.state import PLAYING
from finalcard.matches import ending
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


def rebuild(skip: Collection[UUID] = ()) -> None:
    """Works out every result again from its log, and then every total from the results.

    It locks one match or one player at a time, as settling does, so the service can run meanwhile
    and nobody's record is ever seen empty. The matches in `skip` keep the results that they have.
    """
    matches = Match.objects.exclude(id__in=list(skip))
    running = matches.filter(status=PLAYING)
    for model in (Result, Standing):
        model._default_manager.filter(match__in=running).delete()
    ended = list(matches.exclude(status=PLAYING).values_list("id", flat=True))
    for match_id in tqdm(ended, "Results", unit="match", disable=None):
        with transaction.atomic():
            _rebuild_results(ending.locked(match_id))
    players = list(Player.objects.values_list("id", flat=True))
    for player_id in tqdm(players, "Records", unit="player", disable=None):
        with transaction.atomic():
            for player in profiles.lock_all([player_id]):
                totals.recount(player)
    standings.recount_players()


def _rebuild_results(match: StoredMatch) -> None:
    earned = [player.id for player, _before, _result in _store_results(match)]
    Result.objects.filter(match_id=match.id).exclude(player_id__in=earned).delete()
    Standing.objects.filter(match_id=match.id).exclude(player_id__in=earned).delete()


def _store_results(match: StoredMatch) -> list[tuple[Player, Result | None, Result]]:
    """Returns each player, now locked, with the result that they had and the one they have."""
    setup = match.state.setup
    if setup.daily and not match.voided:  # practice too, since that is how a deal is scouted
        openings.note(match)
    players = [] if setup.practice else profiles.lock_all(filter(None, match.holders))
    if not players:
        return []
    version = Match.objects.values_list("ranking_version", flat=True).get(id=match.id)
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
