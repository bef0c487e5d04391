"""A day and its attempts are facts. Its standings are a cache of their logs."""

from django.db import models
from django.db.models import Q

from finalcard.matches.models import Match
from finalcard.players.models import Player


class Day(models.Model):
    date = models.DateField(primary_key=True)
    seed = models.BinaryField()
    setup = models.JSONField()  # the rules and bots that the day began with
    players = models.IntegerField(default=0)  # its standings, counted ahead for the archive

    def __str__(self) -> str:
        return self.date.isoformat()


class Attempt(models.Model):
    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="attempt")
    day = models.ForeignKey(Day, models.PROTECT, related_name="attempts", db_index=False)
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="attempts", db_index=False
    )
    practice = models.BooleanField()
    created_at = models.DateTimeField()
    opening = models.TextField(null=True)  # a cache: see `openings`

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["player", "day"], condition=Q(practice=False), name="one_ranked_attempt"
            )
        ]
        indexes = [
            models.Index(fields=["day", "-created_at"], name="attempts_by_day"),
            models.Index(
                fields=["player", "day", "practice", "created_at"],
                name="attempts_by_player_and_day",
            ),
            models.Index(fields=["player", "-created_at"], name="attempts_by_player"),
            models.Index(
                fields=["day", "opening", "created_at"],
                condition=Q(opening__isnull=False),
                name="attempts_by_opening",
            ),
        ]


class Origin(models.Model):
    """A keyed hash of the address that began an attempt on its own day. See `origins`."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    day = models.DateField()
    address = models.TextField()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["day", "address", "-created_at"], name="origins_by_day")]


class Standing(models.Model):
    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="standing")
    day = models.ForeignKey(Day, models.PROTECT, related_name="standings", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="standings", db_index=False)
    is_account = models.BooleanField()  # the player's, so that an index can narrow by it
    won = models.BooleanField()
    score = models.IntegerField()
    rounds = models.IntegerField()
    finished_at = models.DateTimeField()
    merit = models.BigIntegerField()  # the four above as one number: see `standings.merit`

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "day"], name="one_standing")]
        indexes = [
            models.Index(fields=["day", "-merit", "match"], name="standings"),
            models.Index(
                fields=["day", "-merit", "match"],
                condition=Q(is_account=True),
                name="standings_of_accounts",
            ),
        ]
