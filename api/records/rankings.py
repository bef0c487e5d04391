"""What the leaderboard and the Daily Match's standings share."""

from collections.abc import Callable, Sequence
from typing import Annotated, Generic, NotRequired, TypedDict, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from rest_framework import serializers as s
from rest_framework.request import Request

from api.shared.paging import Page, page
from finalcard.players import ranks
from finalcard.players.models import Player

M = TypeVar("M", bound=Model)
T = TypeVar("T")


class Competitor(TypedDict):
    id: UUID
    name: str
    username: Annotated[str | None, "Unique, unlike `name`. Null for a guest."]
    demo: Annotated[bool, "A bot that was made to fill an empty instance."]
    program: NotRequired[Annotated[bool, "There, and true, if a program plays it."]]


class Ranked(Page[T], Generic[T]):
    me: Annotated[T | None, "Your own line, on whichever page it is."]


def programs_switch() -> s.BooleanField:
    return s.BooleanField(default=False, help_text="Ranks programs, in place of people.")


def competitor(player: Player) -> Competitor:
    shown: Competitor = {
        "id": player.id,
        "name": player.public_name,
        "username": player.public_username,
        "demo": player.demo,
    }
    return {**shown, "program": True} if player.program else shown


def ranked_page(
    request: Request,
    ranking: QuerySet[M],
    order: Sequence[str],
    shown: Callable[[M, int], T],
    player_id: UUID | None,
) -> Ranked[T]:
    """A page with each row's rank by the first of `order`, and the caller's own row as `me`."""
    measure, is_first = order[0].lstrip("-"), not request.query_params.get("cursor")
    rows, next_url = page(request, ranking, order)
    own = next(iter(ranking.filter(player_id=player_id)), None) if player_id else None
    return {
        "results": list(map(shown, rows, ranks.ranks_of(ranking, measure, rows, is_first))),
        "next": next_url,
        "me": shown(own, ranks.rank_of(ranking, measure, own)) if own else None,
    }
