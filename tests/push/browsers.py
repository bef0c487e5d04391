"""A browser and its push service, on loopback. It reads messages by RFC 8291, with no library."""

import json
import secrets

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.http import urlsafe_base64_encode

from tests.support.client import ok


class Browser:
    def __init__(self, service):
        self.service, self.auth = service, secrets.token_bytes(16)
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        keys = {"p256dh": self.point, "auth": self.auth}
        self.subscription = {
            "endpoint": service.url,
            "expirationTime": None,
            "keys": {name: urlsafe_base64_encode(value) for name, value in keys.items()},
        }

    def subscribe(self, player):
        ok(player.post("/me/push", json=self.subscription), 201)
        return self

    @property
    def messages(self):
        return [self._read(body) for _headers, body in self.service.got]

    def _read(self, body):
        salt, theirs, sealed = body[:16], body[21:86], body[86:]
        sender = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), theirs)
        shared = self.key.exchange(ec.ECDH(), sender)
        secret = HKDF(SHA256(), 32, self.auth, b"WebPush: info\0" + self.point + theirs).derive(
            shared
        )
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        return json.loads(AESGCM(key).decrypt(nonce, sealed, None).rstrip(b"\0")[:-1])
