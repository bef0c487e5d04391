"""What is held about a person's Daily Matches."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.daily.models import Attempt, Origin, Standing


def disclose(player: UUID) -> Parts:
    return {
        "daily_attempts": rows(
            Attempt.objects.filter(player=player).order_by("created_at"),
            *("match", "day", "practice", "created_at"),
        ),
        "daily_standings": rows(
            Standing.objects.filter(player=player).order_by("day"),
            *("match", "day", "won", "score", "rounds", "finished_at"),
        ),
        "daily_addresses": rows(
            Origin.objects.filter(player=player).order_by("created_at"),
            *("day", "created_at"),
            address_hash="address",
        ),
    }
