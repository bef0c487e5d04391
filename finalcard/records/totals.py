"""A player's results added up. Only sums and maxima, so the order of adding cannot matter.

Every function here needs the player locked.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import product

from finalcard.engine.outcomes import DRAW, LOSS, WIN
from finalcard.players.models import Player
from finalcard.records import challenges, leaderboard
from finalcard.records.models import ALL, Progress, Record, Result, Tally


def add(player: Player, results: Sequence[Result]) -> None:
    if not results:
        return
    record = Record.objects.filter(player=player).first() or Record(player=player)
    for result in results:
        record.wins += result.outcome == WIN
        record.stand_in_wins += result.outcome == WIN and result.by_stand_in
        record.draws += result.outcome == DRAW
        record.losses += result.outcome == LOSS
        record.rounds_won += result.rounds_won
        record.best_round = max(record.best_round, result.best_round)
        record.daily_wins += result.daily_win
        record.xp += result.xp
    if ranked := [result for result in results if result.ranked]:
        _add_to_boards(player, ranked)
        record.xp += _add_to_challenges(player, ranked)
    record.save()


def recount(player: Player) -> None:
    """For a result that has changed: a best round cannot be subtracted."""
    for model in (Record, Tally, Progress):
        model._default_manager.filter(player=player).delete()
    add(player, list(player.results.all()))


def _add_to_boards(player: Player, results: Sequence[Result]) -> None:
    boards: dict[tuple[str, str], list[Result]] = defaultdict(list)
    for result in results:
        for board in product((ALL, leaderboard.week_of(result.ended_on)), (ALL, result.ruleset)):
            boards[board].append(result)
    stored = player.tallies.filter(period__in={period for period, _ruleset in boards})
    before = {(tally.period, tally.ruleset): tally for tally in stored}
    tallies = []
    for (period, ruleset), added in boards.items():
        tally = before.get((period, ruleset)) or Tally(
            player=player, period=period, ruleset=ruleset
        )
        tally.listed = leaderboard.lists(player)
        tally.played += len(added)
        tally.wins += sum(result.outcome == WIN for result in added)
        tally.points += sum(result.points for result in added)
        tallies.append(tally)
    Tally.objects.bulk_create(
        tallies,
        update_conflicts=True,
        unique_fields=["player", "period", "ruleset"],
        update_fields=["listed", "played", "wins", "points"],
    )


def _add_to_challenges(player: Player, results: Sequence[Result]) -> int:
    """Returns the XP of the challenges that these results complete."""
    added: dict[date, Counter[str]] = defaultdict(Counter)
    for result in results:
        added[result.ended_on].update(result.feats)
    before = dict(player.progress.filter(day__in=list(added)).values_list("day", "feats"))
    after = {day: feats + Counter(before.get(day, {})) for day, feats in added.items()}
    Progress.objects.bulk_create(
        [Progress(player=player, day=day, feats=feats) for day, feats in after.items()],
        update_conflicts=True,
        unique_fields=["player", "day"],
        update_fields=["feats"],
    )
    return sum(
        challenges.xp_earned(day, feats) - challenges.xp_earned(day, before.get(day, {}))
        for day, feats in after.items()
    )
