"""What is held about a person's ratings."""

from uuid import UUID

from finalcard.common.rows import Parts, rows
from finalcard.ratings.models import RatedSeat, Rating, Step


def disclose(player: UUID) -> Parts:
    return {
        "ratings": rows(
            Rating.objects.filter(player=player).order_by("pool"),
            *("pool", "rating", "mu", "sigma", "played", "wins", "established", "listed"),
        ),
        "rated_seats": rows(
            RatedSeat.objects.filter(player=player).order_by("created_at"),
            *("match", "number", "pool", "mu", "sigma", "rivals", "objection"),
        ),
        "rating_changes": rows(
            Step.objects.filter(player=player).order_by("ended_at", "match_id"),
            *("match", "pool", "ended_at", "won", "change", "mu", "sigma", "played"),
        ),
    }
