"""The caller's own profile, and its erasure."""

from typing import Annotated, TypedDict
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from api.records.ratings import Ratings, ratings_of
from api.shared import shapes
from api.shared.answers import NoContent, Ok
from api.shared.endpoint import Endpoint, routes
from api.shared.fields import Body, Boolean, Integer, PersonName, Text
from finalcard.accounts import erasure, signup
from finalcard.common import clock, problems
from finalcard.engine.declaring import Between, Time
from finalcard.engine.options import MAX_SEATS, RulesetName
from finalcard.engine.setup import Level
from finalcard.players import profiles, rights
from finalcard.players.rights import Right
from finalcard.records import xp
from finalcard.records.models import Record
from finalcard.rooms import membership

_MODE = "A client's own name for a way to play."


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
    accepts_invites = Boolean(required=False)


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
    ratings: Ratings
    xp: int
    level: int
    level_xp: Annotated[int, "The XP at which this level began."]
    next_level_xp: Annotated[int, "The XP at which the next begins."]
    preferences: Preferences
    accepts_invites: bool


class Me(Endpoint):
    open_to_banned = ("DELETE",)
    rights = {"DELETE": Right.PROFILE}

    @extend_schema("get_me")
    def get(self, request: Request) -> Ok[Profile]:
        """Your record, ratings, XP and preferences. A match counts a moment after it ends."""
        return Ok(profile_of(self.caller.id))

    @extend_schema("update_me", request=ProfileChanges)
    def patch(self, request: Request) -> Ok[Profile]:
        """Changes what is given and keeps the rest. Null clears a preference.

        An account cannot take a name that looks like another account's, or a bot's.
        """
        given = self.body(ProfileChanges)
        if given.keys() - {"preferences", "accepts_invites"}:
            rights.require(self.caller.scope, Right.PROFILE)
        if given.get("program") is False and profiles.load(self.caller.id).program:
            raise problems.invalid("program", "A program's account stays one for good.")
        preferences = given.get("preferences", {})
        name, by_app = given.get("name"), bool(self.caller.app)
        profiles.change(self.caller.id, name, preferences, signup.RESERVED_NAMES, by_app=by_app)
        if given.get("program"):
            profiles.declare_program(self.caller.id)
        if "accepts_invites" in given:
            profiles.set_accepts_invites(self.caller.id, given["accepts_invites"])
        if "name" in given:
            membership.show_new_name(self.caller.id)
        return Ok(profile_of(self.caller.id))

    @extend_schema("erase_me")
    def delete(self, request: Request) -> NoContent:
        """Erases you, for good. Your matches still replay and verify, without your name."""
        erasure.erase(self.caller.id, by_app=bool(self.caller.app))
        return NoContent()


def profile_of(player_id: UUID) -> Profile:
    player = profiles.load(player_id)
    record = Record.objects.filter(player=player).first() or Record()
    level = xp.level_at(record.xp)
    return {
        "id": player.id,
        "name": player.name,
        "username": player.username,
        "program": player.program,
        "created_at": clock.stamp(player.created_at),
        "record": shown_record(record),
        "ratings": ratings_of(player.id),
        "xp": record.xp,
        "level": level,
        "level_xp": xp.needed_for(level),
        "next_level_xp": xp.needed_for(level + 1),
        "preferences": dict.fromkeys(Preferences.__annotations__) | player.preferences,
        "accepts_invites": player.accepts_invites,
    }


def shown_record(record: Record) -> PlayerRecord:
    return {
        "played": record.played,
        "wins": record.wins,
        "stand_in_wins": record.stand_in_wins,
        "draws": record.draws,
        "losses": record.losses,
        "rounds_won": record.rounds_won,
        "best_round": record.best_round,
        "daily_wins": record.daily_wins,
    }


urlpatterns = routes(("me", Me))
