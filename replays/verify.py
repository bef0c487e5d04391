"""Checks a log with no database: its seed, chain, shuffles, decisions, bots and signature."""

from collections import deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

import rfc8785

from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.blinding import Blinding
from finalcard.engine.commands import TIMER, stored_command
from finalcard.engine.decide import decide, start
from finalcard.engine.declaring import OneOf
from finalcard.engine.events import Event
from finalcard.engine.refusals import Refusal
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import seed_hash
from finalcard.engine.state import PLAYING, State
from finalcard.ledger import checkpoints, inclusion, leaves
from finalcard.matches import chain, signing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.receipts import Receipt
from replays import asked as asking
from replays import seed_proof
from replays.asked import Asked
from replays.fair_bots import FairBots
from replays.kept import Sent
from replays.reading import Export

__all__ = ["CHECKS", "Failure", "NoEvidence", "Receipt", "Verdict", "verify"]

CHECKS = (
    *("chain", "seed", "asked", "rules", "bots", "ending"),
    *("signature", "signer", "receipt", "ledger"),
)
SEES_EVERY_HAND = "The service sees every hand, and could have told a player."
ASK_AGAIN = "Download this match's proof again."
UNSIGNED = "It follows the rules, but it is unsigned, as a match played offline is."
_MALFORMED = (ValueError, TypeError, KeyError, IndexError, AttributeError, RecursionError)
_FIELDS = {"seq": int, "type": str, "at": str, "data": dict, "hash": str}


class ShownFailure(TypedDict):
    seq: Annotated[int | None, "The first bad event, if one is to blame."]
    check: Annotated[str, OneOf(CHECKS)]
    part: Annotated[str, OneOf(CHECKS), "The same as `check`."]
    reason: str


class ShownVerdict(TypedDict):
    valid: bool
    match: str
    events: int
    checked: Annotated[list[str], "What was found to hold, in words."]
    unproven: Annotated[list[str], "What even a valid log cannot show."]
    blind: Annotated[bool, "Players added entropy. If not, the service chose the seed."]
    bot_moves: Annotated[
        int | None,
        "How many moves by bots and the timer were worked out again. Null if its bots are"
        " of a later release.",
    ]
    voided: Annotated[
        bool | None,
        "An admin has voided it, so its result does not stand even if it is `valid`."
        " Null if it is not a match of this service.",
    ]
    failure: ShownFailure | None


class Failure(Exception):
    def __init__(self, check: str, seq: int | None, reason: str) -> None:
        super().__init__(f"Event {seq}: {reason}" if seq else reason)
        self.check, self.seq, self.reason = check, seq, reason

    def as_data(self) -> ShownFailure:
        return {"seq": self.seq, "check": self.check, "part": self.check, "reason": self.reason}


class NoEvidence(Failure):
    """The reader's files are damaged or mixed up. That says nothing of the service."""


class Unsigned(NoEvidence):
    """The log is sound, but nobody vouches for it."""


@dataclass(frozen=True, slots=True)
class Verdict:
    match: str
    entries: list[Entry]  # those that were found sound, in order
    position: Position  # after `entries`
    checked: list[str]
    failure: Failure | None
    voided: bool | None = None  # a void may come after the signature, so only its service knows
    unproven: list[str] = field(default_factory=list)
    bot_moves: int | None = None  # that were worked out again; None if its bots are unknown

    def as_data(self) -> ShownVerdict:
        return {
            "valid": self.failure is None,
            "match": self.match,
            "events": len(self.entries),
            "checked": self.checked,
            "unproven": self.unproven,
            "blind": bool(self.entries) and "commitment" in self.entries[0].data,
            "bot_moves": self.bot_moves,
            "voided": self.voided,
            "failure": self.failure.as_data() if self.failure else None,
        }


