"""Recovery codes: the way back to a record whose password or device is lost."""

import hashlib
import secrets
import textwrap
import unicodedata
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from finalcard.common import clock, limits, problems
from finalcard.players import accounts, lockouts, profiles, tokens
from finalcard.players.models import Player, RecoveryCode
from finalcard.players.tokens import Caller

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"  # Crockford's, in which no two look alike
LENGTH, GROUP = 24, 4
_MISTAKEN = str.maketrans("OIL", "011")


@transaction.atomic
def make(caller: Caller) -> str:
    player = profiles.lock(caller.id)
    if not tokens.caller_of(caller.token_id):  # a change of password has overtaken this
        raise tokens.unknown()
    _require_not_staff(player)
    return issue(player, caller.token_id)


def issue(player: Player, made_by: int | None = None, spent: bytes | None = None) -> str:
    """It replaces the last. Call it with the player locked."""
    code = "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))
    RecoveryCode(
        player=player, digest=_digest(code), spent=spent, made_by=made_by, created_at=clock.now()
    ).save()
    return "-".join(textwrap.wrap(code, GROUP))


def read(typed: str) -> str:
    """The same in any letter case, and whatever spaces, dashes or quotes it has picked up."""
    letters = filter(str.isalnum, unicodedata.normalize("NFKC", typed))
    return "".join(letters).upper().translate(_MISTAKEN)


def holder_of(code: str, origin: str) -> UUID:
    """Also of the code that was last used, whose request may yet be repeated."""
    lockouts.require_open(limits.WRONG_RECOVERY_CODES, origin)
    digest = _digest(code)
    if kept := RecoveryCode.objects.filter(Q(digest=digest) | Q(spent=digest)).first():
        return kept.player_id
    raise _wrong(code, origin)


def use(holder: UUID, code: str, new_password: str | None, origin: str) -> tuple[Player, str, str]:
    """The player, a new token and their next code. A refusal leaves the code as it was."""
    held = RecoveryCode.objects.filter(player_id=holder, digest=_digest(code))
    player = profiles.load(holder)
    user = player.user
    if not held.exists() or (user and not user.is_active):
        raise _wrong(code, origin)
    _require_not_staff(player)
    if new_password is not None:
        if user is None:
            raise problems.invalid("new_password", "This is a guest's code, so leave this out.")
        user.password = accounts.hash_new_password(user, new_password)
    with transaction.atomic():
        profiles.lock(holder)
        if not held.exists():  # it was used while the password was being hashed
            raise _wrong(code, origin)
        if user and new_password is not None:
            user.save(update_fields=["password"])
            player.tokens.all().delete()
        token = accounts.add_device(player)
        return player, token, issue(player, tokens.stored(token).id, _digest(code))


def _require_not_staff(player: Player) -> None:
    """A code sets a password, which for staff is one of the two keys to the admin."""
    if player.user and (player.user.is_staff or player.user.is_superuser):
        raise problems.forbidden("Staff cannot use recovery codes. An admin sets their password.")


def _wrong(code: str, origin: str) -> problems.Problem:
    lockouts.count_failure(limits.WRONG_RECOVERY_CODES, origin)
    if len(code) != LENGTH:
        detail = f"A recovery code has {LENGTH} letters and digits, and this has {len(code)}."
    else:
        detail = "This recovery code is wrong, or has been used or replaced."
    return problems.unauthenticated(detail)


def _digest(code: str) -> bytes:
    # A code is 120 random bits, so a slow hash would add nothing.
    return hashlib.sha256(code.encode()).digest()
