from django.db import models


class Job(models.Model):
    """Work that has yet to be finished. The row goes when it is."""

    pk = models.CompositePrimaryKey("kind", "key")
    kind = models.TextField()
    key = models.TextField()
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)  # null while it is held back: see `fairness`
    scheduled_at = models.DateTimeField()  # when `due_at` was set, in case the clock was wrong
    again_at = models.DateTimeField(null=True)  # it was enqueued again after its run had begun
    progress = models.JSONField(null=True)
    failures = models.IntegerField(default=0)  # in a row
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)  # by the database's clock, which all hosts share
    asker = models.TextField(default="")
    origin = models.TextField(default="")

    class Meta:
        indexes = [
            models.Index(fields=["kind", "due_at"], name="jobs_due"),
            models.Index(fields=["origin"], condition=~models.Q(asker=""), name="jobs_asked_for"),
        ]
