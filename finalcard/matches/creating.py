"""Starting a match."""

import secrets
import uuid
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import transaction

from finalcard import hooks
from finalcard.common import db, limits, storage
from finalcard.common.names import told_apart
from finalcard.engine.blinding import Blinding, seed_from
from finalcard.engine.commands import Command, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import SEED_BYTES
from finalcard.engine.state import PLAYING, State
from finalcard.matches import snapshots
from finalcard.matches.models import Match, Seat, Snapshot
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from finalcard.matches.writing import Writer

BOT_NAMES = ("Nova", "Rex", "Ivy", "Juno", "Kit", "Milo", "Opal", "Pax", "Wren", "Zed")

_RUNNING = f"""
    SELECT
        (SELECT count(*) FROM matches_match WHERE status = '{PLAYING}' AND creator_id = %(player)s),
        (SELECT count(*) FROM matches_match WHERE status = '{PLAYING}' AND origin = %(origin)s)
"""


class Sitter(NamedTuple):
    """Who takes a seat. `Sitter()` is a bot with the next free bot's name."""

    player: uuid.UUID | None = None
    name: str = ""


class Creator(NamedTuple):
    """Whose quotas a new match counts against."""

    player: uuid.UUID
    origin: str

    @property
    def payer(self) -> storage.Payer:
        return storage.Payer.of(*self)


class Earlier(NamedTuple):
    """A command for a new match to begin with; `at` is when it first happened, None for now."""

    command: Command | Order
    at: str | None = None


class Blind(NamedTuple):
    """Where a seed that nobody chose comes from."""

    secret: bytes
    blinding: Blinding

    @property
    def seed(self) -> bytes:
        return seed_from(self.secret, self.blinding.entropy)


def new_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


@transaction.atomic
def create_match(
    setup: Setup,
    sitters: Sequence[Sitter],
    creator: Creator | None = None,
    *,
    seed: bytes | None = None,
    blind: Blind | None = None,
    sealed_until: datetime | None = None,
    began_at: str | None = None,
    history: Iterable[Earlier] = (),
    metadata: str | None = None,
    pool: str = "",
    public: bool = False,
) -> StoredMatch:
    """`began_at` and `history` are for a branch, which starts with its parent's commands."""
    if creator:
        _require_quota(creator)
    seed = blind.seed if blind else seed or new_seed()
    holders = [sitter.player for sitter in sitters]
    writer = Writer(
        StoredMatch(uuid.uuid4(), Position(State(seed)), holders, _names(sitters), sealed_until)
    )
    match, now = writer.match, writer.now
    if creator:
        match.payer = creator.payer
    writer.accept(start(setup, seed, blind.blinding if blind else None), began_at)
    for command, at in history:
        writer.accept(decide(match.state, command), at)
    Match.objects.create(
        id=match.id,
        seed=seed,
        secret=blind.secret if blind else None,
        created_at=now,
        creator_id=creator.player if creator else None,
        origin=creator.origin if creator else "",
        sealed_until=sealed_until,
        metadata=metadata,
        pool=pool,
        public=public or bool(pool),
        **snapshots.searchable(match.position),
    )
    Seat.objects.bulk_create(
        Seat(match_id=match.id, number=n, player_id=holder, name=name, created_at=now, seen_at=now)
        for n, (holder, name) in enumerate(zip(holders, match.names, strict=True))
    )
    Snapshot.objects.create(match_id=match.id, version=0, has_people=any(holders))
    match.details = snapshots.details_of(match.id)
    if pool:
        hooks.run(hooks.STARTING_IN_A_POOL, match)
    writer.store()
    return match


def require_storage(creator: Creator, events: int = 0) -> None:
    """Raises 429 unless `creator` may start a match that begins with that many events."""
    size = events * storage.EVENT_BYTES
    storage.require_room(creator.payer, size, storage.SHARE_FOR_STARTING)


def _require_quota(creator: Creator) -> None:
    player = creator.payer.player
    limits.spend(limits.NEW_MATCHES, player or creator.origin)
    require_storage(creator)
    [(own, at_address)] = db.query(_RUNNING, {"player": player, "origin": creator.origin})
    limits.require_room(limits.LIVE_MATCHES, lambda: own, lambda: at_address, creator.origin)


def _names(sitters: Sequence[Sitter]) -> list[str]:
    """Bots are named first, so it is the look-alike of a bot that gets a number."""
    unnamed = [seat for seat, sitter in enumerate(sitters) if not sitter.name]
    names = dict(zip(unnamed, BOT_NAMES, strict=False))
    for seat, sitter in enumerate(sitters):
        if sitter.name:
            names[seat] = told_apart(sitter.name, names.values())
    return [names[seat] for seat in range(len(sitters))]
