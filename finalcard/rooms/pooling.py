"""What a player asks of a pool: a place, bots in place of strangers, or a rematch."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction

from finalcard.common import clock, db, limits, problems
from finalcard.engine.state import PLAYING
from finalcard.matches import snapshots
from finalcard.matches.creating import Creator, require_storage
from finalcard.players import blocks, profiles
from finalcard.players.models import Player
from finalcard.ratings import current
from finalcard.rooms import (
    abandoning,
    access,
    history,
    hosting,
    membership,
    pairing,
    presence,
    waiting,
)
from finalcard.rooms.access import Visitor
from finalcard.rooms.models import Member, Room
from finalcard.rooms.pools import Pool
from finalcard.rooms.waiting import Waiter

_ONE_JOIN_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtextextended('pool ' || %(player)s, 0))"


@transaction.atomic(savepoint=False)
def join(pool: Pool, visitor: Visitor) -> Room:
    """A player has one place in the pools. Joining again finds it, or gives it up for the new."""
    db.query(_ONE_JOIN_AT_A_TIME, {"player": str(visitor.player)})
    if own := access.pool_room_of(visitor.player, lock=True):
        is_bound = own.starts_at or _is_playing(own, visitor.player)
        if own.pool == pool.id and (is_bound or not own.match_id):
            presence.note_all([(own.id, visitor.player)])
            return own
        if is_bound:
            raise problems.conflict("match_running", "You have a match in another pool.")
        membership.see_out(own, access.require_member(own, visitor))
    _spend(visitor)
    now, delay = clock.now(), abandoning.wait_for(visitor.player)
    rating = current.of_players(pool.id, [visitor.player])[visitor.player]
    program = profiles.load(visitor.player).program
    waiter = Waiter(0, None, visitor.player, visitor.name, program, rating, now + delay, now, False)
    room = _best_room(pool, waiter) or pairing.open_room(pool)
    pairing.seat(room, waiter)
    return room


def start(room: Room, visitor: Visitor, members: Sequence[UUID] | None = None) -> bool:
    """Bots fill the locked `room`, or its member agrees to a rematch. Says if a match started."""
    member = access.require_member(room, visitor)
    access.require_lobby(room)
    access.require_expected(room, members)
    if room.match_id:
        return _agree(room, member, visitor)
    pairing.part_misfits(room, keep=visitor.player)
    hosting.deal(room, _creator(room, visitor))
    return True


def _best_room(pool: Pool, waiter: Waiter) -> Room | None:
    """The fullest that suits, locked. One that is busy is passed over: `pairing` will see to it."""
    groups = waiting.in_open_rooms(pool.id)
    rules = waiting.Rules([waiter.player, *(other.player for group in groups for other in group)])
    suitable = [group for group in groups if rules.may_join(waiter, group)]
    for group in sorted(suitable, key=lambda group: (-len(group), waiting.gap(waiter, group))):
        room = pairing.try_to_lock(group[0].room)
        if room and waiting.is_all_of(room, group):
            return room
    return None


def _agree(room: Room, member: Member, visitor: Visitor) -> bool:
    """Whoever has gone, or has blocked another member since, no longer agrees."""
    assert room.match_id
    players = [each.player_id for each in room.members]
    match = snapshots.load(room.match_id)
    if len(players) != match.state.setup.levels.count(None):
        raise problems.conflict("room_changed", "Someone has left, so there can be no rematch.")
    blockers = {one for one in players if blocks.made_by(one).filter(blocked__in=players).exists()}
    if visitor.player in blockers:
        raise problems.forbidden("You have blocked someone at this table.")
    if len(set(Player.objects.filter(id__in=players).values_list("program", flat=True))) > 1:
        raise problems.conflict("room_changed", "People and programs do not meet in a pool.")
    if not member.agreed:
        _spend(visitor)
    willing = set(presence.present(room)) - blockers
    for each in room.members:
        agrees = each == member or (each.agreed and each.player_id in willing)
        if agrees != each.agreed:
            each.agreed = agrees
            each.save(update_fields=["agreed"])
            history.record(room, history.REMATCH_CHANGED, each)
    if is_agreed := all(each.agreed for each in room.members):
        hosting.deal(room, _creator(room, visitor))
    return is_agreed


def _is_playing(room: Room, player: UUID) -> bool:
    if room.status != PLAYING or not room.match_id:
        return False
    match = snapshots.load(room.match_id)
    return bool(set(match.seats_of(player)) - set(match.state.resigned))


def _spend(visitor: Visitor) -> None:
    limits.spend(limits.POOL_JOINS, visitor.player)
    require_storage(Creator(visitor.player, visitor.origin))


def _creator(room: Room, visitor: Visitor) -> Creator | None:
    """Only a match with bots is one member's, and counts against their quotas."""
    return Creator(visitor.player, visitor.origin) if len(room.members) < room.size else None
