"""Whom a player will not meet. Nothing that the blocked player can see may depend on a block."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from finalcard.common import problems
from finalcard.players import profiles
from finalcard.players.models import Block

MOST_BLOCKS = 500


def kept_from(player: UUID, others: Collection[UUID]) -> set[UUID]:
    """Those of `others` whom the player has blocked, or who have blocked the player."""
    between = Q(player=player, blocked__in=others) | Q(blocked=player, player__in=others)
    pairs = Block.objects.filter(between).values_list("player", "blocked")
    return {one for pair in pairs for one in pair} - {player}


def pairs_among(players: Collection[UUID]) -> set[frozenset[UUID]]:
    """Each two of them who may not meet."""
    among = Block.objects.filter(player__in=players, blocked__in=players)
    return set(map(frozenset, among.values_list("player", "blocked")))


def made_by(player: UUID) -> QuerySet[Block]:
    return Block.objects.filter(player=player)


@transaction.atomic
def block(player: UUID, other: UUID) -> None:
    if other == player:
        raise problems.invalid("player", "You cannot block yourself.")
    # Both, so that the count holds and neither is erased meanwhile.
    if other not in {locked.id for locked in profiles.lock_all([player, other])}:
        raise problems.not_found("player")
    if made_by(player).exclude(blocked=other).count() >= MOST_BLOCKS:
        raise problems.invalid("player", f"You can block {MOST_BLOCKS} players. Unblock one first.")
    Block.objects.get_or_create(player_id=player, blocked_id=other)


def unblock(player: UUID, other: UUID) -> None:
    made_by(player).filter(blocked=other).delete()
