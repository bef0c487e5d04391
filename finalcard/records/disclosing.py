"""What is held about a person's results, and the totals made of them."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.records.models import Progress, Result, Tally


def disclose(player: UUID) -> Parts:
    return {
        "results": rows(
            Result.objects.filter(player=player).order_by("ended_on", "match_id"),
            *("match", "ruleset", "ended_on", "outcome", "rounds_won", "best_round", "ranked"),
            *("daily_win", "points", "xp", "feats", "by_stand_in"),
            *("moves", "moved_for", "chances", "declined"),
        ),
        "leaderboards": rows(
            Tally.objects.filter(player=player).order_by("period", "ruleset"),
            *("period", "ruleset", "listed", "played", "wins", "points"),
        ),
        "challenges": rows(Progress.objects.filter(player=player).order_by("day"), "day", "feats"),
    }
