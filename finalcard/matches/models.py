"""A match's tables. Triggers keep events, refusals and each match's seed and signature fixed."""

import uuid

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.functions import RandomUUID
from django.db import models
from django.db.models import F, Q

from finalcard.engine.state import PLAYING
from finalcard.players.models import Player

# A match is ranked by the rules that it began under: the first, if that was in release 1.0.0.
ANY_MOVES_RANK, OWN_MOVES_RANK = 1, 2
NOT_ENTERED = 0
# A match's leaves are its end, a void and a reinstatement for each undone, and a void that stands.
_UNDONE = 2 * F("reinstatements")
NOT_PACKED, PACKED, DAMAGED = 0, 1, 2  # a damaged log is left as it is
_UNENTERED = Q(entered__lte=_UNDONE) | Q(voided=True, entered=_UNDONE + 1)


class Match(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    seed = models.BinaryField()
    secret = models.BinaryField(null=True)  # that the seed came from, if players added entropy
    created_at = models.DateTimeField(db_index=True)
    creator = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    origin = models.TextField(default="")  # for the quota on an address; cleared at the end
    sealed_until = models.DateTimeField(null=True)  # the end of a Daily Match's day
    # From the app that started it, and for it alone. It is JSON, which `jsonb` would rewrite.
    metadata = models.TextField(null=True)
    pool = models.TextField(default="", db_default="")  # empty too if bots filled a pool's table
    public = models.BooleanField(default=False, db_default=False)  # only then may it be listed
    voided = models.BooleanField(default=False)
    reinstatements = models.SmallIntegerField(default=0, db_default=0)
    ranking_version = models.SmallIntegerField(default=OWN_MOVES_RANK)
    public_key = models.BinaryField(null=True)
    signature = models.BinaryField(null=True)
    entered = models.SmallIntegerField(default=NOT_ENTERED)  # its leaves in the ledger
    packing = models.SmallIntegerField(default=NOT_PACKED)

    # Copied from the log, for searching.
    ruleset = models.TextField()
    practice = models.BooleanField()
    daily = models.DateField(null=True)
    status = models.TextField(default=PLAYING)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=["origin"], condition=Q(status=PLAYING), name="running_by_origin"),
            models.Index(
                fields=["-created_at", "id"], condition=Q(status=PLAYING, public=True), name="live"
            ),
            models.Index(
                fields=["ended_at"], condition=~Q(status=PLAYING) & _UNENTERED, name="unentered"
            ),
            models.Index(
                fields=["packing", "ended_at"],
                condition=Q(packing__in=(NOT_PACKED, DAMAGED), ended_at__isnull=False),
                name="unpacked",
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["secret"], condition=Q(secret__isnull=False), name="a_secret_serves_once"
            )
        ]

    def __str__(self) -> str:
        return str(self.id)


class Commitment(models.Model):
    """A secret for one match to come: a player's, or a room's next.

    Backups leave these out, since the match may have shown the secret by the time of a restore.
    """

    digest = models.TextField(primary_key=True)
    secret = models.BinaryField()
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    # Not a foreign key: showing a room may make this row, and must not wait for the room's lock.
    room = models.BigIntegerField(null=True, unique=True)
    entropy = models.JSONField(default=dict)  # a room's, by player
    created_at = models.DateTimeField()


class Seat(models.Model):
    """Who sits where. Events name only seats, so that a person can be erased."""

    pk = models.CompositePrimaryKey("match_id", "number")
    match = models.ForeignKey(Match, models.PROTECT, related_name="seats", db_index=False)
    number = models.SmallIntegerField()
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="seats", db_index=False
    )
    name = models.TextField()
    created_at = models.DateTimeField()  # the match's, so that one index pages a history
    ended_at = models.DateTimeField(null=True)  # likewise, but only on a player's seat
    seen_at = models.DateTimeField()
    # The last event that its player has been shown; null once that is the match's end.
    seen_to = models.IntegerField(null=True, default=0)

    class Meta:
        indexes = [
            models.Index(
                fields=["player", "-created_at"],
                condition=Q(player__isnull=False),
                name="seats_by_player",
            ),
            models.Index(
                fields=["player", "-ended_at"],
                condition=Q(player__isnull=False, ended_at__isnull=False),
                name="ended_seats_by_player",
            ),
            models.Index(
                fields=["player", "-ended_at"],
                condition=Q(player__isnull=False, ended_at__isnull=False, seen_to__isnull=False),
                name="unseen_endings",
            ),
        ]


