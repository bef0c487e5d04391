"""Disputes, and the two tables that triggers keep append-only: rulings and looks at secrets."""

import uuid

from django.conf import settings
from django.db import models

from finalcard.common import clock
from finalcard.matches.models import Match
from finalcard.players.models import Player
from replays.desk.apps import CODENAME

MAX_REASON_LENGTH = 2000
OPEN, DISMISSED, UPHELD, VOIDED = STATUSES = ("open", "dismissed", "upheld", "voided")
OUTCOMES = (DISMISSED, UPHELD, VOIDED)


class Dispute(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    match = models.ForeignKey(Match, models.PROTECT, related_name="disputes")
    seq = models.IntegerField()
    seat = models.SmallIntegerField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="disputes")
    reason = models.TextField()  # empty once its author is erased
    status = models.TextField(default=OPEN)  # the latest ruling's outcome, for the queue
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()
        permissions = [(CODENAME, "Can work the audit desk")]
        indexes = [models.Index(fields=["status", "created_at", "id"], name="dispute_queue")]

    def __str__(self) -> str:
        return f"Dispute on event {self.seq}"


class StaffAct(models.Model):
    staff = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    staff_name = models.TextField()  # as it was then, since a user can be renamed
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        abstract = True
        default_permissions = ()


class Ruling(StaffAct):
    dispute = models.ForeignKey(Dispute, models.PROTECT, related_name="rulings")
    outcome = models.TextField()
    reason = models.TextField()
    confidential = models.BooleanField(default=False)  # players read it once the match is open

    class Meta(StaffAct.Meta):
        ordering = ["id"]


class Look(StaffAct):
    """Staff saw the secrets of a match that was not open."""

    match = models.ForeignKey(Match, models.PROTECT, related_name="looks")
    seq = models.IntegerField()

    class Meta(StaffAct.Meta):
        verbose_name = "look at secrets"
        verbose_name_plural = "looks at secrets"


class AuditedMatch(Match):
    """Puts matches in the desk's part of the admin."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name, verbose_name_plural = "match", "matches"
