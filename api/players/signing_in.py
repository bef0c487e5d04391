"""Signing up, in and out, and the password."""

from typing import Annotated, Any, TypedDict
from uuid import UUID

import orjson
from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request

from api.players.guests import SignedIn, signed_in
from api.shared.answers import Created, NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Text
from api.shared.paging import Page, PageQuery, paged
from finalcard.accounts import signup
from finalcard.common import clock, limits
from finalcard.engine.declaring import Time
from finalcard.players import accounts, idempotency, profiles, recovery, rights
from finalcard.players.idempotency import Reply
from finalcard.players.models import Token
from finalcard.players.rights import Right
from finalcard.players.tokens import Caller
from finalcard.serving.lanes import Lane


def _password(**rest: Any) -> Text:
    return Text(max_length=accounts.MAX_PASSWORD_LENGTH, trim_whitespace=False, **rest)


class Credentials(Body):
    username = Text(max_length=150)
    password = _password()


class SignIn(Body):
    """Give `username` and `password`, or else `recovery_code`."""

    username = Text(max_length=150, required=False)
    password = _password(required=False)
    recovery_code = Text(max_length=200, required=False)
    new_password = _password(
        required=False,
        allow_null=True,
        help_text="With an account's `recovery_code`. It revokes all the other tokens.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        by_code = "recovery_code" in attrs
        stray = ("username", "password") if by_code else ("new_password",)
        errors = {name: [self.__doc__] for name in stray if attrs.get(name)}
        missing = () if by_code else {"username", "password"} - attrs.keys()
        if errors := errors | {name: ["This field is required."] for name in sorted(missing)}:
            raise ValidationError(errors)
        return attrs


class PasswordChange(Body):
    current_password = _password()
    new_password = _password()


class HeldToken(TypedDict):
    id: UUID
    created_at: Time
    current: Annotated[bool, "It is the one that sent this request."]
    name: str | None
    scope: Annotated[str | None, "`read` or `play`; null if it has every right."]
    app: Annotated[bool, "It stands for the app that you claimed this player from."]


class Accounts(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.COSTLY}
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("sign_up", request=Credentials)
    def post(self, request: Request) -> Created[SignedIn]:
        """Makes an account. Sent with a guest's token, it keeps that guest's id and history."""
        given = self.body(Credentials)
        limits.spend(limits.NEW_PLAYERS, self.origin)
        return signed_in(*signup.sign_up(given["username"], given["password"], self.player_id))


class Tokens(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.COSTLY}
    open_to_banned = ("POST",)
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("list_tokens", [PageQuery])
    def get(self, request: Request) -> Ok[Page[HeldToken]]:
        """Where you are signed in, newest first. The tokens themselves are not kept."""
        held = Token.objects.filter(player_id=self.caller.id)
        held = held.exclude(
            key__isnull=False, scope=rights.PLAY
        )  # the app's grant stands for these
        return paged(request, held, ["-id"], lambda token: shown_token(token, self.caller))

    @extend_schema("sign_in", request=SignIn)
    def post(self, request: Request) -> Created[SignedIn]:
        """Gives a new token, for a password or a recovery code.

        A code works once, and the answer holds the next. So send an `Idempotency-Key` with it, even
        without a token: a repeat then gets the same answer.
        """
        given = self.body(SignIn)
        limits.spend(limits.SIGN_INS, self.origin)
        if "recovery_code" in given:
            return self._recover(recovery.read(given["recovery_code"]), given.get("new_password"))
        return signed_in(*accounts.sign_in(given["username"], given["password"]))

    @transaction.atomic
    def _recover(self, code: str, new_password: str | None) -> Any:
        """The code stands for the caller, under whom a first answer is kept."""
        holder = recovery.holder_of(code, self.origin)
        profiles.put_off_erasure(holder)
        if (key := self.request.headers.get("Idempotency-Key")) is None:
            return signed_in(*recovery.use(holder, code, new_password, self.origin))
        claim = idempotency.claim(holder, key, orjson.dumps([code, new_password]))
        claim = claim._replace(key=f"{key}\t")  # apart from the keys that they send with a token
        idempotency.wait_for(claim)
        if first := idempotency.first_answer(claim):
            return self._repeat(first)
        answer = signed_in(*recovery.use(holder, code, new_password, self.origin))
        idempotency.keep(claim, Reply(answer.status_code, answer.content))
        return answer


def shown_token(token: Token, caller: Caller) -> HeldToken:
    return {
        "id": token.handle,
        "created_at": clock.stamp(token.created_at),
        "current": token.id == caller.token_id,
        "name": token.name or None,
        "scope": {rights.FULL: None, rights.GRANT: rights.PLAY}.get(token.scope, token.scope),
        "app": token.scope == rights.GRANT,
    }


class CurrentToken(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.READ}

    @extend_schema("sign_out")
    def delete(self, request: Request) -> NoContent:
        """Revokes this token, with its tickets and streams. A guest then needs a recovery code."""
        accounts.revoke_current(self.caller)
        return NoContent()


class OtherTokens(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.ACCOUNT}

    @extend_schema("revoke_other_tokens")
    def delete(self, request: Request) -> NoContent:
        """Signs you out everywhere else."""
        accounts.revoke_others(self.caller)
        return NoContent()


class OneToken(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.READ}

    @extend_schema("revoke_token")
    def delete(self, request: Request, id: UUID) -> NoContent:
        """Revokes one of the tokens that `GET /tokens` lists."""
        accounts.revoke(self.caller, id)
        return NoContent()


class Password(Endpoint):
    lanes = {"POST": Lane.COSTLY}
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("change_password", request=PasswordChange)
    def post(self, request: Request) -> NoContent:
        """Changes your password, and revokes your other tokens."""
        given = self.body(PasswordChange)
        limits.spend(limits.SIGN_INS, self.origin)
        accounts.change_password(self.caller, given["current_password"], given["new_password"])
        return NoContent()


urlpatterns = routes(
    ("me/password", Password),
    ("accounts", Accounts),
    ("tokens", Tokens),
    ("tokens/current", CurrentToken),
    ("tokens/others", OtherTokens),
    ("tokens/<uuid:id>", OneToken),
)
