"""Making entropy, and checking that a match's seed and seats follow from it."""

import hashlib
import hmac
import secrets
from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

from finalcard_client import types
from finalcard_client.asked import Asked


class Sent(TypedDict):
    """As JSON, it is what `finalcard verify --kept` takes."""

    match: NotRequired[str]
    asked: NotRequired[Asked]
    commitment: NotRequired[str]
    entropy: NotRequired[str]
    room: NotRequired[bool]
    seat: NotRequired[int]
    deck: NotRequired[list[str]]


def fault(export: types.ExportFile, started: Mapping[str, Any], sent: Sent) -> str | None:
    by_seat = started.get("entropy", [])
    entropies = sorted(bytes.fromhex(each) for each in by_seat if each)
    secret, seed = bytes.fromhex(export.get("secret", "")), bytes.fromhex(export["seed"])
    if sent["entropy"] not in by_seat:
        return "The entropy that you sent was left out of the seed."
    if hashlib.sha256(secret).hexdigest() != sent["commitment"]:
        return "The secret is not the one that the service committed to."
    is_dealt_from = hashlib.sha256(seed).hexdigest() == started["seed_hash"]
    if hmac.digest(secret, b"".join(entropies), "sha256") != seed or not is_dealt_from:
        return "The seed does not follow from the secret and the entropy, so it was chosen."
    people = [seat for seat, each in enumerate(started["seats"]) if each["kind"] == "human"]
    senders = people if sent.get("room") else [sent["seat"]]
    if any(each and seat not in senders for seat, each in enumerate(by_seat)):
        return "The seed has entropy that nobody at the table sent."
    if (sent["seat"], sent["entropy"]) not in enumerate(by_seat):
        return "You were not given the seat that your entropy is at."
    if started["deck"] != sent.get("deck", []):
        return "Its deck was stacked, and not as you asked."
    if sent.get("room"):
        seated = [(seat not in people, not each, each) for seat, each in enumerate(by_seat)]
        sides = [seated[0::2], seated[1::2]] if started["options"]["teams"] else [seated]
        if any(side != _by_lot(sorted(side), seed, n) for n, side in enumerate(sides)):
            return "The seats are not those that the lot gives, so they were chosen."
    return None


def _by_lot(line: list[Any], seed: bytes, side: int) -> list[Any]:
    keys = (hmac.digest(seed, b"shuffle:0:%d:%d" % (side, n), "sha256") for n in range(len(line)))
    return [who for _key, who in sorted(zip(keys, line, strict=True))]


def fresh(commitment: str) -> dict[str, str]:
    return {"commitment": commitment, "entropy": secrets.token_hex(32)}
