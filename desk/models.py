"""Cases, and what staff do. Triggers keep rulings, looks at secrets and acts append-only."""

import uuid

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.template.defaultfilters import pluralize
from django.urls import reverse

from desk.apps import APPS_CODENAME, CODENAME
from finalcard.common import clock
from finalcard.matches import stored
from finalcard.matches.models import Match
from finalcard.players.models import Player

MAX_REASON_LENGTH = 2000
DISMISSED, UPHELD, VOIDED, REINSTATE = OUTCOMES = ("dismissed", "upheld", "voided", "reinstate")
OPEN = "open"
STATUSES = (OPEN, *OUTCOMES)
PLAYER, MATCH, MESSAGE = REPORT_KINDS = ("player", "match", "message")
DISPUTE, APPEAL = "dispute", "appeal"
BANNED, UNBANNED, MUTED, UNMUTED = "banned", "unbanned", "muted", "unmuted"
NAME_RESET, NAME_RESTORED = "name_reset", "name_restored"
CASE_OPENED, BATCH_BEGUN = "case_opened", "batch_begun"
APP_CHANGED = "app_changed"  # its `player_id` is the app's id
ACTS_ON_PLAYERS = (BANNED, UNBANNED, MUTED, UNMUTED, NAME_RESET, NAME_RESTORED)
# What can be appealed against, the gravest first, and what undoes each.
UNDONE_BY = {BANNED: UNBANNED, MUTED: UNMUTED, NAME_RESET: NAME_RESTORED, VOIDED: REINSTATE}
_NOUNS = {BANNED: "a ban", MUTED: "a mute", NAME_RESET: "a reset name", VOIDED: "a void"}
_WORDS = {UNBANNED: "ban lifted", UNMUTED: "mute lifted", REINSTATE: "reinstated"}


def in_words(code: str) -> str:
    """Of a status, an outcome or a kind of act."""
    return _WORDS.get(code, code.replace("_", " "))


class Case(models.Model):
    """Something to rule on. While it is open, every report of it joins it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.TextField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="cases")
    name = models.TextField(default="")  # the player's at the time; empty once they are erased
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="cases")
    room = models.BigIntegerField(null=True, db_index=True)  # the id of one that may have closed
    seq = models.IntegerField(null=True)  # the message's, or the disputed event's
    seat = models.SmallIntegerField(null=True)  # the one that disputes
    against = models.ForeignKey("Act", models.PROTECT, null=True, related_name="appeals")
    status = models.TextField(default=OPEN)  # the latest ruling's outcome, unless its void stands
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()
        verbose_name_plural = "disputes and reports"
        indexes = [models.Index(fields=["status", "created_at", "id"], name="case_queue")]
        constraints = [
            models.UniqueConstraint(
                fields=subject, condition=Q(kind=kind, status=OPEN), name=f"one_open_{kind}_case"
            )
            for kind, subject in (
                (PLAYER, ["player"]),
                (MATCH, ["match"]),
                (MESSAGE, ["room", "seq"]),
                (DISPUTE, ["match", "seq", "seat"]),
                (APPEAL, ["against", "player"]),
            )
        ]

    def __str__(self) -> str:
        if self.kind == DISPUTE:
            return f"{self.disputant} disputes event {self.seq}"
        if self.kind == MATCH:
            return f"Case on match {str(self.match_id)[:8]}"
        who = self.name or "an erased player"
        if self.against:
            return f"Appeal by {who} against {_NOUNS[self.against.kind]}"
        return f"Reported message by {who}" if self.kind == MESSAGE else f"Reported player: {who}"

    def get_absolute_url(self) -> str:
        return reverse("admin:desk_case_change", args=[self.id])

    @property
    def status_words(self) -> str:
        return in_words(self.status)

    @property
    def disputant(self) -> str:
        seats = self.match.seats.all() if self.match else []
        names = (seat.name for seat in seats if seat.number == self.seat)
        return next(names, "") or f"Seat {self.seat}"


class Report(models.Model):
    """What one player said to open a case, or to join it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    case = models.ForeignKey(Case, models.PROTECT, related_name="reports")
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="reports")
    reason = models.TextField()  # empty once its author is erased
    # Where they saw what they report.
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="+")
    seat = models.SmallIntegerField(null=True)
    room_code = models.TextField(null=True)
    receipt = models.JSONField(null=True)  # a dispute's, as it was handed in, true or not
    by_muted = models.BooleanField(default=False)  # so its reason never reaches the other players
    created_at = models.DateTimeField(default=clock.now)

    class Meta:
        default_permissions = ()


