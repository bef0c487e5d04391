"""C2SP checkpoints: the ledger's size and root hash, as a signed note."""

import binascii
import hashlib
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import NamedTuple

from finalcard.matches import signing

_NOTE = re.compile(
    r"(?P<text>(?P<origin>[^\n]+)\n(?P<size>0|[1-9][0-9]{0,14})\n(?P<root>[A-Za-z0-9+/]{43}=)\n"
    r"(?:[^\n]+\n)*)\n(?P<signatures>(?:— [^\s+]+ \S+\n){1,100})"
)
_ED25519 = b"\1"


class Checkpoint(NamedTuple):
    origin: str  # the ledger's name, which is its key's name too
    size: int
    root: bytes


class BadCheckpoint(ValueError):
    pass


class UnknownSigner(BadCheckpoint):
    pass


def signed(checkpoint: Checkpoint) -> str:
    origin, size, root = checkpoint
    text = f"{origin}\n{size}\n{b64encode(root).decode()}\n"
    public_key, signature = signing.sign_message(text.encode())
    return f"{text}\n— {origin} {b64encode(_key_id(origin, public_key) + signature).decode()}\n"


def opened(note: str, keys: Iterable[str]) -> tuple[Checkpoint, str]:
    """The checkpoint, and which of `keys` signed it. Others' signatures are passed over."""
    if not (parts := _NOTE.fullmatch(note)):
        raise BadCheckpoint("The ledger's checkpoint is not a checkpoint.")
    origin = parts["origin"]
    known = {_key_id(origin, bytes.fromhex(key)): key for key in keys}
    for line in parts["signatures"].splitlines():
        _dash, name, encoded = line.split(" ")
        try:
            signature = b64decode(encoded, validate=True)
        except (binascii.Error, ValueError):
            continue
        key = known.get(signature[:4]) if name == origin else None
        if key and signing.is_message_signed(
            parts["text"].encode(), bytes.fromhex(key), signature[4:]
        ):
            return Checkpoint(origin, int(parts["size"]), b64decode(parts["root"])), key
    raise UnknownSigner("The ledger's checkpoint is not signed with a trusted key.")


def verifier_key(origin: str, public_key: str) -> str:
    """The key as tools for signed notes read it."""
    key = bytes.fromhex(public_key)
    return f"{origin}+{_key_id(origin, key).hex()}+{b64encode(_ED25519 + key).decode()}"


def _key_id(name: str, public_key: bytes) -> bytes:
    return hashlib.sha256(name.encode() + b"\n" + _ED25519 + public_key).digest()[:4]
