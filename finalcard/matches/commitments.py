"""Secrets that the service has committed to, and that no match has used yet."""

import secrets
from datetime import timedelta
from uuid import UUID

from django.db.models import F, Func, JSONField, Value

from finalcard.common import clock, problems
from finalcard.engine.blinding import commitment_to
from finalcard.engine.shuffle import SEED_BYTES
from finalcard.matches.models import Commitment

LASTS = timedelta(hours=25)  # as long as the idempotency key that would repeat it


def make(player: UUID | None) -> str:
    """One that is no player's is a tournament's, and lasts until it is revealed."""
    return Commitment.objects.create(player_id=player, **_fresh()).digest


def spend(digest: str, player: UUID) -> bytes:
    """The secret. Call it in the match's transaction: of two at once, the second finds none."""
    own = Commitment.objects.filter(player_id=player, created_at__gt=clock.now() - LASTS)
    if not (found := own.select_for_update().filter(digest=digest).first()):
        raise stale("It has been used, has expired, or is not yours. Ask for another.")
    found.delete()
    return bytes(found.secret)


def secret_of(digest: str) -> bytes | None:
    """None if a restore has taken it."""
    found = Commitment.objects.filter(digest=digest).first()
    return bytes(found.secret) if found else None


def reveal(digest: str) -> bytes | None:
    secret = secret_of(digest)
    Commitment.objects.filter(digest=digest).delete()
    return secret


def of_room(room_id: int) -> Commitment:
    """For the room's next match. Change or spend it only with the room locked."""
    return Commitment.objects.get_or_create(room=room_id, defaults=_fresh())[0]


def drop_room(room_id: int) -> None:
    Commitment.objects.filter(room=room_id).delete()


def forget(player: UUID) -> None:
    """Takes their entropy out of every room's commitment."""
    without = Func(F("entropy"), Value(str(player)), arg_joiner=" - ", template="%(expressions)s")
    without.output_field = JSONField()
    Commitment.objects.filter(entropy__has_key=str(player)).update(entropy=without)


def forget_old() -> None:
    Commitment.objects.filter(player__isnull=False, created_at__lte=clock.now() - LASTS).delete()


def stale(advice: str) -> problems.Problem:
    return problems.conflict("stale_commitment", f"That commitment cannot serve. {advice}")


def _fresh() -> dict[str, object]:
    secret = secrets.token_bytes(SEED_BYTES)
    return {"digest": commitment_to(secret), "secret": secret, "created_at": clock.now()}
