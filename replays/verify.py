"""Checks a log with no database: its chain, every shuffle and decision, and its signature."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import rfc8785

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.commands import TIMER, stored_command
from finalcard.engine.decide import decide, start
from finalcard.engine.events import Event
from finalcard.engine.refusals import Refusal
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING, State
from finalcard.matches import chain, signing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from replays.reading import Export

CHECKS = ("chain", "rules", "ending", "signature", "signer", "receipt")
_MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError)
_FIELDS = {"seq": int, "type": str, "at": str, "data": dict, "hash": str}


class Receipt(NamedTuple):
    seq: int
    hash: str


class Failure(Exception):
    def __init__(self, check: str, seq: int | None, reason: str) -> None:
        super().__init__(f"Event {seq}: {reason}" if seq else reason)
        self.check, self.seq, self.reason = check, seq, reason


@dataclass(frozen=True, slots=True)
class Verdict:
    match: str
    entries: list[Entry]  # those that were found sound, in order
    position: Position  # after `entries`
    checked: list[str]
    failure: Failure | None
    voided: bool | None = None  # a void may come after the signature, so only its service knows

    def as_data(self) -> dict[str, Any]:
        failure = self.failure
        return {
            "valid": failure is None,
            "match": self.match,
            "events": len(self.entries),
            "checked": self.checked,
            "voided": self.voided,
            "failure": failure
            and {"seq": failure.seq, "check": failure.check, "reason": failure.reason},
        }


def verify(
    export: Export, keys: Collection[str] | None = None, receipts: Sequence[Receipt] = ()
) -> Verdict:
    """`keys` are the trusted signers, in hex; with None, the signer is not checked."""
    audit, checked, failure = _Audit(export), list[str](), None
    try:
        for raw in export.events:
            audit.take(raw)
        audit.require_whole()
        checked += [
            f"All {len(audit.entries):,} events follow one another in an unbroken hash chain.",
            "Every card came from the seed whose hash was fixed before the deal.",
            "Every command was decided again, and gave exactly the events that are stored.",
        ]
        checked += _check_signature(export, audit.position, keys)
        checked += [_check_receipt(audit.entries, receipt) for receipt in receipts]
    except Failure as found:
        failure = found
    return Verdict(export.match, audit.entries, audit.position, checked, failure)


class _Audit:
    def __init__(self, export: Export) -> None:
        self.export = export
        self.entries: list[Entry] = []
        self.position = Position(State(export.seed))
        self.expected: deque[Event] = deque()  # the rest of the current command's events

    def take(self, raw: Any) -> None:
        entry = self._linked(raw, seq=len(self.entries) + 1)
        if not self.expected:
            self.expected.extend(self._decided(entry))
        expected = self.expected.popleft()
        if expected.type != entry.type:
            raise Failure("rules", entry.seq, f"The rules give {expected.type} here.")
        if wrong := _first_difference(expected.data, entry.data):
            reason = f"Its `{wrong}` is not what the seed and the rules give for this {entry.type}."
            raise Failure("rules", entry.seq, reason)
        entry = entry._replace(data=expected.data)
        self.position = self.position.after([entry])
        self.entries.append(entry)

    def require_whole(self) -> None:
        signed_early = self.export.signature and self.position.state.status == PLAYING
        if self.expected or signed_early or not self.entries:
            raise Failure("ending", len(self.entries) + 1, "It is missing: the log is cut short.")

    def _linked(self, raw: Any, seq: int) -> Entry:
        if not isinstance(raw, dict) or {k: type(v) for k, v in raw.items()} != _FIELDS:
            reason = "An event is exactly `seq` (a whole number), `type`, `at`, `data` and `hash`."
            raise Failure("chain", seq, reason)
        entry = Entry(**raw)
        if entry.seq != seq:
            raise Failure("chain", seq, "It is missing, or out of order.")
        try:
            body = rfc8785.dumps(chain.body_of(self.export.match, *entry[:4]))
            stamp = clock.stamp(clock.parse(entry.at))
        except (*_MALFORMED, OverflowError):
            raise Failure("chain", seq, "It holds a value that no event can hold.") from None
        if stamp != entry.at:  # some JSON tools rewrite whatever looks like a time
            raise Failure("chain", seq, f"Its time has been rewritten; the form is {stamp}.")
        if chain.link(self.export.seed, self.position.hash, body) != entry.hash:
            raise Failure("chain", seq, "It does not match its hash, so the log has been altered.")
        if entry.at < self.position.at:
            raise Failure("chain", seq, "Its time is earlier than the one before.")
        return entry

    def _decided(self, entry: Entry) -> list[Event]:
        try:
            if entry.seq == 1:
                return start(Setup.from_data(entry.data), self.export.seed).events
            if not ev.opens_command(entry):
                raise Failure("rules", entry.seq, "No command caused it.")
            command = stored_command(entry.data)
            events = decide(self.position.state, command).events
            deadline = self.position.deadline
        except Refusal as refusal:
            reason = f"The rules refuse its command ({refusal.code}): {refusal.detail}"
            raise Failure("rules", entry.seq, reason) from None
        except (*_MALFORMED, OverflowError):
            reason = "Its command, settings or rules version are not ones that this release knows."
            raise Failure("rules", entry.seq, reason) from None
        if command.by == TIMER and deadline and clock.parse(entry.at) < deadline:
            raise Failure("rules", entry.seq, "The timer moved before the turn had run out.")
        return events


def _first_difference(expected: dict[str, Any], found: dict[str, Any]) -> str | None:
    if _same(expected, found):
        return None
    names = sorted(expected.keys() | found.keys())
    return next(
        ascii(name[:40])[1:-1]
        for name in names
        if name not in expected or name not in found or not _same(expected[name], found[name])
    )


def _same(expected: Any, found: Any) -> bool:
    # Compared as JSON too, since Python holds true and 1 to be equal.
    return expected == found and (
        chain.canonical(expected) == chain.canonical(found)
        or rfc8785.dumps(expected) == rfc8785.dumps(found)
    )


def _check_signature(export: Export, end: Position, keys: Collection[str] | None) -> list[str]:
    if not export.signature or not export.public_key:
        if end.state.status == PLAYING:
            return []
        raise Failure("signature", None, "The match has ended, but it is not signed.")
    if not signing.is_signed(end.hash, export.public_key, export.signature):
        reason = "The signature is not over its hash, so the log was changed after it was signed."
        raise Failure("signature", end.state.version, reason)
    checked = ["The signature covers the last event, and so every event."]
    if keys is None:
        return checked
    if export.public_key.hex() not in keys:
        raise Failure("signer", None, f"The signer, {export.public_key.hex()}, is not trusted.")
    return [*checked, "It was signed with a trusted key."]


def _check_receipt(entries: list[Entry], receipt: Receipt) -> str:
    if not 1 <= receipt.seq <= len(entries) or entries[receipt.seq - 1].hash != receipt.hash:
        reason = "It does not match the receipt, so the log up to here is not the one you saw."
        raise Failure("receipt", receipt.seq, reason)
    return f"The log up to event {receipt.seq} is the one that the receipt was given for."
