"""Fetches what the judges need. Each query reads a fixed number of rows, through an index."""

from collections.abc import Collection, Iterable
from typing import NamedTuple
from uuid import UUID

from desk.cheating import farming, scouting
from desk.cheating.farming import Played, Sample
from finalcard.common import db
from finalcard.daily import origins
from finalcard.daily.models import Attempt
from finalcard.matches import log
from finalcard.matches.chain import Entry

ALIKE_READ = 20

_COLUMNS = ", ".join(f"result.{name}" for name in Played._fields)
_LATEST = f"""
    SELECT {_COLUMNS} FROM unnest(%(players)s::uuid[]) AS player (id), LATERAL (
        SELECT * FROM records_result WHERE player_id = player.id
        ORDER BY ended_on DESC, match_id LIMIT {farming.LATEST}
    ) result
"""
# OFFSET 0 keeps the planner to one look in the index for each match.
_TABLES = f"""
    SELECT {_COLUMNS}, (SELECT user_id IS NULL FROM players_player WHERE id = result.player_id)
    FROM unnest(%(matches)s::uuid[]) AS match (id), LATERAL (
        SELECT * FROM records_result WHERE match_id = match.id OFFSET 0
    ) result
"""


def sample_for(players: Collection[UUID]) -> Sample:
    """Their latest results, those of everyone they met, and their closest rivals' latest."""
    sample = Sample()
    _add_latest(sample, players)
    sample.tables = {each.match_id: [] for results in sample.latest.values() for each in results}
    for *columns, is_guest in db.query(_TABLES, {"matches": list(sample.tables)}):
        played = Played(*columns)
        sample.tables[played.match_id].append(played)
        if is_guest:
            sample.guests.add(played.player_id)
    _add_latest(sample, {rival for each in players for rival in farming.closest(each, sample)})
    return sample


def _add_latest(sample: Sample, players: Iterable[UUID]) -> None:
    wanted = [player for player in players if player not in sample.latest]
    sample.latest |= {player: [] for player in wanted}
    for columns in db.query(_LATEST, {"players": wanted}):
        played = Played(*columns)
        sample.latest[played.player_id].append(played)


class Forerunner(NamedTuple):
    attempt: Attempt
    same_address: bool

    @property
    def by_new_guest(self) -> bool:
        player = self.attempt.player
        if player is None or player.is_account:
            return False
        return player.created_at.date() == self.attempt.day_id


def forerunners(attempt: Attempt) -> list[Forerunner]:
    """Others' attempts that began before this one ended: from its address, or opening like it."""
    others = Attempt.objects.select_related("player__user", "match")
    before = {"created_at__lt": attempt.match.ended_at} if attempt.match.ended_at else {}
    found: dict[UUID, Forerunner] = {}
    if origin := origins.kept().filter(attempt=attempt).first():
        there = origins.kept().filter(day=origin.day, address=origin.address, **before)
        latest = there.exclude(player_id=origin.player_id).order_by("-created_at")
        ids = list(latest.values_list("attempt_id", flat=True)[: scouting.NEIGHBOURS])
        found = {each.pk: Forerunner(each, True) for each in others.filter(pk__in=ids)}
    if attempt.opening:
        alike = others.filter(day_id=attempt.day_id, opening=attempt.opening, **before)
        latest_alike = [
            each
            for each in alike.order_by("-created_at")[:ALIKE_READ]
            if each.pk != attempt.pk and (each.player is None or each.player != attempt.player)
        ]
        if len({each.player_id for each in latest_alike}) <= scouting.ALIKE_PLAYERS:
            for each in latest_alike[: scouting.ALIKE_PLAYERS]:
                found.setdefault(each.pk, Forerunner(each, False))
    return sorted(found.values(), key=lambda each: each.attempt.created_at)


def logs_of(attempts: Iterable[Attempt]) -> list[list[Entry]]:
    return log.entries_in([(each.pk, 0, scouting.EVENTS_READ) for each in attempts])
