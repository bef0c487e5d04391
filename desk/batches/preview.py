"""Saying beforehand what a batch would change."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

from desk.batches import running
from desk.models import OPEN, Case
from desk.shared.clearance import Staff
from finalcard.daily import standings
from finalcard.daily.models import Standing
from finalcard.engine.outcomes import LOSS, WIN
from finalcard.matches.models import Match, Seat
from finalcard.players import ranks
from finalcard.players.models import Player
from finalcard.records.models import ALL, Result, Tally


class Chosen(NamedTuple):
    match: Match
    obstacle: str | None  # why it will be left as it is
    results: list[Result]
    rank: int | None  # in its day's standings
    open_cases: int


@dataclass(slots=True)
class Change:
    """What one player would lose."""

    player: Player
    line: Tally | None  # theirs on the leaderboard of all time
    results: list[Result] = field(default_factory=list)

    @property
    def wins(self) -> int:
        return sum(result.outcome == WIN for result in self.results)

    @property
    def losses(self) -> int:
        return sum(result.outcome == LOSS for result in self.results)

    @property
    def xp(self) -> int:
        return sum(result.xp for result in self.results)

    @property
    def line_after(self) -> Tally | None:
        ranked = [result for result in self.results if result.ranked]
        if not self.line or self.line.played <= len(ranked):
            return None
        wins = self.line.wins - sum(result.outcome == WIN for result in ranked)
        return Tally(wins=wins, points=self.line.points - sum(result.points for result in ranked))


def choose(player: Player, match_ids: Collection[UUID], staff: Staff) -> list[Chosen]:
    """Newest first. Only matches that the player has a seat in count."""
    seats = Seat.objects.filter(player=player, match_id__in=match_ids)
    matches = Match.objects.filter(id__in=seats.values("match_id")).order_by("-created_at")
    waiting = Counter(Case.objects.filter(match__in=match_ids, status=OPEN).values_list("match"))
    return [
        Chosen(
            match,
            running.obstacle(match, staff),
            list(match.results.all()),
            _rank(match),
            waiting[match.id,],
        )
        for match in matches.select_related("standing").prefetch_related("seats", "results__player")
    ]


def changes(chosen: list[Chosen]) -> list[Change]:
    results = [result for each in chosen if not each.obstacle for result in each.results]
    players = {result.player_id: result.player for result in results}
    lines = Tally.objects.filter(player_id__in=players, period=ALL, ruleset=ALL, listed=True)
    line_of = {line.player_id: line for line in lines}
    found = {id: Change(player, line_of.get(id)) for id, player in players.items()}
    for result in results:
        found[result.player_id].results.append(result)
    return sorted(found.values(), key=lambda change: -change.wins)


def _rank(match: Match) -> int | None:
    standing: Standing | None = getattr(match, "standing", None)
    if standing is None:
        return None
    ranking = standings.of_day(standing.day_id, of_programs=standing.player.program)
    return ranks.rank_of(ranking, "merit", standing)
