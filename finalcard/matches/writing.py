"""The one write path. People, bots, timers and admins all change a match through a `Writer`."""

import hashlib
import math
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple, Self
from uuid import UUID

from django.db import transaction

from finalcard.common import broker, clock, db, fibres, outages, storage
from finalcard.common.problems import Problem
from finalcard.engine import seating
from finalcard.engine.commands import Command, Order
from finalcard.engine.decide import Decision, decide
from finalcard.matches import (
    alerts,
    appending,
    cache,
    chain,
    log,
    position_bytes,
    presence,
    signing,
    snapshots,
    waking,
)
from finalcard.matches.alerts import Alert
from finalcard.matches.appending import Change, Verdict
from finalcard.matches.chain import Entry
from finalcard.matches.stored import StoredMatch, topic
from finalcard.players import idempotency, tokens

FIRST_PAUSE, LONGEST_PAUSE = 0.002, 0.25  # seconds between tries at a row that is held
RACES_BEFORE_LOCKING = 3

_MILLISECOND = timedelta(milliseconds=1)
_SPAN = struct.Struct(">IHb")


class Sender(NamedTuple):
    """The request behind a change. Its token is checked, and its key used, as that is stored."""

    player: UUID
    token_id: int
    origin: str = ""
    claim: idempotency.Claim | None = None


class Span(NamedTuple):
    """All that a move's idempotency key keeps, since the answer can be made again from the log."""

    after: int
    through: int
    seat: int | None  # whose view the answer showed

    def packed(self) -> bytes:
        seat = -1 if self.seat is None else self.seat
        return _SPAN.pack(self.after, self.through - self.after, seat)

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        after, count, seat = _SPAN.unpack(packed)
        return cls(after, after + count, None if seat < 0 else seat)


class Writer:
    """Decides commands on a match. `store` appends all of their events at once."""

    def __init__(self, match: StoredMatch, sender: Sender | None = None) -> None:
        self.match, self.sender = replace(match), sender
        self.at = self.match.read_clock()
        self.start = match.position
        self.added: list[Entry] = []
        self.seat: int | None = None  # whose view the sender is shown
        self.looked = False  # by a worker, so the next wake is stored even if no event is
        self._bodies: list[bytes] = []

    @property
    def now(self) -> datetime:
        return clock.parse(self.at)

    def submit(self, command: Command | Order) -> None:
        """Raises the engine's `Refusal` if the rules do not allow `command`."""
        self.accept(decide(self.match.state, command))

    def accept(self, decision: Decision, at: str | None = None) -> None:
        match, state = self.match, self.match.state
        links = chain.chained(
            decision.events,
            str(match.id),
            state.seed,
            state.version,
            match.position.hash,
            at or self.at,
        )
        entries = [entry for entry, _body in links]
        match.position = match.position.after(entries, decision.state)
        self.added += entries
        self._bodies += [body for _entry, body in links]
        if at:  # a branch's parent may have been ahead of the clock
            match.read_clock()

    def recent(self, count: int) -> list[Entry]:
        """The last `count` events of this round, those not yet stored included."""
        state = self.match.state
        after, stored = max(state.version - count, state.round_seq - 1), self.start.state.version
        earlier = log.entries(self.match.id, after, stored) if after < stored else []
        return earlier + self.added[max(0, after - stored) :]

    def store(self, *, alone: bool = False) -> Verdict:
        """Stores all of it or nothing. It shares a statement with others' unless `alone`."""
        if not (self.added or self.looked or self.sender):
            return "stored"
        match, told = self.match, self._alerts()
        change = self._change(told)
        passed_keyframe = len(self.added) > match.state.version % log.KEYFRAME_EVERY
        if self.added and (passed_keyframe or match.has_ended):
            verdict = db.blocking(self._store_with_milestones, change)
        elif alone:
            [verdict] = db.blocking(appending.append_all, [change])
        else:
            verdict = appending.append(change)
        if verdict == "stored":
            self._was_stored(change)
            alerts.announce(match.id.hex, told)
        return verdict

    def _alerts(self) -> list[Alert]:
        if not self.added:
            return []
        now = alerts.present(self.match)
        if not self.start.state.version:
            return alerts.started(self.match) + now
        if now and self.start.state.turn_id == self.match.state.turn_id:
            before = alerts.present(replace(self.match, position=self.start))
            return [] if before and alerts.is_same_turn(before[0], now[0]) else now
        return now

    def _change(self, told: list[Alert]) -> Change:
        match, sender, after = self.match, self.sender, self.start.state.version
        change = Change(match_id=match.id)
        if match.basis:
            change["digest"], change["roster"] = match.basis
        if sender:
            change["token_id"], change["player_id"] = sender.token_id, sender.player
            if claim := sender.claim:
                change["key"], change["fingerprint"] = claim.key, claim.fingerprint.hex()
                change["span"] = Span(after, match.state.version, self.seat).packed().hex()
                change["sent_at"] = clock.now()
        if self.added:
            change["after"] = after
            change["bodies"] = b"\n".join(self._bodies).decode()
            change["hashes"] = " ".join([entry.hash for entry in self.added])
        if outbound := [alert[:] for alert in told if alert.app] + self._pushes(told):
            change["deliveries"] = outbound
        if self.added or self.looked:
            change["version"] = match.state.version
            change["position"] = position_bytes.pack(match.position).decode()
            change["ahead_ms"] = match.ahead // _MILLISECOND
            change["wake_at"] = waking.next_wake(match, None if self.added else self.now)
        return change

    def _pushes(self, told: list[Alert]) -> list[tuple[UUID, UUID | None, str, dict[str, Any]]]:
        """A new turn, for a person with a subscription, if anybody or a clock is waiting."""
        match, state, before = self.match, self.match.state, self.start.state
        if not match.details_of(state.turn).has_push:
            return []
        is_new = not before.version or (state.turn, state.turn_id) != (before.turn, before.turn_id)
        if not (is_new and (presence.matters(match) or seating.is_slow(state))):
            return []
        mover = self.sender and self.sender.player
        return [
            (player, alerts.BROWSERS, kind, data)
            for player, _app, kind, data in told
            if kind == alerts.TURN and player != mover
        ]

    @transaction.atomic(savepoint=False)
    def _store_with_milestones(self, change: Change) -> Verdict:
        [verdict] = appending.append_all([change])
        if verdict == "stored":
            snapshots.keep_keyframes(self.match.id, self.start, self.added)
            if self.match.has_ended:
                self._sign()
        return verdict

    def _sign(self) -> None:
        position = self.match.position
        public_key, signature = signing.sign(position.hash)
        snapshots.keep_searchable(
            self.match.id, position, public_key=public_key, signature=signature, origin=""
        )

    def _was_stored(self, change: Change) -> None:
        match, sender = self.match, self.sender
        if "wake_at" in change:
            watched = [topic(match.id)] if self.added else []
            broker.announce(*watched, *waking.scheduler_topics(change["wake_at"]))
            if match.basis:
                digest = hashlib.sha256(change["position"].encode()).hexdigest()
                match.basis = match.basis._replace(digest=digest)
        size = len(self.added) * storage.EVENT_BYTES
        if "key" in change:
            size += len(change["key"]) + storage.ROW_BYTES
        if size:
            payer = storage.Payer(sender.player, sender.origin) if sender else match.payer
            storage.charge(payer, size)


