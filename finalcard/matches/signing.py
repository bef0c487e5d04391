"""The keys that sign matches, receipts and checkpoints. They are never in the database."""

import json
from pathlib import Path
from typing import NamedTuple

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured


class Keyring(NamedTuple):
    current: Ed25519PrivateKey
    retired: list[str]

    @property
    def public_key(self) -> bytes:
        return self.current.public_key().public_bytes_raw()

    @property
    def public_keys(self) -> list[str]:
        """In hex, the current one first."""
        return [self.public_key.hex(), *self.retired]


def keyring() -> Keyring:
    """Read afresh each time, so that a rotation reaches running processes."""
    if settings.SIGNING_KEY:
        current, retired = settings.SIGNING_KEY, settings.RETIRED_KEYS
    elif settings.KEY_FILE:
        kept = json.loads(Path(settings.KEY_FILE).read_bytes())
        current, retired = kept["current"], kept["retired"]
    else:
        raise ImproperlyConfigured("Set FINALCARD_SIGNING_KEY or FINALCARD_KEY_FILE.")
    private = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(current))
    return Keyring(private, [key.strip().lower() for key in retired])


def sign(last_hash: str) -> tuple[bytes, bytes]:
    return sign_message(bytes.fromhex(last_hash))


def is_signed(last_hash: str, public_key: bytes, signature: bytes) -> bool:
    return is_message_signed(bytes.fromhex(last_hash), public_key, signature)


def sign_message(message: bytes) -> tuple[bytes, bytes]:
    """The public key and the signature. No other message is as short as a match's hash."""
    keys = keyring()
    return keys.public_key, keys.current.sign(message)


def is_message_signed(message: bytes, public_key: bytes, signature: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except (InvalidSignature, ValueError):
        return False
    return True
