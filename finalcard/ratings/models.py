"""What was known as each pool match began, and the caches that are made from it and the logs."""

from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from finalcard.matches.models import Match
from finalcard.players.models import Player
from finalcard.ratings.skill import Skill


class _Skilled(models.Model):
    mu = models.FloatField()
    sigma = models.FloatField()

    class Meta:
        abstract = True

    @property
    def skill(self) -> Skill:
        return Skill(self.mu, self.sigma)


class RatedSeat(_Skilled):
    """A seat's rating as its match began. Like the seat's name, it is a fact and not a cache.

    Rivals are rated against it, so a rating depends on no match but its own player's.
    """

    pk = models.CompositePrimaryKey("match_id", "number")
    match = models.ForeignKey(Match, models.PROTECT, related_name="+", db_index=False)
    number = models.SmallIntegerField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+", db_index=False)
    pool = models.TextField()
    created_at = models.DateTimeField()
    rivals = ArrayField(models.SmallIntegerField())  # the seats that count for this one
    objection = models.TextField(default="")  # to one of those that do not

    class Meta:
        indexes = [
            models.Index(fields=["player", "pool", "-created_at"], name="rated_seats_by_player")
        ]


class Step(_Skilled):
    """What one match did to one player's rating. Steps go in the order that the matches ended."""

    pk = models.CompositePrimaryKey("match_id", "player_id")
    match = models.ForeignKey(Match, models.PROTECT, related_name="+", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    pool = models.TextField()
    ended_at = models.DateTimeField()
    won = models.BooleanField()
    rivals = ArrayField(ArrayField(models.FloatField()))  # each one's mu and sigma
    change = models.IntegerField()
    played = models.IntegerField()  # so far, like `wins`
    wins = models.IntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["player", "pool", "ended_at", "match"], name="steps_by_player")
        ]


class Rating(_Skilled):
    """A player's last step in a pool."""

    pk = models.CompositePrimaryKey("player_id", "pool")
    player = models.ForeignKey(Player, models.CASCADE, related_name="ratings", db_index=False)
    pool = models.TextField()
    rating = models.IntegerField()
    played = models.IntegerField()
    wins = models.IntegerField()
    established = models.BooleanField()
    listed = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(
                fields=["pool", "-rating", "player"],
                condition=Q(established=True, listed=True),
                name="leaders_by_rating",
            )
        ]


@receiver(pre_delete, sender=settings.AUTH_USER_MODEL)
def _unlist(instance: Any, **_signal: Any) -> None:
    """A user deleted in the admin leaves a guest behind, and guests are not listed."""
    Rating.objects.filter(player__user=instance).update(listed=False)
