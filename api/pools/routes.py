"""The pools, where strangers are paired."""

from typing import Annotated, TypedDict

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from api.rooms.routes import RoomEndpoint
from api.shared.answers import Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body
from api.shared.paging import Page, listed
from finalcard.common import problems
from finalcard.engine.options import OptionsData, RulesetName
from finalcard.players import profiles
from finalcard.rooms import pooling, waiting
from finalcard.rooms.pools import POOLS, PoolId
from finalcard.rooms.viewing import ShownRoom
from finalcard.serving.lanes import Lane

POOL = OpenApiParameter("id", location="path", enum=list(POOLS))


class ShownPool(TypedDict):
    id: PoolId
    name: str
    seats: int
    ruleset: RulesetName
    options: OptionsData
    waiting: Annotated[int, "People, or programs if you are one. It includes you."]


class Pools(Endpoint):
    open_methods = ("GET",)

    @extend_schema("list_pools")
    def get(self, request: Request) -> Ok[Page[ShownPool]]:
        """The kinds of table at which you can play a stranger."""
        is_program = bool(self.player_id and profiles.load(self.player_id).program)
        counts = waiting.counts(programs=is_program)
        return listed(
            [
                {
                    "id": pool.id,
                    "name": pool.name,
                    "seats": pool.seats,
                    "ruleset": pool.ruleset,
                    "options": pool.setup().options.as_data(),
                    "waiting": counts.get(pool.id, 0),
                }
                for pool in POOLS.values()
            ]
        )


class JoinPool(RoomEndpoint):
    lanes = {"POST": Lane.NEW_TABLE}

    @extend_schema("join_pool", [POOL], request=None)
    def post(self, request: Request, id: str) -> Ok[ShownRoom]:
        """Puts you in a room, which starts by itself once it is full.

        Keep its stream open, or ask for it every few seconds, or you are not paired. You may be
        moved to another room, and this one's code then leads you there. Joining again gives the
        room that you have. While you have a match in another pool, it is 409 `match_running`.
        """
        self.body(Body)
        if id not in POOLS:
            raise problems.not_found("pool")
        return Ok(self.show(pooling.join(POOLS[id], self.visitor)))


urlpatterns = routes(("pools", Pools), ("pools/<str:id>/join", JoinPool))
