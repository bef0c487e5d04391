"""Tokens for other people's clients, which then need no password."""

from typing import Annotated

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.players.signing_in import HeldToken, shown_token
from api.shared.answers import Created
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, PersonName, Word
from finalcard.players import accounts, rights
from finalcard.players.rights import Right


class NewToken(Body):
    name = PersonName(allow_blank=False, help_text="What it is for, to know it by later.")
    scope = Word(
        "scope", rights.CHOSEN_SCOPES, help_text="`play` also plays, chats and uses rooms."
    )


class MadeToken(HeldToken):
    token: Annotated[str, "It is shown only this once."]


class MyTokens(Endpoint):
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("create_token", request=NewToken)
    def post(self, request: Request) -> Created[MadeToken]:
        """Makes a token that cannot sign up, rename, erase, or make or revoke other tokens."""
        token, held = accounts.make_token(self.caller, **self.body(NewToken))
        return Created({"token": token, **shown_token(held, self.caller)})


urlpatterns = routes(("me/tokens", MyTokens))
