"""The export file, written from the store."""

from uuid import UUID

import orjson

from finalcard.matches import log
from finalcard.matches.models import Match
from replays.reading import FORMAT, MAX_EVENTS, Export, Unreadable, read

__all__ = ["FORMAT", "MAX_EVENTS", "Export", "Unreadable", "as_line", "read", "written"]


def written(match_id: UUID) -> bytes:
    """The export of an ended match. Each event keeps the very bytes that were hashed."""
    match = Match.objects.get(id=match_id)
    head = {
        "format": FORMAT,
        "match": match.id,
        "seed": bytes(match.seed).hex(),
        **({"secret": bytes(match.secret).hex()} if match.secret else {}),
        "public_key": bytes(match.public_key or b"").hex(),
        "signature": bytes(match.signature or b"").hex(),
    }
    own_match = f',"match":"{match_id}","seq":'.encode()  # said once in the head
    events = b",\n".join(
        body.replace(own_match, b',"hash":"%s","seq":' % hashed.hex().encode())
        for _seq, body, hashed in log.stored(match_id)
    )
    return b'%s,"events":[\n%s\n]}\n' % (orjson.dumps(head)[:-1], events)


def as_line(match_id: UUID) -> bytes:
    """The same export on one line. JSON holds no line end inside a value."""
    return written(match_id).replace(b"\n", b"") + b"\n"
