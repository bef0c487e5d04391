"""What the room routes take and give."""

from typing import Any
from uuid import UUID

from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from api.players.guests import PlayerName
from api.shared import shapes
from api.shared.fields import Body, Boolean, Hex, Integer, Shape, Text
from finalcard.engine.options import MAX_SEATS, RULESETS
from finalcard.engine.setup import LEVELS
from finalcard.engine.state import STATUSES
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
    locked = Boolean(required=False, help_text="Nobody new may join. Alone, it works in a match.")

    def validate_teams(self, teams: dict[str, Any]) -> dict[UUID, int]:
        try:
            return {UUID(player): team for player, team in teams.items()}
        except ValueError:
            raise ValidationError("Each key is a member's id.") from None


class NewRoomMatch(Body):
    even_if_deserted = Boolean(
        required=False, help_text="Leave the running match behind, if nobody is at its table."
    )


class NewHost(Body):
    player = s.UUIDField(
        required=False, allow_null=True, help_text="A member's id. Leave it out to take the role."
    )


class RoomEntropy(Body):
    commitment = Hex(help_text="As the room shows it.")
    entropy = Hex(help_text="32 random bytes, new for each commitment.")


class RoomMember(Shape):
    id = s.UUIDField(help_text="The player's id.")
    name = s.CharField(help_text="Numbered if it looks like a bot's or another member's.")
    team = s.IntegerField(allow_null=True, help_text="0 or 1 with the `teams` option.")
    username = s.CharField(allow_null=True, help_text="Null for a guest.")
    program = s.BooleanField()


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
    commitment = s.CharField(
        allow_null=True, help_text="To the secret of its next match. Null only once closed."
    )
    locked = s.BooleanField(help_text="Nobody new may join.")
    present = s.ListField(
        child=s.UUIDField(),
        allow_null=True,
        help_text="The members who have shown a sign in the grace period. Null unless you are one.",
    )


class Invitation(Shape):
    code = s.CharField()
    status = s.ChoiceField(ROOM_STATUSES)
    match = s.UUIDField(allow_null=True, help_text="The latest match, which anyone may watch.")
    host = s.CharField(allow_null=True, help_text="The host's name.")
    names = s.ListField(child=s.CharField(), help_text="The members'. At `size`, it is full.")
    ruleset = s.ChoiceField(list(RULESETS))
    size = s.IntegerField()
    locked = s.BooleanField()
    joined = s.BooleanField(help_text="You are a member.")


class RoomMatchSeat(Shape):
    name = s.CharField()
    score = s.IntegerField()
    resigned = s.BooleanField(required=False)


class RoomMatch(Shape):
    id = s.UUIDField()
    status = s.ChoiceField(STATUSES)
    voided = s.BooleanField()
    ruleset = s.ChoiceField(list(RULESETS))
    seats = RoomMatchSeat(many=True)
    winners = shapes.seat_numbers()
    started_at = s.DateTimeField()
    ended_at = s.DateTimeField(allow_null=True)


class Place(Shape):
    room = s.CharField(help_text="Its code.")
    removed = s.BooleanField(help_text="You are out of the room, and have only the seat.")
    match = s.UUIDField(allow_null=True, help_text="Its running match, if you have a seat there.")
    away = s.BooleanField(help_text="A bot has that seat.")
    on_turn = s.BooleanField(help_text="The match is waiting for your move.")
    slow = s.BooleanField(help_text="The match is at a slow table.")
    deserted = s.BooleanField(help_text="Nobody is at the room's running match.")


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
