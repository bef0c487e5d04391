"""Disputes, cases and reports. Triggers keep rulings, looks at secrets and acts append-only."""

import uuid
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse

from desk.apps import CODENAME
from finalcard.common import clock
from finalcard.matches import stored
from finalcard.matches.models import Match
from finalcard.players.models import Player

MAX_REASON_LENGTH = 2000
OPEN, DISMISSED, UPHELD, VOIDED = STATUSES = ("open", "dismissed", "upheld", "voided")
OUTCOMES = (DISMISSED, UPHELD, VOIDED)
PLAYER, MATCH, MESSAGE = CASE_KINDS = ("player", "match", "message")
BANNED, UNBANNED, MUTED, UNMUTED = "banned", "unbanned", "muted", "unmuted"
NAME_RESET, CASE_OPENED = "name_reset", "case_opened"
ACTS_ON_PLAYERS = (BANNED, UNBANNED, MUTED, UNMUTED, NAME_RESET)
_ACT_WORDS = {
    UNBANNED: "ban lifted",
    UNMUTED: "mute lifted",
    NAME_RESET: "name reset",
    CASE_OPENED: "case opened",
}


def _to_player(on_delete: Any, related_name: str, **rest: Any) -> Any:
    # Unchecked, so that a process of release 1.0.0 can still erase the player.
    return models.ForeignKey(
        Player, on_delete, related_name=related_name, db_constraint=False, **rest
    )


class Dispute(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    match = models.ForeignKey(Match, models.PROTECT, related_name="disputes")
    seq = models.IntegerField()
    seat = models.SmallIntegerField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="disputes")
    reason = models.TextField()  # empty once its author is erased
    receipt = models.JSONField(null=True)  # as it was handed in, true or not
    status = models.TextField(default=OPEN)  # the latest ruling's outcome, unless one was a void
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()
        verbose_name_plural = "disputes and reports"
        permissions = [(CODENAME, "Can work the audit desk")]
        indexes = [models.Index(fields=["status", "created_at", "id"], name="dispute_queue")]

    def __str__(self) -> str:
        return f"Dispute on event {self.seq}"

    def get_absolute_url(self) -> str:
        return reverse("admin:desk_dispute_change", args=[self.id])


class Case(models.Model):
    """Something to rule on that is no dispute. While it is open, every report of it joins it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.TextField()
    player = _to_player(models.SET_NULL, "cases", null=True)  # who is reported, or who spoke
    name = models.TextField(default="")  # theirs when it was opened; empty once they are erased
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="cases")
    room = models.BigIntegerField(null=True, db_index=True)  # the id of one that may have closed
    seq = models.IntegerField(null=True)  # the message's
    status = models.TextField(default=OPEN)  # as a dispute's
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["status", "created_at", "id"], name="case_queue")]
        constraints = [
            models.UniqueConstraint(
                fields=subject, condition=Q(kind=kind, status=OPEN), name=f"one_open_{kind}_case"
            )
            for kind, subject in (
                (PLAYER, ["player"]),
                (MATCH, ["match"]),
                (MESSAGE, ["room", "seq"]),
            )
        ]

    def __str__(self) -> str:
        return f"Case on a {self.kind}"

    def get_absolute_url(self) -> str:
        return reverse("admin:desk_case_change", args=[self.id])


class Report(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    case = models.ForeignKey(Case, models.PROTECT, related_name="reports")
    player = _to_player(models.SET_NULL, "reports", null=True)  # who made it
    reason = models.TextField()  # empty once its author is erased
    # Where they saw what they report.
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+")
    seat = models.SmallIntegerField(null=True)
    room_code = models.TextField(null=True)
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()


class KeptLine(models.Model):
    """A copy of a chat message that a case or a dispute needs, which outlives its room."""

    pk = models.CompositePrimaryKey("room", "seq")
    room = models.BigIntegerField()
    seq = models.IntegerField()
    at = models.DateTimeField()
    player = _to_player(models.SET_NULL, "+", null=True)
    name = models.TextField()  # this and the text are empty once the player is erased
    text = models.TextField()

    class Meta:
        default_permissions = ()


class KeptRoom(models.Model):
    """The room whose chat is kept for a match."""

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="+")
    room = models.BigIntegerField(db_index=True)

    class Meta:
        default_permissions = ()


class FormerName(models.Model):
    """A name that staff reset. It is kept apart from their log, so that it can be erased."""

    player = _to_player(models.CASCADE, "former_names")
    name = models.TextField()

    class Meta:
        default_permissions = ()


class StaffAct(models.Model):
    staff = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    staff_name = models.TextField()  # as it was then, since a user can be renamed
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        abstract = True
        default_permissions = ()


class Ruling(StaffAct):
    """On a dispute, or else on a case."""

    dispute = models.ForeignKey(Dispute, models.PROTECT, null=True, related_name="rulings")
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="rulings")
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


class Act(StaffAct):
    """Staff did something to a player or a match. It outlasts the player, whom it does not name."""

    kind = models.TextField()
    player_id = models.UUIDField(null=True, db_index=True)
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="acts")
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="acts")
    reason = models.TextField()
    until = models.DateTimeField(null=True)  # of a ban or a mute; null is for good

    class Meta(StaffAct.Meta):
        verbose_name, verbose_name_plural = "act", "log of acts"

    @property
    def words(self) -> str:
        if self.kind not in (BANNED, MUTED):
            return _ACT_WORDS.get(self.kind, self.kind)
        lasting = f"until {self.until:%Y-%m-%d %H:%M}" if self.until else "for good"
        return f"{self.kind} {lasting}"

    @property
    def may_tell_secret(self) -> bool:
        return bool(self.match and not stored.is_open(self.match.status, self.match.sealed_until))


class Notice(models.Model):
    """Tells one player of a ruling, or of an act on them."""

    player = _to_player(models.CASCADE, "notices")
    outcome = models.TextField()
    ruling = models.ForeignKey(
        Ruling, models.DO_NOTHING, null=True, related_name="+", db_index=False
    )
    report = models.ForeignKey(Report, models.PROTECT, null=True, related_name="+", db_index=False)
    act = models.ForeignKey(Act, models.DO_NOTHING, null=True, related_name="+", db_index=False)
    is_new = models.BooleanField(default=True)

    class Meta:
        default_permissions = ()


class AuditedPlayer(Player):
    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name = "player"


class AuditedMatch(Match):
    """Puts matches in the desk's part of the admin."""

    class Meta:
        proxy = True
        default_permissions = ()
        verbose_name, verbose_name_plural = "match", "matches"
