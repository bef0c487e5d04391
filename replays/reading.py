"""Reading an export that somebody hands us. It needs no database and no settings."""

import io
import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, NoReturn

from finalcard.common import compression
from finalcard.common.sizes import EXPORT_BYTES
from finalcard.engine.seating import EVENT_LIMIT
from finalcard.matches.chain import FORMAT

MAX_EVENTS = EVENT_LIMIT + 100  # the command that reaches the limit is stored whole
# Parsed JSON takes many times its size, so its marks are counted first. A match has fewer even if
# every third event lists all the cards.
MAX_VALUES, MAX_COLONS, MAX_CONTAINERS = 2_600_000, 1_000_000, 400_000
# An export has no escape and no long text. These two leave room for a file that has been edited.
MAX_ESCAPES, MAX_RUN_BYTES = 100, 128 * 1024
SEVERAL = (
    "The file holds several matches, and only one can be read here. Save one of them in a file of"
    " its own."
)
IS_A_RECEIPT = "it is a receipt"
# A field that gives away each of the files which people mix up.
_TELLTALES = {
    "format": "it is a match's export",
    "leaves": "it is a ledger proof",
    "peaks": "it is the state of watch_ledger",
    "legal": "it is a view of a match",
    **dict.fromkeys(("receipts", "asked", "entropy"), "it is what a client kept"),
    "version": IS_A_RECEIPT,
}


class Unreadable(ValueError):
    """The file is not an export at all, so there is nothing to verify."""


@dataclass(frozen=True, slots=True)
class Export:
    match: str
    seed: bytes
    # Both are None for a stored match that is still running, and empty for one played offline.
    public_key: bytes | None
    signature: bytes | None
    events: list[Any]  # as found: nothing about them is known until they are verified
    secret: bytes | None = None


def read(content: bytes) -> Export:
    """Takes UTF-8, 16 or 32, with or without a byte-order mark, and any spacing."""
    return of_document(_parsed(content))


def exports_in(file: "io.BufferedReader[Any]") -> Iterator[tuple[str, bytes]]:
    """Each export's text, after its place in a file of one export, or of one on each line.

    Only one is in memory at a time, and the file may be a pipe.
    """
    start = file.peek(8)
    if packed := compression.named(start):
        raise Unreadable(f"The file is {packed}: unpack it first.")
    text = io.TextIOWrapper(file, json.detect_encoding(start), "replace")
    lines = enumerate(iter(lambda: text.readline(EXPORT_BYTES + 1), ""), 1)
    filled = ((number, line) for number, line in lines if line.strip())
    for number, line in filled:
        if not line.rstrip().endswith("}"):  # a single export, over many lines
            yield "", ("\n" * (number - 1) + line + text.read(EXPORT_BYTES)).encode()
            return
        for each, whole in chain([(number, line)], filled):
            yield f"Line {each}: ", whole.encode()


def mistaken(document: object) -> str | None:
    """What a file is, for someone who took it for another."""
    match document:
        case [{"format": _}, *_]:
            return "it is a JSON list of exports, and each needs a line or a file of its own"
        case {"status": int(), "code": str(), "detail": str(detail)}:
            return f"it is the service's refusal, {json.dumps(detail[:200])}"
        case dict():
            return next((it for name, it in _TELLTALES.items() if name in document), None)
    return None


def of_document(document: object) -> Export:
    if not isinstance(document, dict) or "format" not in document:
        cause = mistaken(document) or "it has no `format`"
        raise Unreadable(f"This is not a match export: {cause}.")
    if document["format"] != FORMAT:
        raise Unreadable(f"This release reads the format {FORMAT}, and the file has another.")
    match, events = document.get("match"), document.get("events")
    if not isinstance(match, str) or not re.fullmatch(r"[\w-]{1,64}", match, re.ASCII):
        raise Unreadable("`match` must be a match's id.")
    if not isinstance(events, list) or not 0 < len(events) <= MAX_EVENTS:
        raise Unreadable(f"`events` must be a list of 1 to {MAX_EVENTS:,} events.")
    is_unsigned = document.get("public_key", "") is None and document.get("signature", "") is None
    return Export(
        match,
        _hex(document, "seed", 32),
        b"" if is_unsigned else _hex(document, "public_key", 32),
        b"" if is_unsigned else _hex(document, "signature", 64),
        events,
        None if document.get("secret") is None else _hex(document, "secret", 32),
    )


def _parsed(content: bytes) -> Any:
    if not content:  # what a failed download leaves
        raise Unreadable("The file is not JSON: it is empty.")
    if packed := compression.named(content):  # as the service sends it to a client that asks
        raise Unreadable(f"The file is {packed}: unpack it first.")
    _require_the_size_of_a_match(content)
    try:
        return json.loads(_text(content), object_pairs_hook=_object, parse_constant=_not_a_number)
    except RecursionError:
        raise Unreadable("The file is nested far more deeply than an export.") from None
    except Unreadable:
        raise
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError) and _begins_another(error):
            raise Unreadable(SEVERAL) from None
        raise Unreadable(f"The file is not JSON: {error}.") from None


def _begins_another(error: json.JSONDecodeError) -> bool:
    return error.msg == "Extra data" and error.doc.startswith("{", error.pos)


def _require_the_size_of_a_match(content: bytes) -> None:
    if len(content) > EXPORT_BYTES:
        raise Unreadable(f"An export is {EXPORT_BYTES:,} bytes at most.")
    if (
        content.count(b"{") + content.count(b"[") > MAX_CONTAINERS
        or content.count(b",") > MAX_VALUES
        or content.count(b":") > MAX_COLONS
    ):
        is_several = content.count(b'"format"') > 1
        raise Unreadable(
            SEVERAL if is_several else "The file holds more values than the longest match does."
        )
    if content.count(b"\\") > MAX_ESCAPES:
        raise Unreadable("This is not a match export: it is full of backslashes.")
    blocks = range(0, len(content) - MAX_RUN_BYTES, MAX_RUN_BYTES)
    if any(content.find(b'"', start, start + MAX_RUN_BYTES) < 0 for start in blocks):
        raise Unreadable(
            "This is not a match export: it has a value or a gap that is far too long."
        )


def _text(content: bytes) -> str:
    encoding = json.detect_encoding(content)
    if not encoding.startswith("utf-8"):
        return content.decode(encoding, "surrogatepass")
    # A sound export is ASCII, and a single emoji would make the whole text four bytes a letter.
    return str(memoryview(content)[len(BOM_UTF8) if encoding == "utf-8-sig" else 0 :], "latin-1")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):  # two readers could then believe two different files
        raise Unreadable("An object in the file has the same key twice.")
    return found


def _not_a_number(word: str) -> NoReturn:
    raise Unreadable(f"The file is not JSON: it contains {word}.")


def _hex(document: dict[str, Any], name: str, size: int) -> bytes:
    text = document.get(name)
    if not isinstance(text, str) or not re.fullmatch(f"[0-9a-fA-F]{{{size * 2}}}", text):
        raise Unreadable(f"`{name}` must be {size * 2} hex digits.")
    return bytes.fromhex(text)