def _of_match(related_name: str) -> "models.ForeignKey[Match, Match]":
    # Unchecked: the check would lock the match's row for each event, and no match is ever deleted.
    return models.ForeignKey(
        Match, models.DO_NOTHING, related_name=related_name, db_constraint=False, db_index=False
    )


class Event(models.Model):
    pk = models.CompositePrimaryKey("match_id", "seq")
    match = _of_match("+")  # no way round `log`
    seq = models.IntegerField()
    body = models.TextField()  # the exact text that was hashed
    hash = models.BinaryField()


class PackedLog(models.Model):
    """An ended match's events and refusals. Storing it makes the database remove their rows."""

    match = models.OneToOneField(
        Match, models.DO_NOTHING, primary_key=True, related_name="+", db_constraint=False
    )
    format = models.SmallIntegerField()
    events = models.IntegerField()
    last_hash = models.BinaryField()
    blocks = ArrayField(models.BinaryField())
    refusal_ids = ArrayField(models.BigIntegerField())
    refusals = models.BinaryField(null=True)


class Snapshot(models.Model):
    """A cache of the log's end, and the row on which writes take turns."""

    match = models.OneToOneField(Match, models.DO_NOTHING, primary_key=True, db_constraint=False)
    version = models.IntegerField()
    position = models.BinaryField()
    has_people = models.BooleanField()
    wake_at = models.DateTimeField(null=True)
    failures = models.SmallIntegerField(default=0)
    ahead_ms = models.BigIntegerField(default=0)  # see `StoredMatch.read_clock`

    class Meta:
        indexes = [
            models.Index(
                fields=["has_people", "wake_at"], condition=Q(wake_at__isnull=False), name="due"
            )
        ]


class Keyframe(models.Model):
    """A cache of the position part-way through a log, so that a late frame costs no more."""

    pk = models.CompositePrimaryKey("match_id", "version")
    match = _of_match("keyframes")
    version = models.IntegerField()
    position = models.BinaryField()


class RefusedCommand(models.Model):
    """The journal of refusals. It is evidence for disputes, and no part of the game's log."""

    match = _of_match("+")  # `journal` reads them, since some may be packed
    seat = models.SmallIntegerField()  # the sender is whoever held it
    version = models.IntegerField()  # the state that it was judged on
    received_at = models.DateTimeField()
    command = models.JSONField()
    code = models.TextField()
    detail = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["match", "seat", "version"], name="refusals_by_seat")]


class Delivery(models.Model):
    """The outbox: an alert for an app's webhook, stored together with the change that caused it.

    The database supplies the defaults, since a move's own statement inserts the row.
    """

    handle = models.UUIDField(unique=True, db_default=RandomUUID())
    # Not foreign keys, whose checks would lock the app's and the player's rows on every move.
    app_id = models.UUIDField()
    player_id = models.UUIDField()
    type = models.TextField()
    data = models.JSONField()
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(null=True)  # null once it has arrived, or has been given up
    attempts = models.IntegerField(db_default=0)
    error = models.TextField(db_default="")  # of the last attempt

    class Meta:
        indexes = [
            models.Index(fields=["app_id", "created_at", "id"], name="deliveries_by_app"),
            models.Index(fields=["player_id"], name="deliveries_by_player"),
            models.Index(
                fields=["app_id", "due_at", "id"],
                condition=Q(due_at__isnull=False),
                name="deliveries_due",
            ),
        ]


class Uptime(models.Model):
    """One row: since when players have been able to reach the service without a break."""

    since = models.DateTimeField()
    beat_at = models.DateTimeField()
    stalled_at = models.DateTimeField(null=True)  # the end of the last brief gap


class Outage(models.Model):
    """A time in which players could not reach the service. Slow tables give it back."""

    began = models.DateTimeField(primary_key=True)
    ended = models.DateTimeField()
