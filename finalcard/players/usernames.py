"""Which user a typed username means, and whether a username or an account's name is free."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db.models import Q

from finalcard.common import db, names
from finalcard.players import holds
from finalcard.players.models import Player, Username

TAKEN = "This username, or one that looks like it, is taken."


def find(typed: str) -> User | None:
    """Letter case does not matter. Both lookups always run, so neither shows in the timing."""
    typed = User.normalize_username(typed)
    exact = User.objects.filter(username=typed).first()
    same = [
        user for user in _alike(typed) if names.caseless(user.username) == names.caseless(typed)
    ]
    # Release 1.0.0 let in pairs such as Тимур and тимур, and chose between them by this likeness.
    same.sort(key=lambda user: (_likeness(user.username) != _likeness(typed), user.id))
    return exact or next(iter(same), None)


def validate(username: str, reserved: Iterable[str] = (), owner: User | None = None) -> None:
    """Raises `ValidationError` unless a new user, or `owner`, may take this username."""
    username = User.normalize_username(username)
    try:
        names.check_username(username)
    except ValueError as error:
        raise ValidationError(str(error)) from None
    if _is_taken(username, reserved, owner):
        raise ValidationError(TAKEN)


def claim(name: str, reserved: Iterable[str] = (), owner: User | None = None) -> bool:
    """Whether it is still free. If so, it stays free until this transaction ends.

    A unique index cannot do this, since some older accounts do look alike.
    """
    db.query("SELECT pg_advisory_xact_lock(hashtext('usernames'))")
    return not _is_taken(name, reserved, owner)


def _is_taken(name: str, reserved: Iterable[str], owner: User | None) -> bool:
    """Usernames and accounts' names are one set, since the leaderboard shows both."""
    shapes = names.shapes(name)
    held = Player.objects.filter(
        Q(name_written=shapes.written) | Q(name_caseless=shapes.caseless),
        name_written__isnull=False,
    )
    return (
        any(map(shapes.resembles, map(names.shapes, reserved)))
        or any(user != owner for user in _alike(name))
        or (held.exclude(user=owner) if owner and owner.pk else held).exists()
        or holds.covers(name)  # last, since an erasure frees the others as it adds this
    )


def _alike(username: str) -> list[User]:
    shapes = names.shapes(username)
    rows = Username.objects.select_related("user").filter(
        Q(written=shapes.written) | Q(caseless=shapes.caseless)
    )
    return [row.user for row in rows]


def _likeness(username: str) -> str:
    return names.skeleton(username).casefold().replace("i", "l")