def write(match_id: UUID, act: Callable[[Writer], None], sender: Sender | None = None) -> Writer:
    """Runs `act` and stores what it submitted, with no lock held in between.

    If the match has changed meanwhile, `act` runs again. A `Problem` that it raises comes out only
    if it was judged on what the database has just given.
    """
    patience = outages.deadlines.lock if outages.deadlines else math.inf
    until, pause, races = time.monotonic() + patience, 0.0, 0
    with fibres.one_at_a_time(match_id):
        cached = cache.recall(match_id) if sender else None
        while races < RACES_BEFORE_LOCKING:
            match, is_cached, cached = cached or snapshots.load(match_id), bool(cached), None
            writer = Writer(match, sender)
            try:
                act(writer)
            except Problem:
                if is_cached:
                    continue
                raise
            verdict = _try_to_store(writer, alone=pause > 0)
            if verdict == "stale":
                races += 1
            elif verdict == "held" and time.monotonic() < until:
                fibres.sleep(pause := min(max(2 * pause, FIRST_PAUSE), LONGEST_PAUSE))
            else:
                _require_stored(verdict)
                if sender:
                    cache.remember(writer.match)
                return writer
        # A slow writer must not lose for ever to quick ones.
        return db.blocking(_write_locked, match_id, act, sender)


@contextmanager
def writing(match_id: UUID, sender: Sender | None = None) -> Iterator[Writer]:
    """For a change that goes with other writes: locks the match until the transaction ends.

    What was submitted is stored if the block ends without an error.
    """
    with transaction.atomic(savepoint=False):
        writer = Writer(snapshots.load(match_id, lock=True), sender)
        try:
            yield writer
            _require_stored(writer.store())
        except Problem as problem:
            refused = problem
        else:
            return
    # Nothing was stored, so a transaction around this one need not be spoilt.
    raise refused


def _write_locked(match_id: UUID, act: Callable[[Writer], None], sender: Sender | None) -> Writer:
    with writing(match_id, sender) as writer:
        act(writer)
    return writer


def _try_to_store(writer: Writer, alone: bool) -> Verdict:
    try:
        return writer.store(alone=alone)
    except db.DATABASE_AWAY as error:
        if outages.cause_of(error) != outages.ROW_HELD or db.in_transaction():
            raise
        return "held"


def _require_stored(verdict: Verdict) -> None:
    if verdict == "revoked":
        raise tokens.unknown()
    if verdict == "banned":  # the endpoint looks the caller up again, and adds the terms
        raise Problem(403, "banned", "You were banned when this was sent.")
    if verdict == "key_used":
        raise idempotency.key_reused()
    if verdict != "stored":
        raise db.trouble(outages.ROW_HELD)
