"""A day's par is a fact. The rest is a cache of its attempts' logs, and holds no name."""

from django.db import models

from finalcard.daily.models import Day
from finalcard.matches.models import Match


class Par(models.Model):
    day = models.OneToOneField(Day, models.PROTECT, primary_key=True, related_name="+")
    match = models.OneToOneField(Match, models.PROTECT, related_name="+")


class Analysis(models.Model):
    day = models.OneToOneField(Day, models.CASCADE, primary_key=True, related_name="+")
    version = models.SmallIntegerField(default=0)  # of the method that made the rows below
    field = models.TextField(default="")  # which attempts `result` counts: see `field.fingerprint`
    result = models.JSONField(null=True)


class Trace(models.Model):
    """One round of one attempt in the field."""

    pk = models.CompositePrimaryKey("match_id", "round")
    match = models.ForeignKey(Match, models.CASCADE, related_name="+", db_index=False)
    round = models.SmallIntegerField()
    day = models.DateField()
    merit = models.BigIntegerField()  # the attempt's, in the standings
    winner = models.SmallIntegerField()
    points = models.SmallIntegerField()
    choices = models.JSONField()  # by position: {"at", "move"}

    class Meta:
        indexes = [models.Index(fields=["day", "round"], name="traces_by_round")]


class Split(models.Model):
    """A position that two or more attempts in the field reached, and what they did there."""

    pk = models.CompositePrimaryKey("day", "position")
    day = models.DateField()
    position = models.TextField()
    round = models.SmallIntegerField()
    attempts = models.IntegerField()
    dissent = models.IntegerField()  # those that did not make the commonest move
    lines = models.JSONField()
