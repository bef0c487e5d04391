"""A player's results added up. Only sums and maxima, so the order of adding cannot matter.

Every function here needs the player locked.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

from django.db.models import Max

from finalcard.engine.outcomes import DRAW, LOSS, WIN
from finalcard.players.models import Player
from finalcard.records import challenges, leaderboard
from finalcard.records.models import ALL, Progress, Record, Result, Tally

Change = tuple[Result, int]  # 1 to add it, and -1 to take it away


def add(player: Player, results: Sequence[Result]) -> None:
    if results:
        _apply(player, [(result, 1) for result in results]).save()


def replace(player: Player, before: Result, after: Result) -> None:
    """Call it once `after` is stored. Its cost does not depend on how many results they have."""
    record = _apply(player, [(before, -1), (after, 1)])
    if before.best_round >= record.best_round:  # a maximum cannot be subtracted
        record.best_round = player.results.aggregate(best=Max("best_round"))["best"]
    record.save()


def recount(player: Player) -> None:
    for model in (Record, Tally, Progress):
        model._default_manager.filter(player=player).delete()
    add(player, list(player.results.all()))


def _apply(player: Player, changes: Sequence[Change]) -> Record:
    """The record that it returns is not yet saved."""
    record = Record.objects.filter(player=player).first() or Record(player=player)
    for result, sign in changes:
        record.wins += sign * (result.outcome == WIN)
        record.stand_in_wins += sign * (result.outcome == WIN and result.by_stand_in)
        record.draws += sign * (result.outcome == DRAW)
        record.losses += sign * (result.outcome == LOSS)
        record.rounds_won += sign * result.rounds_won
        record.best_round = max(record.best_round, result.best_round)
        record.daily_wins += sign * result.daily_win
        record.xp += sign * result.xp
    if ranked := [(result, sign) for result, sign in changes if result.ranked]:
        _apply_to_boards(player, ranked)
        record.xp += _apply_to_challenges(player, ranked)
    return record


def _apply_to_boards(player: Player, changes: Sequence[Change]) -> None:
    boards: dict[tuple[str, str], list[Change]] = defaultdict(list)
    for result, sign in changes:
        for board in product((ALL, leaderboard.week_of(result.ended_on)), (ALL, result.ruleset)):
            boards[board].append((result, sign))
    stored = player.tallies.filter(period__in={period for period, _ruleset in boards})
    before = {(tally.period, tally.ruleset): tally for tally in stored}
    tallies = []
    for (period, ruleset), changed in boards.items():
        tally = before.get((period, ruleset)) or Tally(
            player=player, period=period, ruleset=ruleset
        )
        tally.listed = player.is_listed
        for result, sign in changed:
            tally.played += sign
            tally.wins += sign * (result.outcome == WIN)
            tally.points += sign * result.points
        tallies.append(tally)
    Tally.objects.bulk_create(
        tallies,
        update_conflicts=True,
        unique_fields=["player", "period", "ruleset"],
        update_fields=["listed", "played", "wins", "points"],
    )
    if not all(tally.played for tally in tallies):
        stored.filter(played=0).delete()


def _apply_to_challenges(player: Player, changes: Sequence[Change]) -> int:
    """Returns the XP that is gained by the challenges completed, or lost by those undone."""
    stored = player.progress.filter(day__in={result.ended_on for result, _sign in changes})
    before = dict(stored.values_list("day", "feats"))
    sums = {result.ended_on: Counter(before.get(result.ended_on, {})) for result, _sign in changes}
    for result, sign in changes:
        sums[result.ended_on].update({feat: sign * count for feat, count in result.feats.items()})
    after = {day: +feats for day, feats in sums.items()}  # which drops the zeros
    Progress.objects.bulk_create(
        [Progress(player=player, day=day, feats=feats) for day, feats in after.items()],
        update_conflicts=True,
        unique_fields=["player", "day"],
        update_fields=["feats"],
    )
    if not all(after.values()):
        stored.filter(feats={}).delete()
    return sum(
        challenges.xp_earned(day, feats) - challenges.xp_earned(day, before.get(day, {}))
        for day, feats in after.items()
    )
