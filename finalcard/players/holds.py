"""Keeping an erased account's username taken while its ban lasts, without keeping the name."""

import hashlib
import secrets
from uuid import UUID

from django.db.models import Q, QuerySet

from finalcard.common import clock, names
from finalcard.players import sanctions
from finalcard.players.models import BAN, HeldUsername


def keep(player_id: UUID) -> None:
    """Called as the player is erased."""
    ban = sanctions.in_force().filter(player_id=player_id, kind=BAN).first()
    if ban and (username := ban.player.username):
        # Holds share a salt, so that checking a name costs the same however many there are.
        salt = next(iter(_salts()), None) or secrets.token_hex(16)
        written, caseless = _digests(username, salt)
        HeldUsername.objects.create(
            player_id=player_id, salt=salt, written=written, caseless=caseless, until=ban.until
        )


def covers(name: str) -> bool:
    """Whether it is, or looks like, a username that is held."""
    return any(
        in_force().filter(Q(written=written) | Q(caseless=caseless)).exists()
        for written, caseless in (_digests(name, salt) for salt in _salts())
    )


def in_force() -> QuerySet[HeldUsername]:
    return HeldUsername.objects.filter(Q(until=None) | Q(until__gt=clock.now()))


def forget_old() -> None:
    HeldUsername.objects.filter(until__lte=clock.now()).delete()


def _salts() -> list[str]:
    return list(in_force().values_list("salt", flat=True).distinct())


def _digests(name: str, salt: str) -> list[str]:
    """A slow hash and not a keyed one, so that a new secret key frees no name."""
    return [
        hashlib.scrypt(shape.encode(), salt=salt.encode(), n=2**12, r=8, p=1, dklen=32).hex()
        for shape in names.shapes(name)
    ]
