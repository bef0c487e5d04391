"""What the leaderboard and the Daily Match's standings share."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from rest_framework import serializers as s
from rest_framework.request import Request

from api.shared.fields import Shape
from api.shared.paging import page
from finalcard.players import ranks
from finalcard.players.models import Player

M = TypeVar("M", bound=Model)


class Competitor(Shape):
    id = s.UUIDField()
    name = s.CharField()
    username = s.CharField(allow_null=True, help_text="Unique, unlike `name`. Null for a guest.")
    demo = s.BooleanField(help_text="A bot that was made to fill an empty instance.")
    program = s.BooleanField(required=False, help_text="There, and true, if a program plays it.")


def programs_switch() -> s.BooleanField:
    return s.BooleanField(default=False, help_text="Ranks programs, in place of people.")


def competitor(player: Player) -> dict[str, Any]:
    return {
        "id": player.id,
        "name": player.public_name,
        "username": player.public_username,
        "demo": player.demo,
        **({"program": True} if player.program else {}),
    }


def ranked_page(
    request: Request,
    ranking: QuerySet[M],
    order: Sequence[str],
    shown: Callable[[M, int], dict[str, Any]],
    player_id: UUID | None,
) -> dict[str, Any]:
    """A page with each row's rank by the first of `order`, and the caller's own row as `me`."""
    measure, is_first = order[0].lstrip("-"), not request.query_params.get("cursor")
    rows, next_url = page(request, ranking, order)
    own = next(iter(ranking.filter(player_id=player_id)), None) if player_id else None
    return {
        "results": list(map(shown, rows, ranks.ranks_of(ranking, measure, rows, is_first))),
        "next": next_url,
        "me": own and shown(own, ranks.rank_of(ranking, measure, own)),
    }
