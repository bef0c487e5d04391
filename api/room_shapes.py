"""What the room routes take and give."""

from typing import Any
from uuid import UUID

from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from api import shapes
from api.fields import Body, Integer, Shape, Text
from api.guests import PlayerName
from finalcard.engine.options import MAX_SEATS, RULESETS
from finalcard.engine.setup import LEVELS
from finalcard.rooms.chat import MAX_TEXT_LENGTH
from finalcard.rooms.history import EVENT_TYPES
from finalcard.rooms.models import ROOM_STATUSES
from finalcard.rooms.seating import TEAMS


class NewRoom(Body):
    ruleset = shapes.ruleset(required=False)
    options = shapes.OptionOverrides(required=False)
    size = Integer(2, MAX_SEATS, required=False, help_text="Seats; 4 in a new room.")
    bot_level = shapes.level(required=False, help_text="Of the bots that fill empty seats.")
    bot_delay_ms = shapes.bot_delay_ms(required=False)


class RoomChanges(NewRoom):
    teams = s.DictField(
        child=Integer(min(TEAMS), max(TEAMS)),
        required=False,
        help_text="Members' ids, each with a team. If that overfills a team, its latest other"
        " member changes sides.",
    )

    def validate_teams(self, teams: dict[str, Any]) -> dict[UUID, int]:
        try:
            return {UUID(player): team for player, team in teams.items()}
        except ValueError:
            raise ValidationError("Each key is a member's id.") from None


class RoomMember(Shape):
    id = s.UUIDField(help_text="The player's id.")
    name = s.CharField(help_text="Numbered if it looks like a bot's or another member's.")
    team = s.IntegerField(allow_null=True, help_text="0 or 1 with the `teams` option.")


class Room(Shape):
    code = s.CharField()
    invite_url = s.URLField()
    version = s.IntegerField(help_text="The `seq` of the room's last event.")
    status = s.ChoiceField(ROOM_STATUSES, help_text="`closed` once its last member has left.")
    match = s.UUIDField(allow_null=True, help_text="The latest match, running or ended.")
    host = s.UUIDField(allow_null=True, help_text="A member's id; null only once closed.")
    members = RoomMember(many=True)
    ruleset = s.ChoiceField(list(RULESETS))
    options = shapes.Options()
    size = s.IntegerField()
    bot_level = s.ChoiceField(LEVELS)
    bot_delay_ms = s.IntegerField()


class NewChatMessage(Body):
    text = Text(max_length=MAX_TEXT_LENGTH)


class ChatMessage(Shape):
    seq = s.IntegerField(help_text="Its id on the room's stream.")
    at = s.DateTimeField()
    player = PlayerName()
    text = s.CharField(help_text="Plain text, never markup.")


class RoomEventData(Shape):
    player = PlayerName(required=False, help_text="In `chat`, `host_changed` and `member_…`.")
    text = s.CharField(required=False, help_text="In `chat`.")
    match = s.UUIDField(required=False, help_text="In `match_started`.")


class RoomEvent(Shape):
    seq = s.IntegerField()
    type = s.ChoiceField(EVENT_TYPES)
    at = s.DateTimeField()
    data = RoomEventData()  # type: ignore[assignment]
