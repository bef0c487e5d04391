"""Filling a pool's rooms and starting them. A worker does it for as long as anyone is waiting.

It never waits for a lock. Whatever is busy is left for the next pass.
"""

import time
from datetime import datetime, timedelta
from uuid import UUID

from django.db import transaction

from finalcard.common import clock, db
from finalcard.jobs.running import AT_ONCE
from finalcard.players import profiles
from finalcard.rooms import hosting, loading, membership, presence, waiting
from finalcard.rooms.models import Room
from finalcard.rooms.pools import POOLS, Pool
from finalcard.rooms.waiting import Group, Rules, Waiter

COUNTDOWN = timedelta(seconds=2.5)  # for a full room's members to add their entropy
PLACE_KEPT_FOR = timedelta(minutes=5)  # after the last sign of life
PASS_EVERY, PASS_SECONDS = timedelta(milliseconds=250), 1.0

# The lock that puts off a ban or an erasure, which would miss a player who was changing rooms.
_HOLD = "SELECT pg_try_advisory_xact_lock_shared(hashtextextended(%(player)s, 0))"


def tend(pool: Pool) -> timedelta | None:
    """One pass. Returns how soon to make the next, or None if nobody is waiting."""
    groups, until = waiting.in_pool(pool.id), time.monotonic() + PASS_SECONDS
    rules = Rules([waiter.player for group in groups for waiter in group])
    for group in groups:
        if _needs_seeing_to(group, rules):
            _see_to(group[0].room)
        if time.monotonic() > until:
            break
    _gather(pool, [group for group in groups if not group[0].starts_at], rules)
    if not groups:
        return None
    return AT_ONCE if time.monotonic() > until else PASS_EVERY


def open_room(pool: Pool) -> Room:
    settings = hosting.DEFAULTS | {"ruleset": pool.ruleset, "size": pool.seats}
    room = Room(pool=pool.id, overrides=dict(pool.options), **settings)
    hosting.save_under_a_free_code(room)
    room.members = []
    return room


def try_to_lock(room_id: int) -> Room | None:
    """Only a room that is still waiting for its first match."""
    room = loading.by_id(room_id, "FOR UPDATE SKIP LOCKED")
    return room if room and not room.match_id else None


def seat(room: Room, waiter: Waiter, codes: list[str] | None = None) -> None:
    """`codes` are those of the rooms that they have come from."""
    if len(room.members) + 1 == room.size:
        room.starts_at = clock.now() + COUNTDOWN
    membership.add_member(
        *(room, waiter.player, waiter.name),
        codes=[*(codes or ()), room.code],
        rating=waiter.rating,
        paired_from=waiter.paired_from,
        seen_at=waiter.seen_at,
    )


def part_misfits(room: Room, keep: UUID | None = None) -> None:
    """Each waits on in a room of their own, and can be paired again from there."""
    group = sorted(waiting.in_room(room.id), key=lambda waiter: waiter.player != keep)
    rules = Rules([waiter.player for waiter in group])
    for waiter in rules.misfits(group, _cutoff(group, rules)):
        if len(room.members) == 1 or waiter.player == keep:
            continue
        if _hold(waiter.player):
            _move(waiter, room, open_room(POOLS[room.pool]))
        else:  # a ban or an erasure is about to take them out
            _see_out(room, waiter)


def _cutoff(group: Group, rules: Rules) -> datetime:
    """A full room whose start is late, as after a restart, is judged as it was when it filled."""
    if not (starts_at := group[0].starts_at):
        return rules.cutoff
    since_full = rules.now - (starts_at - COUNTDOWN)
    return max(rules.cutoff - since_full, rules.now - presence.GONE_FOR)


def _is_due(group: Group, now: datetime) -> bool:
    starts_at = group[0].starts_at
    if not starts_at:
        return False
    was_set_back = starts_at > now + COUNTDOWN + clock.TOLERANCE
    return starts_at <= now or was_set_back or all(waiter.gave_entropy for waiter in group)


def _has_lapsed(group: Group) -> bool:
    return len(group) == 1 and group[0].seen_at < clock.now() - PLACE_KEPT_FOR


def _needs_seeing_to(group: Group, rules: Rules) -> bool:
    if group[0].starts_at:
        return _is_due(group, rules.now)
    return _has_lapsed(group) or (len(group) > 1 and bool(rules.misfits(group, rules.cutoff)))


@transaction.atomic
def _see_to(room_id: int) -> None:
    if not (room := try_to_lock(room_id)):
        return
    part_misfits(room)
    group = waiting.in_room(room.id)
    if _is_due(group, clock.now()):
        hosting.deal(room, None)
    elif _has_lapsed(group):
        _see_out(room, group[0])


def _gather(pool: Pool, groups: list[Group], rules: Rules) -> None:
    """Fills the fullest and oldest rooms from the others, so that nobody is moved to and fro."""
    groups = [group for group in groups if all(map(rules.is_ready, group))]
    groups.sort(key=lambda group: (-len(group), group[0].room))
    for place, group in enumerate(groups):
        while 0 < len(group) < pool.seats:
            suitable = [
                (waiter, other)
                for other in reversed(groups[place + 1 :])
                for waiter in other
                if rules.may_join(waiter, group)
            ]
            if not suitable:
                break
            waiter, other = min(suitable, key=lambda pair: waiting.gap(pair[0], group))
            if not _try_to_move(waiter, group):
                break
            other.remove(waiter)
            group.append(waiter)


@transaction.atomic
def _try_to_move(waiter: Waiter, group: Group) -> bool:
    """Not if either room has changed since it was read."""
    if not _hold(waiter.player):
        return False
    source, target = try_to_lock(waiter.room), try_to_lock(group[0].room)
    if not (source and target) or source.starts_at or not source.member(waiter.player):
        return False
    if is_unchanged := waiting.is_all_of(target, group):
        _move(waiter, source, target)
    return is_unchanged


def _hold(player: UUID) -> bool:
    return bool(db.query(_HOLD, {"player": str(player)})[0][0])


def _move(waiter: Waiter, source: Room, target: Room) -> None:
    member = source.member(waiter.player)
    assert member
    target.version = max(target.version, source.version)  # so that their stream can go on
    membership.see_out(source, member)
    seat(target, waiter._replace(name=profiles.load(waiter.player).name), member.codes)


def _see_out(room: Room, waiter: Waiter) -> None:
    if member := room.member(waiter.player):
        membership.see_out(room, member)
