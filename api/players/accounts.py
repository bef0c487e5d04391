"""Signing up, in and out, and the caller's own profile."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request

from api.players.guests import SignedIn, signed_in
from api.shared import shapes
from api.shared.endpoint import Endpoint, answer, no_content, routes
from api.shared.fields import Body, Boolean, Integer, PersonName, Shape, Text
from api.shared.paging import PageQuery, list_of, paged
from finalcard.accounts import erasure, signup
from finalcard.common import clock, limits, problems
from finalcard.engine.options import MAX_SEATS
from finalcard.players import accounts, profiles, rights
from finalcard.players.models import Token
from finalcard.players.rights import Right
from finalcard.players.tokens import Caller
from finalcard.records import xp
from finalcard.records.models import Record
from finalcard.rooms import membership
from finalcard.serving.lanes import Lane


def _password() -> Text:
    return Text(max_length=accounts.MAX_PASSWORD_LENGTH, trim_whitespace=False)


class Credentials(Body):
    username = Text(max_length=150)
    password = _password()


class PasswordChange(Body):
    current_password = _password()
    new_password = _password()


class HeldToken(Shape):
    id = s.UUIDField()
    created_at = s.DateTimeField()
    current = s.BooleanField(help_text="It is the one that sent this request.")
    name = s.CharField(allow_null=True)
    scope = s.CharField(allow_null=True, help_text="`read` or `play`; null if it has every right.")


def _preference_fields(required: bool) -> dict[str, Any]:
    unset: dict[str, Any] = {"required": required, "allow_null": True}
    return {
        "mode": Text(max_length=40, help_text="A client's own name for a way to play.", **unset),
        "bot_level": shapes.level(**unset),
        "player_count": Integer(2, MAX_SEATS, **unset),
        "ruleset": shapes.ruleset(**unset),
    }


Preferences: Any = type("Preferences", (Shape,), _preference_fields(required=True))
PreferenceChanges: Any = type("PreferenceChanges", (Body,), _preference_fields(required=False))
_NO_PREFERENCES = dict.fromkeys(_preference_fields(required=True))


class ProfileChanges(Body):
    name = PersonName(required=False, allow_blank=False)
    preferences = PreferenceChanges(required=False)
    program = Boolean(required=False, help_text="True says, for good, that a program plays it.")


class PlayerRecord(Shape):
    played = s.IntegerField()
    wins = s.IntegerField()
    draws = s.IntegerField()
    losses = s.IntegerField()
    rounds_won = s.IntegerField()
    best_round = s.IntegerField(help_text="The most points won in one round.")
    daily_wins = s.IntegerField(help_text="Ranked Daily Matches won.")


class Profile(Shape):
    id = s.UUIDField()
    name = s.CharField()
    username = s.CharField(allow_null=True, help_text="Null for a guest.")
    program = s.BooleanField()
    created_at = s.DateTimeField()
    record = PlayerRecord()
    xp = s.IntegerField()
    level = s.IntegerField()
    level_xp = s.IntegerField(help_text="The XP at which this level began.")
    next_level_xp = s.IntegerField(help_text="The XP at which the next begins.")
    preferences = Preferences()


class Accounts(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.COSTLY}
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("sign_up", request=Credentials, responses={201: SignedIn})
    def post(self, request: Request) -> HttpResponse:
        """Makes an account. Sent with a guest's token, it keeps that guest's id and history."""
        given = self.body(Credentials)
        limits.spend(limits.NEW_PLAYERS, self.origin)
        return signed_in(*signup.sign_up(given["username"], given["password"], self.player_id))


class Tokens(Endpoint):
    open_methods = ("POST",)
    lanes = {"POST": Lane.COSTLY}
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("list_tokens", [PageQuery], responses=list_of(HeldToken))
    def get(self, request: Request) -> HttpResponse:
        """Where you are signed in, newest first. The tokens themselves are not kept."""
        held = Token.objects.filter(player_id=self.caller.id)
        return paged(request, held, ["-id"], lambda token: shown_token(token, self.caller))

    @extend_schema("sign_in", request=Credentials, responses={201: SignedIn})
    def post(self, request: Request) -> HttpResponse:
        """Gives a new token for an account."""
        given = self.body(Credentials)
        limits.spend(limits.SIGN_INS, self.origin)
        return signed_in(*accounts.sign_in(given["username"], given["password"]))


def shown_token(token: Token, caller: Caller) -> dict[str, Any]:
    return {
        "id": token.handle,
        "created_at": clock.stamp(token.created_at),
        "current": token.id == caller.token_id,
        "name": token.name or None,
        "scope": token.scope if token.scope != rights.FULL else None,
    }


class CurrentToken(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.READ}

    @extend_schema("sign_out", responses={204: None})
    def delete(self, request: Request) -> HttpResponse:
        """Revokes this token, with its tickets and streams. A guest cannot sign in again."""
        accounts.revoke_current(self.caller)
        return no_content()


class OtherTokens(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.ACCOUNT}

    @extend_schema("revoke_other_tokens", responses={204: None})
    def delete(self, request: Request) -> HttpResponse:
        """Signs you out everywhere else."""
        accounts.revoke_others(self.caller)
        return no_content()


class OneToken(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.READ}

    @extend_schema("revoke_token", responses={204: None})
    def delete(self, request: Request, id: UUID) -> HttpResponse:
        """Revokes one of the tokens that `GET /tokens` lists."""
        accounts.revoke(self.caller, id)
        return no_content()


class Password(Endpoint):
    lanes = {"POST": Lane.COSTLY}
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("change_password", request=PasswordChange, responses={204: None})
    def post(self, request: Request) -> HttpResponse:
        """Changes your password, and revokes your other tokens."""
        given = self.body(PasswordChange)
        limits.spend(limits.SIGN_INS, self.origin)
        accounts.change_password(self.caller, given["current_password"], given["new_password"])
        return no_content()


class Me(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.PROFILE}

    @extend_schema("get_me", responses=Profile)
    def get(self, request: Request) -> HttpResponse:
        """Your record, XP and preferences. A match counts a moment after it ends."""
        return answer(_profile(self.caller.id))

    @extend_schema("update_me", request=ProfileChanges, responses=Profile)
    def patch(self, request: Request) -> HttpResponse:
        """Changes what is given and keeps the rest. Null clears a preference.

        An account cannot take a name that looks like another account's, or a bot's.
        """
        given = self.body(ProfileChanges)
        if given.keys() - {"preferences"}:
            rights.require(self.caller.scope, Right.PROFILE)
        if given.get("program") is False and profiles.load(self.caller.id).program:
            raise problems.invalid("program", "A program's account stays one for good.")
        preferences = given.get("preferences", {})
        profiles.change(self.caller.id, given.get("name"), preferences, signup.RESERVED_NAMES)
        if given.get("program"):
            profiles.declare_program(self.caller.id)
        if "name" in given:
            membership.show_new_name(self.caller.id)
        return answer(_profile(self.caller.id))

    @extend_schema("erase_me", responses={204: None})
    def delete(self, request: Request) -> HttpResponse:
        """Erases you, for good. Your matches still replay and verify, without your name."""
        erasure.erase(self.caller.id)
        return no_content()


def _profile(player_id: UUID) -> dict[str, Any]:
    player = profiles.load(player_id)
    record = Record.objects.filter(player=player).first() or Record()
    level = xp.level_at(record.xp)
    return {
        "id": player.id,
        "name": player.name,
        "username": player.username,
        "program": player.program,
        "created_at": clock.stamp(player.created_at),
        "record": {name: getattr(record, name) for name in PlayerRecord._declared_fields},
        "xp": record.xp,
        "level": level,
        "level_xp": xp.needed_for(level),
        "next_level_xp": xp.needed_for(level + 1),
        "preferences": _NO_PREFERENCES | player.preferences,
    }


urlpatterns = routes(
    ("me", Me),
    ("me/password", Password),
    ("accounts", Accounts),
    ("tokens", Tokens),
    ("tokens/current", CurrentToken),
    ("tokens/others", OtherTokens),
    ("tokens/<uuid:id>", OneToken),
)
