"""Players, and what belongs to them outside any match."""

import uuid
from typing import Any

from django.conf import settings
from django.contrib.postgres.indexes import BrinIndex
from django.db import models
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver

from finalcard.common import clock, names
from finalcard.players.rights import FULL

BAN, MUTE = "ban", "mute"


def hidden_username(player_id: uuid.UUID) -> str:
    """Shown in place of one that staff have hidden, which still signs in. No real one has a `#`."""
    return f"player#{player_id.hex[:8]}"


class Player(models.Model):
    """A guest, until `user` makes it an account."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.TextField()
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="player"
    )
    demo = models.BooleanField(default=False)  # a bot that fills an empty instance
    program = models.BooleanField(default=False)  # a program plays it, for good
    app = models.ForeignKey(
        "App", models.PROTECT, null=True, blank=True, related_name="players", db_index=False
    )
    ref = models.TextField(default="", blank=True)  # the app's own id for them
    preferences = models.JSONField(default=dict, blank=True)
    accepts_invites = models.BooleanField(default=True, db_default=True)
    # They may have a push subscription. A move reads this row anyway, and so need look no further.
    has_push = models.BooleanField(default=False, db_default=False, editable=False)
    created_at = models.DateTimeField(default=clock.now)

    # The `names.Shapes` of a name that an account has chosen, which no other account may take.
    name_written = models.TextField(null=True, editable=False)
    name_caseless = models.TextField(null=True, editable=False)
    # Release 1.0.0 let it take another account's name, or a bot's.
    name_borrowed = models.BooleanField(default=False)
    username_hidden = models.BooleanField(default=False)  # by staff

    class Meta:
        indexes = [
            models.Index(
                fields=[shape], condition=models.Q(name_written__isnull=False), name=f"held_{shape}"
            )
            for shape in ("name_written", "name_caseless")
        ] + [models.Index(fields=["id"], condition=models.Q(program=True), name="programs")]
        constraints = [
            models.UniqueConstraint(
                fields=["app", "ref"], condition=models.Q(app__isnull=False), name="one_per_ref"
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_account(self) -> bool:
        return self.user_id is not None

    @property
    def is_listed(self) -> bool:
        """On the leaderboards."""
        return self.is_account and not self.demo

    @property
    def username(self) -> str | None:
        return self.user.get_username() if self.user else None

    @property
    def public_username(self) -> str | None:
        return hidden_username(self.id) if self.user and self.username_hidden else self.username

    @property
    def public_name(self) -> str:
        return (self.public_username if self.name_borrowed else None) or self.name

    def take_name(self, name: str) -> None:
        """It is not checked, and not yet saved."""
        self.name, self.name_borrowed = name, False
        held = names.shapes(name) if self.is_account else (None, None)
        self.name_written, self.name_caseless = held


class App(models.Model):
    """A server that acts for many people. Its keys, and the matches it starts, are its owner's."""

    owner = models.OneToOneField(Player, models.PROTECT, primary_key=True, related_name="+")
    name = models.TextField(unique=True)
    webhook_url = models.TextField(blank=True)
    webhook_secret = models.TextField()
    old_webhook_secrets = models.JSONField(default=dict)  # each with the time until which it signs
    webhook_paused_until = models.DateTimeField(null=True)  # its receiver asked for a rest
    webhook_gone = models.BooleanField(default=False)  # its receiver answered 410

    def __str__(self) -> str:
        return self.name


class Username(models.Model):
    """A user's `names.Shapes`, by which those that look alike are found."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    written = models.TextField()
    caseless = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["written"], name="username_as_written"),
            models.Index(fields=["caseless"], name="username_in_any_case"),
        ]


class Token(models.Model):
    digest = models.BinaryField(unique=True)
    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    name = models.TextField(default="")
    scope = models.TextField(default=FULL)
    # For an app's player: the key that it stands for, and is revoked with.
    key = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=clock.now)
    used_at = models.DateTimeField(null=True)  # to within a day, and null until it is an hour old

    @property
    def handle(self) -> uuid.UUID:
        """Names the token in its owner's list. It is part of a hash, so it signs nobody in."""
        return uuid.UUID(bytes=bytes(self.digest)[:16])


class RecoveryCode(models.Model):
    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="+")
    digest = models.BinaryField(unique=True)
    spent = models.BinaryField(null=True, unique=True)  # the digest of the code that gave this one
    # The id of the token that it was shown to, which may have signed out. Null for a sign-up's.
    made_by = models.BigIntegerField(null=True)
    created_at = models.DateTimeField()


class Lockout(models.Model):
    """Wrong guesses at one username, or from one address, in one window of time."""

    key = models.TextField(primary_key=True)
    failures = models.IntegerField()
    ends_at = models.DateTimeField()


class Sanction(models.Model):
    """A player's latest ban, or mute. Lifting it removes the row; running out does not."""

    pk = models.CompositePrimaryKey("player_id", "kind")
    player = models.ForeignKey(Player, models.CASCADE, related_name="sanctions", db_index=False)
    kind = models.TextField()
    reason = models.TextField()
    until = models.DateTimeField(null=True)  # null is for good


class Block(models.Model):
    """`player` will not be paired with `blocked`, nor be invited by them."""

    pk = models.CompositePrimaryKey("player_id", "blocked_id")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    blocked = models.ForeignKey(Player, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=clock.now)


class HeldUsername(models.Model):
    """What is left of the ban of an erased account: hashes of its username's `names.Shapes`."""

    player_id = models.UUIDField(primary_key=True)
    salt = models.TextField()
    written = models.TextField()
    caseless = models.TextField()
    until = models.DateTimeField(null=True)  # null is for good


class Answer(models.Model):
    """The first successful answer to a request that carried an idempotency key."""

    pk = models.CompositePrimaryKey("player_id", "key")
    # Unchecked, since the check would lock the player's row on every move.
    player = models.ForeignKey(Player, models.CASCADE, db_constraint=False, db_index=False)
    key = models.TextField()
    fingerprint = models.BinaryField()
    status = models.SmallIntegerField()
    sealed_body = models.BinaryField()
    created_at = models.DateTimeField()

    class Meta:
        indexes = [BrinIndex(fields=["created_at"], name="answer_age", autosummarize=True)]


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def _revoke_when_locked_out(instance: Any, created: bool, **_signal: Any) -> None:
    """Staff who deactivate a user, or set their password, mean to sign them out."""
    password_was_set = instance._password is not None  # but not merely hashed anew
    if not created and (password_was_set or not instance.is_active):
        _sign_out_everywhere(instance)


@receiver(post_save, sender=settings.AUTH_USER_MODEL)
def _shape_username(instance: Any, update_fields: Any, **_signal: Any) -> None:
    if update_fields is None or "username" in update_fields:
        Username(user=instance, **names.shapes(instance.username)._asdict()).save()


@receiver(pre_delete, sender=settings.AUTH_USER_MODEL)
def _release_account(instance: Any, **_signal: Any) -> None:
    _sign_out_everywhere(instance)
    Player.objects.filter(user=instance).update(name_written=None, name_caseless=None)


def _sign_out_everywhere(user: Any) -> None:
    RecoveryCode.objects.filter(player__user=user).delete()
    Token.objects.filter(player__user=user).delete()
