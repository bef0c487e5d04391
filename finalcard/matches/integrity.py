"""Whether a stored log is whole: its chain and its signature. It asks nothing of the rules."""

from collections.abc import Collection, Sequence
from uuid import UUID

from finalcard.engine.state import PLAYING
from finalcard.matches import chain, log, signing
from finalcard.matches.compact.blocks import Stored

# Read with the log at one moment, so that a move stored meanwhile cannot look like damage.
_MATCH = f"""
    SELECT seed, public_key, signature, status, {log.LAST_HASH}, (
        SELECT version FROM matches_snapshot WHERE match_id = id
    ) FROM matches_match match WHERE id = %(match)s
"""
# The ledger is compared with the hash that is stored beside a packed log, and not with the log.
NOT_AS_PACKED = "It does not end with the hash that it was packed with, so it was replaced."


def check(match_id: UUID, keys: Collection[str] | None = None) -> tuple[list[Stored], str | None]:
    """The log, and its first fault. `keys` are the trusted signers; with None, any is taken."""
    events, (seed, signer, signature, status, last, reached) = log.stored_with(match_id, _MATCH)
    if fault := _in_chain(match_id, seed, events):
        return events, fault
    if not signature and (status != PLAYING or len(events) < (reached or 0)):
        return events, "It is not signed, and it has ended or has been cut short."
    if signature and not signing.is_signed(events[-1].hash.hex(), signer or b"", signature):
        return events, "The signature is not over its last hash, so it was changed or cut short."
    if signature and keys is not None and signer.hex() not in keys:
        return events, f"The signer, {signer.hex()}, is not trusted."
    return events, None if events[-1].hash == last else NOT_AS_PACKED


def _in_chain(match_id: UUID, seed: bytes, events: Sequence[Stored]) -> str | None:
    link, previous = chain.linker(seed), bytes.fromhex(chain.NO_HASH)
    own = f'"match":"{match_id}"'.encode()
    for number, (seq, body, hashed) in enumerate(events, 1):
        if seq != number:
            return f"Event {number}: It is missing."
        if (previous := link(previous, body)) != hashed:
            return f"Event {seq}: It does not match its hash, so the log has been altered."
        if own not in body:
            return f"Event {seq}: It belongs to another match."
    return None if events else "Event 1: It is missing."
