"""A tournament's tables. Locks are taken on a match, a tournament, a fixture, then entrants."""

import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from finalcard.engine.setup import Setup
from finalcard.matches.models import Match
from finalcard.players.models import Player

OPEN, RUNNING, FINISHED = STATUSES = ("open", "running", "finished")
LEFT, REMOVED, ABSENT, ERASED = WAYS_OUT = ("left", "removed", "absent", "erased")
IN, AWAITED = "in", "awaited"
STATES = (IN, AWAITED, *WAYS_OUT)
WIN, LOSS, FORFEIT, UNCOUNTED = RESULTS = ("win", "loss", "forfeit", "uncounted")
SPARE = 0  # in place of an entrant's id, for a seat that a bot fills without being ranked
UNNAMED = "Tournament"


class Tournament(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.TextField()
    name_hidden = models.BooleanField(default=False)  # by staff
    organiser = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    origin = models.TextField(default="")  # for the quota on an address; cleared at the end
    listed = models.BooleanField(default=False)
    ruleset = models.TextField()
    options = models.JSONField()
    seats = models.SmallIntegerField()
    matches = models.IntegerField()  # for each entrant
    status = models.TextField(default=OPEN)
    scheduled = models.BooleanField(default=False)
    stopped = models.BooleanField(default=False)
    commitment = models.TextField()
    secret = models.BinaryField(null=True)  # until the end it is a `Commitment`, in no backup
    created_at = models.DateTimeField()
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["origin"], condition=~Q(status=FINISHED), name="unfinished"),
            models.Index(fields=["-created_at"], condition=Q(listed=True), name="listed"),
        ]

    @property
    def public_name(self) -> str:
        return UNNAMED if self.name_hidden else self.name

    @property
    def setup(self) -> Setup:
        """With a person in every seat."""
        return Setup.of(self.ruleset, [None] * self.seats, self.options)


class Entrant(models.Model):
    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="entrants")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    level = models.TextField(null=True)  # a house bot's
    name = models.TextField(default="")  # likewise
    program = models.BooleanField(default=False)
    check_in = models.BooleanField(default=False)  # each match waits until they are ready
    entropy = models.TextField(null=True)
    awaited_since = models.DateTimeField(null=True)
    absences = models.SmallIntegerField(default=0)
    absent_at = models.DateTimeField(null=True)  # the latest
    out = models.TextField(default="")  # one of `WAYS_OUT`, for good
    out_at = models.DateTimeField(null=True)

    # Sums of the fixtures' results.
    played = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    forfeits = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "player"], name="one_entry")]

    @property
    def state(self) -> str:
        return self.out or (AWAITED if self.awaited_since else IN)


class Fixture(models.Model):
    """One table of the schedule. It has a match once it has been dealt."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="fixtures", db_index=False
    )
    number = models.IntegerField()
    entrants = ArrayField(models.BigIntegerField())  # by seat
    match = models.OneToOneField(Match, models.PROTECT, null=True, related_name="fixture")
    started_at = models.DateTimeField(null=True)
    ended_at = models.DateTimeField(null=True)  # when it was first settled
    annulled = models.BooleanField(default=False)  # a walkover over entrants who dropped out

    # From the match's log. The lists are by seat.
    results = ArrayField(models.TextField(), default=list)
    moves = ArrayField(models.IntegerField(), default=list)
    walkover = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="numbered")]
        indexes = [
            models.Index(
                fields=["tournament", "number"], condition=Q(started_at=None), name="undealt"
            ),
            models.Index(
                fields=["ended_at"], condition=Q(started_at__isnull=False), name="dealt_by_end"
            ),
            models.Index(fields=["tournament"], condition=Q(walkover=True), name="walkovers"),
        ]

    @property
    def counted(self) -> list[str]:
        """By seat, what it adds to the standings."""
        return [
            UNCOUNTED if self.annulled or entrant == SPARE else result
            for entrant, result in zip(self.entrants, self.results, strict=False)
        ]


def undealt() -> models.QuerySet[Fixture]:
    return Fixture.objects.filter(started_at=None)


def in_play() -> models.QuerySet[Fixture]:
    return Fixture.objects.filter(started_at__isnull=False, ended_at=None)
