"""A token without signing up."""

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.shared.endpoint import Endpoint, answer, routes
from api.shared.fields import Body, PersonName, Shape
from finalcard.common import limits
from finalcard.players import tokens
from finalcard.players.models import Player
from finalcard.players.rights import Right


class NewGuest(Body):
    name = PersonName(required=False, allow_null=True)


class PlayerName(Shape):
    id = s.UUIDField()
    name = s.CharField()


class SignedIn(Shape):
    token = s.CharField()
    player = PlayerName()


def signed_in(player: Player, token: str) -> HttpResponse:
    return answer({"token": token, "player": {"id": player.id, "name": player.name}}, 201)


class Guests(Endpoint):
    open_methods = ("POST",)
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("create_guest", request=NewGuest, responses={201: SignedIn})
    def post(self, request: Request) -> HttpResponse:
        """Makes a player and gives their token, which is shown only this once."""
        name = self.body(NewGuest).get("name") or ""
        limits.spend(limits.NEW_PLAYERS, self.origin)
        return signed_in(*tokens.create_guest(name))


urlpatterns = routes(("guests", Guests))
