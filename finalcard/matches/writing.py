"""The one write path. People, bots, timers and admins all change a match through a `Writer`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.db import transaction

from finalcard.common import broker, clock, db
from finalcard.common.problems import Problem
from finalcard.engine.commands import Command, Order
from finalcard.engine.decide import Decision, decide
from finalcard.matches import chain, log, packing, signing, snapshots, waking
from finalcard.matches.chain import Entry
from finalcard.matches.models import Match
from finalcard.matches.stored import StoredMatch, topic

# The primary key on (match, seq) refuses a writer that has somehow missed an event.
_APPEND = """
    WITH appended AS (
        INSERT INTO matches_event (match_id, seq, body, hash)
        SELECT %(match)s, %(after)s::int + n, body,
            substring(%(hashes)s::bytea FROM n::int * 32 - 31 FOR 32)
        FROM string_to_table(%(bodies)s, E'\\n') WITH ORDINALITY AS added (body, n)
    )
    UPDATE matches_snapshot
    SET version = %(version)s::int, position = %(position)s, wake_at = %(wake_at)s, failures = 0
    WHERE match_id = %(match)s
"""


class Writer:
    """Decides commands on a locked match. `store` appends all of their events at once."""

    def __init__(self, match: StoredMatch) -> None:
        self.match = replace(match)
        # A log's times never run backwards, even if two hosts' clocks differ.
        self.at = max(clock.stamp(clock.now()), match.position.at)
        self.added: list[Entry] = []
        self._bodies: list[bytes] = []
        self._start = match.position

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

    def recent(self, count: int) -> list[Entry]:
        """The last `count` events of this round, those not yet stored included."""
        state = self.match.state
        after, stored = max(state.version - count, state.round_seq - 1), self._start.state.version
        earlier = log.entries(self.match.id, after, stored) if after < stored else []
        return earlier + self.added[max(0, after - stored) :]

    def store(self) -> None:
        if not self.added:
            return
        match = self.match
        wake_at = waking.next_wake(match)
        values = {
            "match": match.id,
            "after": self._start.state.version,
            "bodies": b"\n".join(self._bodies).decode(),
            "hashes": bytes.fromhex("".join(entry.hash for entry in self.added)),
            "version": match.state.version,
            "position": packing.pack(match.position),
            "wake_at": wake_at,
        }
        db.query(_APPEND, values)
        snapshots.keep_checkpoints(match.id, self._start, self.added)
        if match.has_ended:
            self._sign()
        broker.announce(topic(match.id), *waking.scheduler_topics(wake_at))

    def _sign(self) -> None:
        position = self.match.position
        public_key, signature = signing.sign(position.hash)
        Match.objects.filter(id=self.match.id).update(
            public_key=public_key, signature=signature, origin="", **snapshots.searchable(position)
        )


@contextmanager
def writing(match_id: UUID) -> Iterator[Writer]:
    """Locks the match, and stores what was submitted if the block ends without an error."""
    with transaction.atomic(savepoint=False):
        writer = Writer(snapshots.load(match_id, lock=True))
        try:
            yield writer
        except Problem as problem:
            refused = problem
        else:
            writer.store()
            return
    # Nothing was stored, so a transaction around this one need not be spoilt.
    raise refused