class Dispute(Report):
    """A report on a case of the kind `dispute`, which the match's other players can read too."""

    class Meta:
        proxy = True
        default_permissions = ()
        permissions = [(CODENAME, "Can work the audit desk"), (APPS_CODENAME, "Can manage apps")]


class Reader(models.Model):
    """The case that one member of staff last had open, so that colleagues leave it to them."""

    staff = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    case = models.ForeignKey(Case, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()


class KeptLine(models.Model):
    """A copy of a chat message that a case needs, which outlives its room."""

    pk = models.CompositePrimaryKey("room", "seq")
    room = models.BigIntegerField()
    seq = models.IntegerField()
    at = models.DateTimeField()
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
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

    player = models.ForeignKey(Player, models.CASCADE, related_name="former_names")
    name = models.TextField()
    typed = models.JSONField(default=list)  # [match, seat, name] for each other name that went too
    username_was_hidden = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()


class LostRooms(models.Model):
    """The rooms that a ban took a player out of, for when it is lifted."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    places = models.JSONField(default=list)  # of `rooms.places.Place`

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
    case = models.ForeignKey(Case, models.PROTECT, related_name="rulings")
    outcome = models.TextField()
    reason = models.TextField()
    confidential = models.BooleanField(default=False)  # players read it once the match is open
    batch = models.ForeignKey("Batch", models.PROTECT, null=True, related_name="+", db_index=False)

    class Meta(StaffAct.Meta):
        ordering = ["id"]

    @property
    def words(self) -> str:
        return in_words(self.outcome)

    @property
    def waits_for_batch(self) -> bool:
        """A batch has one reason, which may tell a secret of any of its matches."""
        return bool(self.confidential and self.batch and self.batch.may_tell_secret)


class Batch(StaffAct):
    """One ruling on many of a player's matches, which a job works through."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    outcome = models.TextField()
    player_id = models.UUIDField()
    reason = models.TextField()
    confidential = models.BooleanField(default=False)
    matches = models.JSONField()  # their ids
    undoes = models.ForeignKey("self", models.PROTECT, null=True, related_name="undoings")
    done = models.IntegerField(default=0)  # how many of them have had their turn
    skipped = models.JSONField(default=dict)  # why, by match

    class Meta(StaffAct.Meta):
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        count = len(self.matches)
        verb = "void" if self.outcome == VOIDED else "reinstate"
        return f"batch to {verb} {count} match{pluralize(count, 'es')}"

    def get_absolute_url(self) -> str:
        return reverse("admin:desk_batch_change", args=[self.id])

    @property
    def is_finished(self) -> bool:
        return self.done == len(self.matches)

    @property
    def may_tell_secret(self) -> bool:
        times = Match.objects.filter(id__in=self.matches).values_list("status", "sealed_until")
        return not all(stored.is_open(*each) for each in times.distinct())


class Look(StaffAct):
    """Staff saw the secrets of a match that was not open."""

    match = models.ForeignKey(Match, models.PROTECT, related_name="looks")
    seq = models.IntegerField()

    class Meta(StaffAct.Meta):
        verbose_name = "look at secrets"
        verbose_name_plural = "looks at secrets"


class Act(StaffAct):
    """Anything that staff did, rulings included. It outlasts the player, whom it does not name."""

    kind = models.TextField()
    player_id = models.UUIDField(null=True, db_index=True)
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="acts")
    case = models.ForeignKey(Case, models.PROTECT, null=True, related_name="acts")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="acts")
    reason = models.TextField()
    until = models.DateTimeField(null=True)  # of a ban or a mute; null is for good

    class Meta(StaffAct.Meta):
        verbose_name, verbose_name_plural = "act", "log of acts"
        indexes = [models.Index(fields=["created_at", "id"], name="acts_by_time")]

    @property
    def words(self) -> str:
        if self.kind == BATCH_BEGUN:
            return f"began a {self.batch}"
        if self.kind in (DISMISSED, UPHELD) and self.case:
            what = self.case.kind if self.case.kind in (DISPUTE, APPEAL) else "case"
            return f"{what} {self.kind}"
        if self.kind not in (BANNED, MUTED):
            return in_words(self.kind)
        lasting = f"until {self.until:%Y-%m-%d %H:%M}" if self.until else "for good"
        return f"{self.kind} {lasting}"

    @property
    def may_tell_secret(self) -> bool:
        if self.batch and (self.kind == BATCH_BEGUN or self.batch.confidential):
            return self.batch.may_tell_secret
        return bool(self.match and not stored.is_open(self.match.status, self.match.sealed_until))


class Notice(models.Model):
    """Tells one player of a ruling, or of an act on them."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="notices")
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
