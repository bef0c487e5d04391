"""Members' entropy for a room's next match."""

from uuid import UUID

from django.db import transaction

from finalcard.common import problems
from finalcard.engine.blinding import Blinding, seed_from
from finalcard.matches import commitments
from finalcard.matches.creating import Blind, new_seed
from finalcard.rooms import access, loading, seating
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, Room

MOST_KEPT = 100  # none is dropped, since whoever leaves and comes back expects theirs to count


@transaction.atomic
def add(code: str, visitor: Visitor, digest: str, entropy: str) -> Room:
    room = access.find(code, visitor, lock=True)
    access.require_member(room, visitor)
    take(room, visitor.player, digest, entropy)
    return room


def take(room: Room, player: UUID, digest: str, entropy: str) -> None:
    """A member's first entropy stays, or whichever device sent it would find it left out."""
    commitment = loading.commitment(room)
    if digest != commitment.digest:
        raise commitments.stale("The room shows the one for its next match.")
    if len(commitment.entropy) >= MOST_KEPT and str(player) not in commitment.entropy:
        raise commitments.stale(f"It has entropy from {MOST_KEPT} players, and takes no more.")
    if commitment.entropy.setdefault(str(player), entropy) != entropy:
        raise problems.conflict("entropy_given", "You have already added entropy for this match.")
    commitment.save(update_fields=["entropy"])


def spend(room: Room) -> tuple[bytes, list[Member | None], Blind | None]:
    """The seed and the seats of the match that the locked `room` is starting."""
    commitment = loading.commitment(room)
    commitments.drop_room(room.id)
    secret = bytes(commitment.secret)
    sent = {UUID(player): each for player, each in commitment.entropy.items()}
    counted = {player: each for player, each in sent.items() if room.member(player)}
    seed = seed_from(secret, counted.values()) if counted else new_seed()
    seats = seating.draw_seats(room, seed, counted)
    by_seat = tuple(counted.get(member.player_id) if member else None for member in seats)
    blinding = Blinding(commitment.digest, by_seat, lot=True)
    return seed, seats, Blind(secret, blinding) if counted else None
