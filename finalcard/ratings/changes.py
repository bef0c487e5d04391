"""What each of a player's matches did to their rating, or why it did nothing, in words."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple, TypedDict
from uuid import UUID

from finalcard.engine.declaring import OneOf
from finalcard.matches.stored import StoredMatch
from finalcard.ratings import counting, places, skill
from finalcard.ratings.models import RatedSeat, Step

_WORDS = {
    counting.MET_OFTEN: "You have met too often. It counts again once you have both played others.",
    counting.NEWCOMER: f"A rival needs {counting.NEWCOMER_MATCHES} rated matches to count for you.",
    "no_result": "You neither beat nor lost to anyone who counts for your rating.",
    "voided": "An admin voided this match.",
}


class RatingChange(TypedDict):
    rating: Annotated[int, "After the match."]
    change: int
    margin: int
    played: Annotated[int, "Rated matches in the pool, up to this one."]


class OwnRatingChange(RatingChange):
    gave_up: Annotated[bool, "You gave up or left it to a stand-in, so it was rated as a loss."]


class Unrated(TypedDict):
    code: Annotated[str, OneOf(tuple(_WORDS))]
    detail: Annotated[str, "The reason, in words for the player."]


class Effect(NamedTuple):
    """Both `change` and `unrated` are None until the match is settled."""

    pool: str | None = None
    has_rivals: bool = False
    change: OwnRatingChange | None = None
    unrated: Unrated | None = None


def shown(step: Step) -> RatingChange:
    now = step.skill
    return {
        "rating": now.rating,
        "change": step.change,
        "margin": now.margin,
        "played": step.played,
    }


def of_matches(player: UUID, matches: Mapping[UUID, StoredMatch]) -> dict[UUID, Effect]:
    """By match, for those of a pool."""
    seats = list(RatedSeat.objects.filter(player=player, match__in=list(matches)))
    steps = Step.objects.filter(player=player, match__in=[seat.match_id for seat in seats])
    by_match = {step.match_id: step for step in steps}
    return {
        seat.match_id: _effect(seat, matches[seat.match_id], by_match.get(seat.match_id))
        for seat in seats
    }


def _effect(seat: RatedSeat, match: StoredMatch, step: Step | None) -> Effect:
    effect = Effect(seat.pool, bool(seat.rivals))
    if code := _objection(seat, match):
        return effect._replace(unrated={"code": code, "detail": _WORDS[code]})
    if step:
        gave_up = places.gave_up(match.state, seat.number)
        return effect._replace(change={**shown(step), "gave_up": gave_up})
    return effect


def _objection(seat: RatedSeat, match: StoredMatch) -> str | None:
    if match.voided:
        return "voided"
    if not seat.rivals:
        return seat.objection
    if not match.has_ended:
        return None
    _won, rivals = skill.compared(seat.number, places.of_seats(match.state), seat.rivals)
    return None if rivals else "no_result"
