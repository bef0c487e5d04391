"""Ratings as they are shown."""

from typing import Annotated, TypedDict
from uuid import UUID

from finalcard.ratings.models import Rating
from finalcard.ratings.skill import RANKED_MARGIN


class ShownRating(TypedDict):
    rating: int
    margin: Annotated[int, "The true rating is probably within this of `rating`."]
    played: Annotated[int, "Rated matches."]
    provisional: Annotated[bool, f"The margin is over {RANKED_MARGIN}, too wide to be ranked."]


Ratings = Annotated[dict[str, ShownRating], "By pool, for each in which they are rated."]


def ratings_of(player: UUID) -> Ratings:
    return {
        row.pool: {
            "rating": row.rating,
            "margin": row.skill.margin,
            "played": row.played,
            "provisional": not row.established,
        }
        for row in Rating.objects.filter(player_id=player).order_by("pool")
    }
