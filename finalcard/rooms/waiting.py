"""Who is waiting in the pools' rooms, and which of them may sit together."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from itertools import combinations
from math import inf
from typing import NamedTuple
from uuid import UUID

from finalcard.common import clock, db
from finalcard.players import blocks
from finalcard.rooms import presence
from finalcard.rooms.models import Room

# Ratings may differ by this much at first, by more for each second waited, and at last by any.
FIRST_REACH, REACH_A_SECOND, ANY_RATING_AFTER = 150, 40, 15

_WAITING = """
    FROM rooms_room room
    JOIN rooms_member member ON member.room_id = room.id
    JOIN players_player player ON player.id = member.player_id
    WHERE room.pool <> '' AND room.match_id IS NULL
"""
_WAITERS = f"""
    SELECT room.id, room.starts_at, player.id, player.name, player.program, member.rating,
        member.paired_from, member.seen_at, coalesce((
            SELECT entropy ? player.id::text FROM matches_commitment WHERE room = member.room_id
        ), false)
    {_WAITING}
"""
_IN_POOL = f"{_WAITERS} AND room.pool = %(pool)s ORDER BY member.id"
_IN_ROOM = f"{_WAITERS} AND room.id = %(room)s ORDER BY member.id"
_OPEN = f"""
    {_WAITERS} AND room.pool = %(pool)s AND room.starts_at IS NULL AND member.seen_at > %(cutoff)s
"""
_COUNTS = f"""
    SELECT room.pool, count(*) {_WAITING} AND room.starts_at IS NULL
        AND member.seen_at > %(cutoff)s AND player.program = %(programs)s
    GROUP BY room.pool
"""
_BUSY_POOLS = "SELECT DISTINCT pool FROM rooms_room WHERE pool <> '' AND match_id IS NULL"


class Waiter(NamedTuple):
    room: int
    starts_at: datetime | None  # their room's, once it is full
    player: UUID
    name: str
    program: bool
    rating: int
    paired_from: datetime
    seen_at: datetime
    gave_entropy: bool


Group = list[Waiter]  # a room's, in the order that they came


class Rules:
    """As they stand now, for some waiters."""

    def __init__(self, players: Collection[UUID]) -> None:
        self.now, self.cutoff = clock.now(), presence.pool_cutoff()
        self._blocked = blocks.pairs_among(players) if len(players) > 1 else set()

    def is_ready(self, waiter: Waiter) -> bool:
        return waiter.seen_at > self.cutoff and waiter.paired_from <= self.now

    def may_meet(self, one: Waiter, other: Waiter) -> bool:
        is_blocked = frozenset((one.player, other.player)) in self._blocked
        return one.program == other.program and not is_blocked

    def may_join(self, waiter: Waiter, group: Sequence[Waiter]) -> bool:
        return self.is_ready(waiter) and all(
            self.is_ready(other) and self._is_near(waiter, other) and self.may_meet(waiter, other)
            for other in group
        )

    def misfits(self, group: Sequence[Waiter], cutoff: datetime) -> Group:
        """Those who have gone since they were put together, or who may no longer meet."""
        here = [waiter for waiter in group if waiter.seen_at > cutoff]
        parted = {later for one, later in combinations(here, 2) if not self.may_meet(one, later)}
        return [waiter for waiter in group if waiter not in here or waiter in parted]

    def _is_near(self, one: Waiter, other: Waiter) -> bool:
        waited = self.now - min(one.paired_from, other.paired_from)
        return abs(one.rating - other.rating) <= _reach(waited)


def in_pool(pool: str) -> list[Group]:
    return _by_room(db.query(_IN_POOL, {"pool": pool}))


def in_open_rooms(pool: str) -> list[Group]:
    """Only those who are present."""
    return _by_room(db.query(_OPEN, {"pool": pool, "cutoff": presence.pool_cutoff()}))


def in_room(room_id: int) -> Group:
    return [Waiter(*row) for row in db.query(_IN_ROOM, {"room": room_id})]


def counts(*, programs: bool) -> dict[str, int]:
    """By pool, the people or the programs who are present and have yet to find a table."""
    return dict(db.query(_COUNTS, {"cutoff": presence.pool_cutoff(), "programs": programs}))


def busy_pools() -> list[str]:
    return [pool for (pool,) in db.query(_BUSY_POOLS)]


def is_all_of(room: Room, group: Sequence[Waiter]) -> bool:
    return {member.player_id for member in room.members} == {waiter.player for waiter in group}


def gap(waiter: Waiter, group: Sequence[Waiter]) -> int:
    return max(abs(waiter.rating - other.rating) for other in group)


def _reach(waited: timedelta) -> float:
    seconds = waited.total_seconds()
    return inf if seconds >= ANY_RATING_AFTER else FIRST_REACH + REACH_A_SECOND * seconds


def _by_room(rows: Sequence[Sequence[object]]) -> list[Group]:
    groups: dict[int, Group] = {}
    for waiter in map(Waiter._make, rows):
        groups.setdefault(waiter.room, []).append(waiter)
    return list(groups.values())
