"""The cache of reviews."""

from django.db import models

from finalcard.common import clock
from finalcard.matches.models import Match


class Review(models.Model):
    pk = models.CompositePrimaryKey("match_id", "seat", "version")
    match = models.ForeignKey(Match, models.CASCADE, related_name="reviews", db_index=False)
    seat = models.SmallIntegerField()
    version = models.SmallIntegerField()  # of the method that made it
    result = models.JSONField()
    made_at = models.DateTimeField(default=clock.now, db_index=True)
