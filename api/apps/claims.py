"""A way out for an app's players: the app makes a link, and the person signs up with it."""

from typing import Annotated, TypedDict

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.apps.routes import REF, AppEndpoint
from api.players.guests import SignedIn, signed_in
from api.players.profile import PlayerRecord, profile_of
from api.players.signing_in import Credentials
from api.shared.answers import Created, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Boolean, Text
from finalcard.accounts import claims
from finalcard.common import clock, limits
from finalcard.engine.declaring import Time, Url
from finalcard.integrations import registry
from finalcard.players.rights import Right
from finalcard.serving.lanes import Lane


class MadeClaimLink(TypedDict):
    url: Annotated[Url, "Whoever opens it gets the player, so send it to that person alone."]
    expires_at: Time


class ClaimSecret(Body):
    secret = Text(max_length=200, help_text="What follows `#/claim/` in the link.")


class NewClaim(ClaimSecret, Credentials):
    keep_app = Boolean(default=True, help_text="Lets the app go on playing for you.")


class Claimable(TypedDict):
    app: Annotated[str, "Its name."]
    name: str
    level: int
    record: PlayerRecord


class ClaimLinks(AppEndpoint):
    @extend_schema("create_claim_link", [REF], None)
    def post(self, request: Request, ref: str) -> Created[MadeClaimLink]:
        """A link at which the person turns this player into an account. It replaces the last."""
        player = registry.own_player(self.caller.id, ref)
        secret, link = claims.make_link(player.id, self.caller.token_id)
        # In the fragment, which reaches no server's log.
        url = f"{request.build_absolute_uri('/')}#/claim/{secret}"
        return Created({"url": url, "expires_at": clock.stamp(link.created_at + claims.LINK_LASTS)})


class Lookup(Endpoint):
    open_methods = ("POST",)
    rights = {"POST": Right.READ}

    @extend_schema("look_up_claim", request=ClaimSecret)
    def post(self, request: Request) -> Ok[Claimable]:
        """Whose claim link this is. Asking does not use it up."""
        player = claims.player_of(self.body(ClaimSecret)["secret"])
        shown = profile_of(player.id)
        return Ok(
            {
                "app": str(player.app),
                "name": shown["name"],
                "level": shown["level"],
                "record": shown["record"],
            }
        )


class Claims(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.COSTLY}
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("claim_player", request=NewClaim)
    def post(self, request: Request) -> Created[SignedIn]:
        """Signs up as the player that a claim link is for, whoever's token is sent."""
        given = self.body(NewClaim)
        limits.spend(limits.NEW_PLAYERS, self.origin)
        return signed_in(*claims.claim(**given))


urlpatterns = routes(
    ("app/players/<str:ref>/claim", ClaimLinks), ("claims", Claims), ("claims/lookup", Lookup)
)
