import uuid

from django.db import models

from finalcard.common import clock
from finalcard.players.models import Player
from finalcard.rooms.models import Room

SENT, DECLINED, BLOCKED = "sent", "declined", "blocked"


class Invite(models.Model):
    """Whether it is still open is read from its room, so nothing has to run for it to lapse."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    room = models.ForeignKey(Room, models.CASCADE, related_name="+", db_index=False)
    sender = models.ForeignKey(Player, models.CASCADE, related_name="+")
    recipient = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=clock.now)
    # The room's version and latest match when it was sent.
    room_version = models.IntegerField()
    last_match = models.UUIDField(null=True)

    # The sender is never shown these.
    status = models.TextField(default=SENT)
    quiet = models.BooleanField(default=False)  # one of too many, so it is only listed
    seen = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["room", "sender", "recipient"], name="one_invite")
        ]
