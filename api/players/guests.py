"""A token without signing up."""

from typing import TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.shared.answers import Created
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, PersonName
from finalcard.common import limits
from finalcard.common.names import PlayerName
from finalcard.players import tokens
from finalcard.players.models import Player
from finalcard.players.rights import Right


class NewGuest(Body):
    name = PersonName(required=False, allow_null=True)


class SignedIn(TypedDict):
    token: str
    player: PlayerName


def signed_in(player: Player, token: str) -> Created[SignedIn]:
    return Created({"token": token, "player": {"id": player.id, "name": player.name}})


class Guests(Endpoint):
    open_methods = ("POST",)
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("create_guest", request=NewGuest)
    def post(self, request: Request) -> Created[SignedIn]:
        """Makes a player and gives their token, which is shown only this once."""
        name = self.body(NewGuest).get("name") or ""
        limits.spend(limits.NEW_PLAYERS, self.origin)
        return signed_in(*tokens.create_guest(name))


urlpatterns = routes(("guests", Guests))
