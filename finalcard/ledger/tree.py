"""The stored tree: adding leaves, and its checkpoint and proofs."""

from collections.abc import Iterable, Sequence
from typing import Annotated, TypedDict

from django.db import transaction

from finalcard.common import db
from finalcard.ledger import checkpoints, merkle, origins
from finalcard.ledger.checkpoints import Checkpoint
from finalcard.ledger.merkle import HASH_BYTES, Frontier, Subtree
from finalcard.ledger.models import Leaf

_SIZE = "SELECT coalesce(max(index) + 1, 0) FROM ledger_leaf"
_HASHES = "SELECT index, hashes FROM ledger_leaf WHERE index = ANY(%(lasts)s::bigint[])"
_APPEND = """
    INSERT INTO ledger_leaf (index, text, hashes, subject)
    SELECT %(first)s::bigint + place - 1, text, hashes, subject
    FROM unnest(%(texts)s::text[], %(hashes)s::bytea[], %(subjects)s::text[])
        WITH ORDINALITY AS added (text, hashes, subject, place)
"""


Proof = Annotated[list[str], "Hashes in hex, in RFC 6962's order."]


class ProvenLeaf(TypedDict):
    index: int
    leaf: str
    proof: Proof


class MatchLedger(TypedDict):
    leaves: Annotated[list[ProvenLeaf], "Its end, voids, reinstatements and day, once entered."]
    size: int
    checkpoint: str


def size() -> int:
    return db.query(_SIZE)[0][0]


def append(leaves: Sequence[tuple[str, str]]) -> None:
    """Each is a text and its subject. Of two appends at once, the primary key refuses one."""
    first = size()
    frontier = Frontier(first, _stored(list(merkle.subtrees(range(first)))))
    texts, subjects = map(list, zip(*leaves, strict=True))
    hashes = [b"".join(frontier.add(text.encode())) for text in texts]
    db.query(_APPEND, {"first": first, "texts": texts, "hashes": hashes, "subjects": subjects})


@transaction.atomic  # or a pooler could take the origin and the root from two servers
def checkpoint(leaves: int | None = None) -> str:
    """Signed with today's key. It is not stored, since signing again gives the same bytes."""
    origin, count = origins.current(), size() if leaves is None else leaves
    return checkpoints.signed(Checkpoint(origin, count, *hashes_of([range(count)])))


def texts(start: int, end: int) -> list[str]:
    leaves = Leaf.objects.filter(index__gte=start, index__lt=end).order_by("index")
    return list(leaves.values_list("text", flat=True))


def consistency(old: int, size: int) -> list[str]:
    return [each.hex() for each in hashes_of(merkle.consistency_ranges(old, size))]


def inclusion(index: int, size: int) -> list[str]:
    return [each.hex() for each in hashes_of(merkle.inclusion_ranges(index, size))]


def proofs_about(subjects: Iterable[str]) -> MatchLedger:
    now = size()
    found = Leaf.objects.filter(subject__in=list(subjects), index__lt=now).order_by("index")
    leaves: list[ProvenLeaf] = [
        {"index": index, "leaf": text, "proof": inclusion(index, now)}
        for index, text in found.values_list("index", "text")
    ]
    return {"leaves": leaves, "size": now, "checkpoint": checkpoint(now)}


def hashes_of(ranges: Sequence[range]) -> list[bytes]:
    parts = [list(merkle.subtrees(leaves)) for leaves in ranges]
    stored = iter(_stored([subtree for part in parts for subtree in part]))
    return [merkle.joined([next(stored) for _subtree in part]) for part in parts]


def _stored(subtrees: Sequence[Subtree]) -> list[bytes]:
    rows = dict(db.query(_HASHES, {"lasts": [subtree.last for subtree in subtrees]}))
    return [rows[last][height * HASH_BYTES :][:HASH_BYTES] for last, height in subtrees]
