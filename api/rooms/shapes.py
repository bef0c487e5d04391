"""What clients send to a room."""

from typing import Any
from uuid import UUID

from rest_framework import serializers as s
from rest_framework.exceptions import ValidationError

from api.shared import shapes
from api.shared.fields import Body, Boolean, Hex, Integer, Text
from finalcard.engine.options import MAX_SEATS
from finalcard.rooms.chat import MAX_TEXT_LENGTH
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
    members = s.ListField(
        child=s.UUIDField(),
        required=False,
        max_length=MAX_SEATS,
        help_text="The ids of those you expect to play. If the room has others, no match starts.",
    )


class NewHost(Body):
    player = s.UUIDField(
        required=False, allow_null=True, help_text="A member's id. Leave it out to take the role."
    )


class Joining(Body):
    commitment = Hex(required=False, help_text="As the invitation shows it.")
    entropy = Hex(required=False, help_text="32 random bytes for the next match's seed.")

    def validate(self, asked: dict[str, Any]) -> dict[str, Any]:
        if len(asked) == 1:
            raise ValidationError({"entropy": "Send `commitment` and `entropy` together."})
        return asked


class RoomEntropy(Body):
    commitment = Hex(help_text="As the room shows it.")
    entropy = Hex(help_text="32 random bytes, new for each commitment.")


class NewChatMessage(Body):
    text = Text(max_length=MAX_TEXT_LENGTH)


class SeenChat(Body):
    seq = Integer(help_text="Of the last message that the player was shown.")
