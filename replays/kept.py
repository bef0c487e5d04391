"""What a player's own client kept of a match, and the other small files that go with an export."""

import json
import re
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

from finalcard.common import compression
from finalcard.matches.receipts import Receipt
from replays.reading import Unreadable

MOST_BYTES = 1024 * 1024


class Sent(NamedTuple):
    """The entropy that they added, and the commitment that they had been shown."""

    commitment: str
    entropy: str
    room: bool = False
    seat: int | None = None  # that they played, or asked for
    deck: tuple[str, ...] = ()  # that they stacked themselves


class Kept(NamedTuple):
    sent: Sent | None
    receipts: list[Receipt]


def read(path: Path) -> Kept:
    """Takes one receipt, a list of them, or an object with `receipts` and what was sent."""
    document = small_json(path)
    if not isinstance(document, dict) or not document.keys() & {"receipts", *Sent._fields}:
        document = {"receipts": document if isinstance(document, list) else [document]}
    return of_document(document)


def of_document(document: dict[str, Any]) -> Kept:
    if not isinstance(receipts := document.get("receipts", []), list):
        raise Unreadable("`receipts` must be a list.")
    try:
        return Kept(_sent(document), list(map(Receipt.from_data, receipts)))
    except ValueError as error:
        raise Unreadable(str(error)) from None


def small_json(path: Path) -> Any:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise Unreadable(f"Such a file is {MOST_BYTES:,} bytes at most.")
    if packed := compression.named(content):
        raise Unreadable(f"The file is {packed}: unpack it first.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The file is not JSON: {error}.") from None


def _sent(document: dict[str, Any]) -> Sent | None:
    if document.get("entropy") is None and document.get("commitment") is None:
        return None
    commitment, entropy = (str(document.get(name)).lower() for name in ("commitment", "entropy"))
    if not all(re.fullmatch("[0-9a-f]{64}", each) for each in (commitment, entropy)):
        raise ValueError("`commitment` and `entropy` must each be 64 hex digits.")
    room, seat, deck = document.get("room") or False, document.get("seat"), document.get("deck")
    if type(room) is not bool or type(seat) not in (int, NoneType):
        raise ValueError("`room` is true or false, and `seat` is a whole number.")
    if not isinstance(deck, list | None):
        raise ValueError("`deck` is a list of cards.")
    return Sent(commitment, entropy, room, seat, tuple(deck or ()))
