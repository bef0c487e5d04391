"""Ratings as they stand."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet

from finalcard.players import programs, ranks, sanctions
from finalcard.ratings.models import Rating
from finalcard.ratings.skill import Skill

ORDER = ("-rating", "player_id")


def skills(pool: str, players: Collection[UUID]) -> dict[UUID, Skill]:
    """Whoever is not yet rated has the rating that everyone starts from."""
    rated = Rating.objects.filter(pool=pool, player__in=players)
    return dict.fromkeys(players, Skill()) | {row.player_id: row.skill for row in rated}


def of_players(pool: str, players: Collection[UUID]) -> dict[UUID, int]:
    return {player: skill.rating for player, skill in skills(pool, players).items()}


def board(pool: str, of_programs: bool = False, app: UUID | None = None) -> QuerySet[Rating]:
    ratings = Rating.objects.filter(ranks.entrants(app), pool=pool, established=True)
    ratings = programs.league(ratings, of_programs)
    return sanctions.in_good_standing(ratings).select_related("player__user")
