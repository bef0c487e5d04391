"""RFC 6962's Merkle tree. A proof is worked out as ranges of leaves, so it needs no whole tree."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

HASH_BYTES = 32
EMPTY_ROOT = hashlib.sha256().digest()


class Subtree(NamedTuple):
    """The 2**height leaves that end with leaf `last`. Its hash never changes as the tree grows."""

    last: int
    height: int


class Frontier:
    """All that it takes to add leaves to a tree: the hashes of its largest complete subtrees."""

    def __init__(self, size: int = 0, peaks: Sequence[bytes] = ()) -> None:
        self.size, self.peaks = size, list(peaks)

    def add(self, leaf: bytes) -> list[bytes]:
        """Returns the hash of each subtree that this leaf completes, by height."""
        completed = [leaf_hash(leaf)]
        while self.size >> (len(completed) - 1) & 1:
            completed.append(node_hash(self.peaks.pop(), completed[-1]))
        self.peaks.append(completed[-1])
        self.size += 1
        return completed

    @property
    def root(self) -> bytes:
        return joined(self.peaks)


def leaf_hash(leaf: bytes) -> bytes:
    return hashlib.sha256(b"\0" + leaf).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return hashlib.sha256(b"\1" + left + right).digest()


def subtrees(leaves: range) -> Iterator[Subtree]:
    """Those that make up the whole tree or one of a proof's ranges, from left to right."""
    start = leaves.start
    while start < leaves.stop:
        height = (leaves.stop - start).bit_length() - 1
        start += 1 << height
        yield Subtree(start - 1, height)


def joined(peaks: Sequence[bytes]) -> bytes:
    """The hash of a range, from those of its `subtrees`."""
    return reduce(lambda right, left: node_hash(left, right), peaks[::-1]) if peaks else EMPTY_ROOT


def inclusion_ranges(index: int, size: int) -> list[range]:
    """Their hashes are the proof that leaf `index` is in the tree of `size` leaves."""
    here, beside = range(size), list[range]()
    while len(here) > 1:
        left, right = _halves(here)
        here, other = (left, right) if index in left else (right, left)
        beside.insert(0, other)
    return beside


def consistency_ranges(old: int, size: int) -> list[range]:
    """Their hashes are the proof that the tree of `size` leaves extends that of `old`."""
    here, beside = range(size), list[range]()
    while old and here.stop != old:
        left, right = _halves(here)
        here, other = (left, right) if old <= left.stop else (right, left)
        beside.insert(0, other)
    return [here, *beside] if here.start else beside


def is_included(leaf: bytes, index: int, size: int, proof: Sequence[bytes], root: bytes) -> bool:
    ranges = inclusion_ranges(index, size)
    if not 0 <= index < size or len(proof) != len(ranges):
        return False
    found = leaf_hash(leaf)
    for leaves, other in zip(ranges, proof, strict=True):
        found = node_hash(other, found) if leaves.start < index else node_hash(found, other)
    return found == root


def is_consistent(
    old: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]
) -> bool:
    if not 0 <= old <= size or len(proof) != len(ranges := consistency_ranges(old, size)):
        return False
    if not old:
        return old_root == EMPTY_ROOT
    steps = list(zip(ranges, proof, strict=True))
    # The proof leaves out the old tree's own hash, if that is one complete subtree.
    then = now = steps.pop(0)[1] if ranges and ranges[0].stop == old else old_root
    for leaves, other in steps:
        if leaves.start < old:
            then, now = node_hash(other, then), node_hash(other, now)
        else:
            now = node_hash(now, other)
    return (then, now) == (old_root, root)


def _halves(leaves: range) -> tuple[range, range]:
    split = 1 << (len(leaves) - 1).bit_length() - 1
    return leaves[:split], leaves[split:]
