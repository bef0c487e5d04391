"""The ledger's tables. Triggers keep the leaves append-only."""

from django.db import models


class Ledger(models.Model):
    """One row: the name on its checkpoints, which outlasts any address or key."""

    id = models.SmallIntegerField(primary_key=True)
    origin = models.TextField()
    place = models.TextField()  # the very copy of the database that may sign under it


class Leaf(models.Model):
    index = models.BigIntegerField(primary_key=True)
    text = models.TextField()
    hashes = models.BinaryField()  # of each subtree that it completed, by height
    subject = models.TextField()  # the match's id, which is never shown, or the date

    class Meta:
        indexes = [models.Index(fields=["subject"], name="leaves_by_subject")]
