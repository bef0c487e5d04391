"""The key by which push services know this service (VAPID, RFC 8292)."""

from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_encode
from py_vapid import Vapid

from finalcard.push.models import VapidKey


def private_pem() -> bytes:
    """It is made at first use."""
    return bytes(VapidKey.objects.get_or_create(id=1, defaults={"pem": _new_pem})[0].pem)


def public_key() -> str:
    """As a browser's `applicationServerKey`."""
    key = Vapid.from_pem(private_pem()).public_key
    return urlsafe_base64_encode(key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


def _new_pem() -> bytes:
    vapid = Vapid()
    vapid.generate_keys()
    return vapid.private_pem()