def verify(
    export: Export,
    keys: Collection[str] | None = None,
    receipts: Sequence[Receipt] = (),
    sent: Sent | None = None,
    ledger: dict[str, Any] | None = None,
    asked: Asked | None = None,
) -> Verdict:
    """`keys` are the trusted signers, in hex; with None, the signer is not checked.

    `sent` and `asked` are what the reader kept, and `ledger` is what `GET /matches/ID/ledger` gave.
    """
    audit, checked, unproven = _Audit(export), list[str](), list[str]()
    failure, voided = None, None
    try:
        for raw in export.events:
            audit.take(raw)
        audit.require_whole()
        setup = audit.position.state.setup
        if sent and seed_proof.may_be_anothers(audit.blinding, sent):
            raise NoEvidence("seed", 1, seed_proof.PERHAPS_ANOTHERS)
        if sent and (fault := seed_proof.fault_for_sender(audit.blinding, setup, sent)):
            raise Failure("seed", 1, fault)
        if asked and (
            fault := asking.fault(asked, setup, export.seed, sent.seat if sent else None)
        ):
            raise Failure("asked", 1, fault)
        checked, unproven = audit.findings(sent)
        checked += [asking.SHOWN] * bool(asked)
        unproven += [asking.UNPROVEN] * bool(sent and not asked)
        checked += _check_signature(export, audit.position, keys)
        checked += [_check_receipt(export, audit.entries, receipt, keys) for receipt in receipts]
        if ledger is not None:
            lines, voided = _check_ledger(export, audit.position, ledger, keys)
            checked += lines
    except Failure as found:
        failure = found
    log, moves = (audit.entries, audit.position), audit.bots.moves
    bot_moves = None if audit.bots.unknown_version else moves
    return Verdict(export.match, *log, checked, failure, voided, unproven, bot_moves)


class _Audit:
    def __init__(self, export: Export) -> None:
        self.export = export
        self.entries: list[Entry] = []
        self.position = Position(State(export.seed))
        self.expected: deque[Event] = deque()  # the rest of the current command's events
        self.blinding: Blinding | None = None
        self.bots = FairBots()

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
        if ev.opens_command(entry):
            self._require_fair(entry)
        self.position = self.position.after([entry])
        self.entries.append(entry)

    def require_whole(self) -> None:
        ends_early = self.export.signature is not None and self.position.state.status == PLAYING
        if self.expected or ends_early or not self.entries:
            raise Failure("ending", len(self.entries) + 1, "It is missing: the log is cut short.")

    def findings(self, sent: Sent | None) -> tuple[list[str], list[str]]:
        """What a sound log shows, and what it cannot."""
        seed = seed_proof.describe(self.blinding, self.position.state.setup, sent)
        checked = [
            f"All {len(self.entries):,} events follow one another in an unbroken hash chain.",
            "Every card came from the seed whose hash was fixed before the deal.",
            *(seed.shown if self.export.signature != b"" else ()),  # offline, there is no service
            "Every command was decided again, and gave exactly the events that are stored.",
        ]
        unproven = [*seed.unproven, SEES_EVERY_HAND]
        if version := self.bots.unknown_version:
            unproven.insert(
                0, f"Its bots are unchecked: this release has none of version {version}."
            )
        elif self.bots.moves:
            checked.append(
                f"Every move by a bot, a stand-in or the timer ({self.bots.moves:,} in all) is the"
                " one that follows from what its seat could see."
            )
        return checked, unproven

    def _require_fair(self, entry: Entry) -> None:
        """The rules allow its command. It remains to ask whether anyone cheated within them."""
        export = self.export
        if entry.seq == 1:
            setup = Setup.from_data(entry.data)
            if fault := seed_proof.fault_in_start(self.blinding, setup, export.seed, export.secret):
                raise Failure("seed", 1, fault)
        elif fault := self.bots.fault(
            self.position.state, self.entries, stored_command(entry.data)
        ):
            raise Failure("bots", entry.seq, fault)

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
            cause = "A tool that saved the file may have done that. Download it again."
            raise NoEvidence(
                "chain", seq, f"Its time has been rewritten; the form is {stamp}. {cause}"
            )
        if chain.link(self.export.seed, self.position.hash, body) != entry.hash:
            raise Failure("chain", seq, "It does not match its hash, so the log has been altered.")
        if entry.at < self.position.at:
            raise Failure("chain", seq, "Its time is earlier than the one before.")
        return entry

    def _decided(self, entry: Entry) -> list[Event]:
        try:
            if entry.seq == 1:
                self.blinding = Blinding.from_data(entry.data)
                return start(Setup.from_data(entry.data), self.export.seed, self.blinding).events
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
    if export.signature == export.public_key == b"":
        raise Unsigned("signature", None, UNSIGNED)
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


