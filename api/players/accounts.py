"""Signing up, in and out, and the caller's own profile."""

from typing import Annotated, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.players.guests import SignedIn, signed_in
from api.shared import shapes
from api.shared.answers import Created, NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Boolean, Integer, PersonName, Text
from api.shared.paging import Page, PageQuery, paged
from finalcard.accounts import erasure, signup
from finalcard.common import clock, limits, problems
from finalcard.engine.declaring import Between, Time
from finalcard.engine.options import MAX_SEATS, RulesetName
from finalcard.engine.setup import Level
from finalcard.players import accounts, profiles, rights
from finalcard.players.models import Token
from finalcard.players.rights import Right
from finalcard.players.tokens import Caller
from finalcard.records import xp
from finalcard.records.models import Record
from finalcard.rooms import membership
from finalcard.serving.lanes import Lane

_MODE = "A client's own name for a way to play."


def _password() -> Text:
    return Text(max_length=accounts.MAX_PASSWORD_LENGTH, trim_whitespace=False)


class Credentials(Body):
    username = Text(max_length=150)
    password = _password()


class PasswordChange(Body):
    current_password = _password()
    new_password = _password()


class HeldToken(TypedDict):
    id: UUID
    created_at: Time
    current: Annotated[bool, "It is the one that sent this request."]
    name: str | None
    scope: Annotated[str | None, "`read` or `play`; null if it has every right."]


class PreferenceChanges(Body):
    mode = Text(max_length=40, required=False, allow_null=True, help_text=_MODE)
    bot_level = shapes.level(required=False, allow_null=True)
    player_count = Integer(2, MAX_SEATS, required=False, allow_null=True)
    ruleset = shapes.ruleset(required=False, allow_null=True)


class Preferences(TypedDict):
    mode: Annotated[str | None, _MODE]
    bot_level: Level | None
    player_count: Annotated[int | None, Between(2, MAX_SEATS)]
    ruleset: RulesetName | None


class ProfileChanges(Body):
    name = PersonName(required=False, allow_blank=False)
    preferences = PreferenceChanges(required=False)
    program = Boolean(required=False, help_text="True says, for good, that a program plays it.")


class PlayerRecord(TypedDict):
    played: int
    wins: int
    stand_in_wins: Annotated[int, "Those in which a stand-in made over a quarter of the moves."]
    draws: int
    losses: int
    rounds_won: int
    best_round: Annotated[int, "The most points won in one round."]
    daily_wins: Annotated[int, "Ranked Daily Matches won."]


class Profile(TypedDict):
    id: UUID
    name: str
    username: Annotated[str | None, "Null for a guest."]
    program: bool
    created_at: Time
    record: PlayerRecord
    xp: int
    level: int
    level_xp: Annotated[int, "The XP at which this level began."]
    next_level_xp: Annotated[int, "The XP at which the next begins."]
    preferences: Preferences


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
    rights = {"POST": Right.ACCOUNT}

    @extend_schema("list_tokens", [PageQuery])
    def get(self, request: Request) -> Ok[Page[HeldToken]]:
        """Where you are signed in, newest first. The tokens themselves are not kept."""
        held = Token.objects.filter(player_id=self.caller.id)
        return paged(request, held, ["-id"], lambda token: shown_token(token, self.caller))

    @extend_schema("sign_in", request=Credentials)
    def post(self, request: Request) -> Created[SignedIn]:
        """Gives a new token for an account."""
        given = self.body(Credentials)
        limits.spend(limits.SIGN_INS, self.origin)
        return signed_in(*accounts.sign_in(given["username"], given["password"]))


def shown_token(token: Token, caller: Caller) -> HeldToken:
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

    @extend_schema("sign_out")
    def delete(self, request: Request) -> NoContent:
        """Revokes this token, with its tickets and streams. A guest cannot sign in again."""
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


class Me(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.PROFILE}

    @extend_schema("get_me")
    def get(self, request: Request) -> Ok[Profile]:
        """Your record, XP and preferences. A match counts a moment after it ends."""
        return Ok(_profile(self.caller.id))

    @extend_schema("update_me", request=ProfileChanges)
    def patch(self, request: Request) -> Ok[Profile]:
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
        return Ok(_profile(self.caller.id))

    @extend_schema("erase_me")
    def delete(self, request: Request) -> NoContent:
        """Erases you, for good. Your matches still replay and verify, without your name."""
        erasure.erase(self.caller.id)
        return NoContent()


def _profile(player_id: UUID) -> Profile:
    player = profiles.load(player_id)
    record = Record.objects.filter(player=player).first() or Record()
    level = xp.level_at(record.xp)
    return {
        "id": player.id,
        "name": player.name,
        "username": player.username,
        "program": player.program,
        "created_at": clock.stamp(player.created_at),
        "record": {
            "played": record.played,
            "wins": record.wins,
            "stand_in_wins": record.stand_in_wins,
            "draws": record.draws,
            "losses": record.losses,
            "rounds_won": record.rounds_won,
            "best_round": record.best_round,
            "daily_wins": record.daily_wins,
        },
        "xp": record.xp,
        "level": level,
        "level_xp": xp.needed_for(level),
        "next_level_xp": xp.needed_for(level + 1),
        "preferences": dict.fromkeys(Preferences.__annotations__) | player.preferences,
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
