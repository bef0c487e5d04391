"""A token without signing up."""

from typing import Annotated, NotRequired, TypedDict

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
    recovery_code: NotRequired[
        Annotated[str, "On signing up, and in place of one that was used. It is shown only once."]
    ]


def signed_in(player: Player, token: str, recovery_code: str | None = None) -> Created[SignedIn]:
    told: SignedIn = {"token": token, "player": {"id": player.id, "name": player.name}}
    return Created({**told, "recovery_code": recovery_code} if recovery_code else told)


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