def _check_receipt(
    export: Export, entries: list[Entry], receipt: Receipt, keys: Collection[str] | None
) -> str:
    if receipt.signature and (fault := receipt_fault(receipt, export.match, keys)):
        raise NoEvidence("receipt", None, f"{fault} It shows nothing about this log.")
    # Anyone can sign a receipt. With no keys to trust, only the log's own signer is the service.
    signers = [(export.public_key or b"").hex()] if keys is None else keys
    signed = "signed " * bool(receipt.signature and receipt.public_key in signers)
    if not 1 <= receipt.seq <= len(entries) or entries[receipt.seq - 1].hash != receipt.hash:
        whose = "that the service signed for" if signed else "you saw"
        reason = (
            f"It does not match the {signed}receipt, so the log up to here is not the one {whose}"
            f"{'' if receipt.match else ', unless the receipt is of another match'}."
        )
        raise Failure("receipt", receipt.seq, reason)
    return f"The log up to event {receipt.seq} is the one that the {signed}receipt was given for."


def receipt_fault(receipt: Receipt, match: str, keys: Collection[str] | None) -> str | None:
    """Why a signed receipt is no evidence about `match`, whatever its log says."""
    if receipt.match != match:
        return "The receipt is for another match."
    if not receipt.is_genuine:
        return "The receipt's signature is false."
    if keys is not None and receipt.public_key not in keys:
        return "The receipt was not signed with a trusted key."
    return None


def _check_ledger(
    export: Export, end: Position, answer: dict[str, Any], keys: Collection[str] | None
) -> tuple[list[str], bool]:
    date = end.state.setup.daily
    day = (date, seed_hash(export.seed)) if date else None
    signers = [(export.public_key or b"").hex()] if keys is None else keys
    # Release 1.1.0 did not name the match in a proof, and no leaf does.
    named = answer.get("match")
    if named not in (None, export.match):
        raise NoEvidence("ledger", None, f"The ledger proof is for another match, {named!a:.66}.")
    try:
        standing = inclusion.check(answer, signers, end.hash, day)
    except checkpoints.UnknownSigner as error:
        advice = "If the service has changed its key, trust the old one and the new."
        raise NoEvidence("ledger", None, f"{error} {advice}") from None
    except inclusion.Contradicted as error:
        if named or leaves.of_match(end.hash) in (leaf["leaf"] for leaf in answer["leaves"]):
            raise Failure("ledger", None, str(error)) from None
        raise NoEvidence(
            "ledger", None, f"The ledger proof is for another log. {ASK_AGAIN}"
        ) from None
    except (checkpoints.BadCheckpoint, inclusion.NotProven) as error:
        raise NoEvidence("ledger", None, f"{error} {ASK_AGAIN}") from None
    if not standing.is_entered:
        reason = "The ledger does not hold it. If it has only just ended, ask for the proof again."
        raise NoEvidence("ledger", None, reason)
    lines = [f"It is in the ledger's signed checkpoint of {standing.checkpoint.size:,} leaves."]
    lines += [f"Its seed is the one that the ledger gives for {date}."] * bool(date)
    return lines, standing.is_voided
