"""The players whom the caller has blocked."""

from typing import TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.shared.answers import NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.paging import Page, PageQuery, paged
from finalcard.common import clock
from finalcard.engine.declaring import Time
from finalcard.invites.viewing import NamedPlayer, named
from finalcard.players import blocks
from finalcard.players.models import Block


class ShownBlock(TypedDict):
    player: NamedPlayer
    created_at: Time


def _shown(block: Block) -> ShownBlock:
    return {"player": named(block.blocked), "created_at": clock.stamp(block.created_at)}


class Blocks(Endpoint):
    @extend_schema("list_blocks", [PageQuery])
    def get(self, request: Request) -> Ok[Page[ShownBlock]]:
        """Whom you have blocked, the latest first."""
        mine = blocks.made_by(self.caller.id).select_related("blocked__user")
        return paged(request, mine, ["-created_at", "-blocked_id"], _shown)


class OneBlock(Endpoint):
    @extend_schema("block_player", request=None)
    def put(self, request: Request, id: UUID) -> NoContent:
        """No pool pairs the two of you, and their invitations do not reach you. They are not told.

        It works on a guest too. A repeat changes nothing.
        """
        blocks.block(self.caller.id, id)
        return NoContent()

    @extend_schema("unblock_player")
    def delete(self, request: Request, id: UUID) -> NoContent:
        """Lifts your block, if there is one."""
        blocks.unblock(self.caller.id, id)
        return NoContent()


urlpatterns = routes(("me/blocks", Blocks), ("me/blocks/<uuid:id>", OneBlock))
