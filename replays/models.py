"""The cache of reviews, which is also the list of those that are waiting for a worker."""

from django.db import models

from finalcard.matches.models import Match


class Review(models.Model):
    pk = models.CompositePrimaryKey("match_id", "seat", "version")
    match = models.ForeignKey(Match, models.CASCADE, related_name="reviews", db_index=False)
    seat = models.SmallIntegerField()
    version = models.SmallIntegerField()  # of the method that made it
    result = models.JSONField(null=True)
    send_at = models.DateTimeField()  # while there is no result: when to send its task (again)
    sent = models.SmallIntegerField(default=0)
    failed = models.BooleanField(default=False)
    # While there is no result: keyed hashes of who wants it, and its decisions so far.
    asker = models.TextField(db_default="")
    origin = models.TextField(db_default="")
    judged = models.JSONField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["origin"], condition=models.Q(result__isnull=True), name="reviews_wanted"
            )
        ]
