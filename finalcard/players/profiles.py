"""Loading and locking a player, and changing their name and preferences."""

from collections.abc import Iterable, Mapping
from typing import TypeVar
from uuid import UUID

from django.contrib.auth.models import User
from django.db import transaction

from finalcard.common import db, problems
from finalcard.players import sanctions, usernames
from finalcard.players.models import Player

T = TypeVar("T")

NAME_TAKEN = "Another account, or a bot, has this name or one that looks like it."

# Not the player's row lock, which comes after a room's: these two come before every other lock.
_SHARE = "SELECT pg_advisory_xact_lock_shared(hashtextextended(%(player)s, 0))"
_EXCLUDE = "SELECT pg_advisory_xact_lock(hashtextextended(%(player)s, 0))"

_EXISTS = "SELECT true FROM players_player WHERE id = %(player)s"  # every POST asks


def load(player_id: UUID) -> Player:
    return _still_here(Player.objects.select_related("user").filter(id=player_id).first())


def lock(player_id: UUID) -> Player:
    return _still_here(next(iter(lock_all([player_id])), None))


def lock_all(player_ids: Iterable[UUID]) -> list[Player]:
    """Whoever changes a player's records holds this lock. Erased players are left out.

    Locks are taken in one order, so matches that share players cannot deadlock: a match or a room
    first, then players by id, then days by date. It leaves the player free to take a new seat.
    """
    players = Player.objects.filter(id__in=list(player_ids))
    return list(players.select_for_update(no_key=True).order_by("id"))


def put_off_erasure(player_id: UUID) -> None:
    """Keeps the player until this transaction ends. Raises 401 if they have already gone."""
    db.query(_SHARE, {"player": str(player_id)})
    _still_here(db.query(_EXISTS, {"player": player_id}) or None)


def hold_still(player_id: UUID) -> Player:
    """For an erasure or a sanction: waits for their requests, and makes later ones wait."""
    db.query(_EXCLUDE, {"player": str(player_id)})
    return load(player_id)


def require_unclaimed(player: Player) -> None:
    """For what only an app does. Call it with the player locked, or held still."""
    if player.is_account:
        detail = "The person has claimed this player, so the app can now only play for them."
        raise problems.forbidden(detail)


@transaction.atomic
def change(
    player_id: UUID,
    name: str | None,
    preferences: Mapping[str, object],
    reserved: Iterable[str] = (),
    *,
    by_app: bool = False,
) -> None:
    """What is not given stays as it was. Matches keep the name that they began with."""
    player = lock(player_id)
    if name and name != player.name:
        if by_app:
            require_unclaimed(player)
        sanctions.require_may_be_called(player_id, name, "name")
        if player.user and not may_take(player.user, name, reserved):
            raise problems.invalid("name", NAME_TAKEN)
        player.take_name(name)
    player.preferences |= preferences
    player.save()


def may_take(user: User, name: str, reserved: Iterable[str]) -> bool:
    # Some older accounts look alike, and each may still go by its own username.
    return name == user.username or usernames.claim(name, reserved, user)


@transaction.atomic
def declare_program(player_id: UUID) -> None:
    """For good: a program must not be able to return to people's rankings."""
    player = lock(player_id)
    player.program = True
    player.save(update_fields=["program"])


def set_accepts_invites(player_id: UUID, accepts: bool) -> None:
    Player.objects.filter(id=player_id).update(accepts_invites=accepts)


def _still_here(player: T | None) -> T:
    if player is None:
        raise problems.unauthenticated("This player has been erased.")
    return player
