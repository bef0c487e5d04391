"""What a player's own client kept of a match, and the other small files that go with an export."""

import json
import re
from pathlib import Path
from types import NoneType
from typing import Any, NamedTuple

from finalcard.common import compression
from finalcard.matches.receipts import Receipt
from replays import asked
from replays.asked import Asked
from replays.reading import IS_A_RECEIPT, Unreadable, mistaken

MOST_BYTES = 1024 * 1024


class Sent(NamedTuple):
    """The entropy that they added, and the commitment that they had been shown."""

    commitment: str
    entropy: str
    room: bool = False
    seat: int | None = None  # that they played, or asked for
    deck: tuple[str, ...] = ()  # that they stacked themselves
    match: str = ""  # that it was for, if that is known


class Kept(NamedTuple):
    sent: Sent | None
    receipts: list[Receipt]
    asked: Asked | None = None
    match: str = ""  # release 1.1.0 did not keep it


def read(path: Path) -> Kept:
    """Takes one receipt, a list of them, or the object that a client kept."""
    document = small_json(path)
    if isinstance(document, dict) and document.keys() & {
        "receipts",
        "asked",
        "entropy",
        "commitment",
    }:
        found = of_document(document)
    elif (cause := mistaken(document)) and cause != IS_A_RECEIPT:
        raise Unreadable(f"It holds no receipt, and nothing that a client kept: {cause}.")
    else:
        found = of_document({"receipts": document if isinstance(document, list) else [document]})
    if not (found.sent or found.receipts or found.asked):
        raise Unreadable("It holds no receipt, and nothing else to check a match against.")
    return found


def read_receipts(path: Path) -> Kept:
    if not (found := read(path)).receipts:
        raise Unreadable("It holds no receipt. `GET /matches/ID/receipt` gives one.")
    return found


def read_ledger_proof(path: Path) -> dict[str, Any]:
    match document := small_json(path):
        case {"checkpoint": str(note), "leaves": list()}:
            if "\n\n\N{EM DASH} " not in note:
                raise Unreadable(
                    "Its checkpoint has lost the dash before its signature, as happens when it is"
                    " saved through a console. Download it again, with `curl -o`."
                )
            return dict(document)
    cause = mistaken(document) or "it has no `checkpoint` and `leaves`"
    raise Unreadable(f"This is not a ledger proof: {cause}.")


def of_document(document: dict[str, Any]) -> Kept:
    if not isinstance(listed := document.get("receipts", []), list):
        raise Unreadable("`receipts` must be a list.")
    try:
        receipts = list(map(Receipt.from_data, listed))
        wanted = None if document.get("asked") is None else asked.of_document(document["asked"])
        # One that was saved with its match's receipts is known by them.
        named = {receipt.match for receipt in receipts}
        match = str(document.get("match") or (named.pop() if len(named) == 1 else "")).lower()
        return Kept(_sent(document, match), receipts, wanted, match)
    except ValueError as error:
        raise Unreadable(str(error)) from None


def small_json(path: Path) -> Any:
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise Unreadable(f"Such a file is {MOST_BYTES:,} bytes at most. Is this one an export?")
    if not content:  # what a failed download leaves
        raise Unreadable("The file is not JSON: it is empty.")
    if packed := compression.named(content):
        raise Unreadable(f"The file is {packed}: unpack it first.")
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The file is not JSON: {error}.") from None


def _sent(document: dict[str, Any], match: str) -> Sent | None:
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
    return Sent(commitment, entropy, room, seat, tuple(deck or ()), match)
