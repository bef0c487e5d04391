"""A room's tables. Only the link from a match to its room's code outlives the room."""

from functools import cached_property
from uuid import UUID

from django.contrib.postgres.fields import ArrayField
from django.db import models

from finalcard.common import clock
from finalcard.engine.state import PLAYING
from finalcard.matches.models import Match
from finalcard.players.models import Player

LOBBY, CLOSED = "lobby", "closed"
ROOM_STATUSES = (LOBBY, PLAYING, CLOSED)


class Room(models.Model):
    """Every change to a room is made with this row locked."""

    code = models.TextField(unique=True)
    ruleset = models.TextField()
    overrides = models.JSONField(default=dict)  # the options that differ from the rule set's
    size = models.SmallIntegerField()
    bot_level = models.TextField()
    bot_delay_ms = models.SmallIntegerField()
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+")  # the latest
    version = models.IntegerField(default=0)  # the last event's `seq`
    origin = models.TextField(db_index=True)  # for the quota on an address
    opened_at = models.DateTimeField(default=clock.now)
    active_at = models.DateTimeField(default=clock.now)
    locked = models.BooleanField(default=False)
    pool = models.TextField(default="")  # empty for a private room
    starts_at = models.DateTimeField(null=True)  # at the latest, once a pool's room is full

    class Meta:
        indexes = [
            models.Index(
                fields=["pool", "starts_at"],
                condition=~models.Q(pool="") & models.Q(match=None),
                name="waiting_rooms",
            )
        ]

    def __str__(self) -> str:
        return self.code

    @cached_property
    def members(self) -> list["Member"]:
        """In the order they joined."""
        return sorted((m for m in self.memberships.all() if not m.removed), key=lambda m: m.id)

    @property
    def host(self) -> "Member | None":
        """Whoever was given the role, or else the first to join, so only a pool's room has none."""
        if self.pool:
            return None
        return max(self.members, key=lambda member: member.appointed, default=None)

    def member(self, player: UUID | None) -> "Member | None":
        return next((member for member in self.members if member.player_id == player), None)

    @property
    def status(self) -> str:
        if not self.members:
            return CLOSED
        return PLAYING if self.match and self.match.status == PLAYING else LOBBY


class Member(models.Model):
    room = models.ForeignKey(Room, models.CASCADE, related_name="memberships", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    name = models.TextField()  # told apart from the bots' and the other members'
    team = models.SmallIntegerField(null=True)
    removed = models.BooleanField(default=False)  # the row stays, to refuse their return
    let_back = models.BooleanField(default=False)  # removed, but may join once, lock or no lock
    appointed = models.BooleanField(default=False)  # as the host
    seen_at = models.DateTimeField(default=clock.now)
    seen_to = models.IntegerField(default=0)  # how far they have read the chat

    # In a pool's room.
    codes = ArrayField(models.TextField(), default=list)  # of this room, and those they came from
    rating = models.IntegerField(null=True)  # when they joined
    paired_from = models.DateTimeField(null=True)  # when they joined, or later if they abandon
    agreed = models.BooleanField(default=False)  # to a rematch

    class Meta:
        constraints = [models.UniqueConstraint(fields=["room", "player"], name="one_membership")]


class RoomEvent(models.Model):
    """Something said or done in a room. What is personal has its own columns, to be erased."""

    pk = models.CompositePrimaryKey("room_id", "seq")
    room = models.ForeignKey(Room, models.CASCADE, related_name="events", db_index=False)
    seq = models.IntegerField()
    type = models.TextField()
    at = models.DateTimeField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    name = models.TextField(default="")
    data = models.JSONField(default=dict)


class RoomMatch(models.Model):
    """Which room a match was played in. A code is used again once its room has gone."""

    code = models.TextField(db_index=True)
    match = models.OneToOneField(Match, models.PROTECT, related_name="room_link")

    def __str__(self) -> str:
        return self.code
