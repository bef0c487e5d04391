"""Caches, every one: a result comes from one log, and the rest are sums of results."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from finalcard.daily.models import Standing
from finalcard.matches.models import Match
from finalcard.players.models import Player

ALL = "all"  # a board's period or rule set


class Result(models.Model):
    """What one ended match was worth to one player. A practice match has none."""

    pk = models.CompositePrimaryKey("match_id", "player_id")
    match = models.ForeignKey(Match, models.PROTECT, related_name="results", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="results", db_index=False)
    ruleset = models.TextField()
    ended_on = models.DateField()
    outcome = models.TextField()
    rounds_won = models.IntegerField(default=0)
    best_round = models.IntegerField(default=0)
    by_stand_in = models.BooleanField(default=False)  # see `seating.is_own_work`

    # These count only in a ranked match.
    ranked = models.BooleanField(default=False)
    daily_win = models.BooleanField(default=False)
    points = models.IntegerField(default=0)
    xp = models.IntegerField(default=0)
    feats = models.JSONField(default=dict)  # what the daily challenges count

    # See `conduct.Conduct`. Null if voided, a Daily Match, or settled by release 1.0.0.
    moves = models.IntegerField(null=True)
    moved_for = models.IntegerField(null=True)
    chances = models.IntegerField(null=True)
    declined = models.IntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["player", "-ended_on", "match"], name="latest_results"),
            models.Index(fields=["player", "best_round"], name="best_rounds"),
        ]


class Record(models.Model):
    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="record")
    wins = models.IntegerField(default=0)
    stand_in_wins = models.IntegerField(default=0)
    draws = models.IntegerField(default=0)
    losses = models.IntegerField(default=0)
    rounds_won = models.IntegerField(default=0)
    best_round = models.IntegerField(default=0)
    daily_wins = models.IntegerField(default=0)
    xp = models.BigIntegerField(default=0)

    @property
    def played(self) -> int:
        return self.wins + self.draws + self.losses


class Tally(models.Model):
    """A player's line on one leaderboard. Guests have them too, unlisted until they sign up."""

    pk = models.CompositePrimaryKey("player_id", "period", "ruleset")
    player = models.ForeignKey(Player, models.CASCADE, related_name="tallies", db_index=False)
    period = models.TextField()  # ALL, or an ISO week such as 2026-W52
    ruleset = models.TextField()
    listed = models.BooleanField(default=False)
    played = models.IntegerField(default=0)
    wins = models.IntegerField(default=0)
    points = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(
                fields=["period", "ruleset", f"-{first}", f"-{second}", "player"],
                condition=Q(listed=True),
                name=f"leaders_by_{first}",
            )
            for first, second in (("wins", "points"), ("points", "wins"))
        ]


class Progress(models.Model):
    """A player's feats in the matches that ended on one day."""

    pk = models.CompositePrimaryKey("player_id", "day")
    player = models.ForeignKey(Player, models.CASCADE, related_name="progress", db_index=False)
    day = models.DateField()
    feats = models.JSONField(default=dict)


@receiver(pre_delete, sender=settings.AUTH_USER_MODEL)
def _unlist(instance: Any, **_signal: Any) -> None:
    """A user deleted in the admin leaves a guest behind, and guests are not listed."""
    Tally.objects.filter(player__user=instance).update(listed=False)
    Standing.objects.filter(player__user=instance).update(is_account=False)
