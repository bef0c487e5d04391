"""The ledger's proofs, in a small tree and in one of a million leaves."""

import statistics
import time
from collections.abc import Callable, Iterator
from random import Random

import httpx

from finalcard.ledger import checkpoints, leaves, merkle, tree
from finalcard.ledger.entering import MATCHES_AT_A_TIME
from finalcard.matches import signing
from lab.bench.figures import Figure, ms
from lab.bench.rig import Rig

SMALL, LARGE, MOST_TIMES = 1000, 1_000_000, 3


def proofs(rig: Rig) -> Iterator[Figure]:
    chance, found = Random(1), []
    sizes = (rig.sized(SMALL, 20), rig.sized(LARGE))
    with httpx.Client(base_url=f"{rig.stack.url}/api/v1/ledger", trust_env=False) as http:
        for size in sizes:
            before, began = tree.size(), time.perf_counter()
            _grow(size, chance)
            rate = (size - before) / (time.perf_counter() - began)
            found.append(_timed(http, rig.sized(300, 5), chance))
    yield Figure("Leaves added to the ledger", f"{rate:,.0f} a second")
    for name, (large, hashes) in found[1].items():
        small, fewer = found[0][name]
        yield Figure(
            f"{name} at {sizes[1]:,} leaves",
            f"{ms(large)}, up to {hashes} hashes",
            f"{ms(small)}, up to {fewer} hashes, at {sizes[0]:,}",
            f"at most {MOST_TIMES} times",
            large <= MOST_TIMES * small,
        )


def _grow(size: int, chance: Random) -> None:
    while (missing := size - tree.size()) > 0:
        hashes = [chance.randbytes(32).hex() for _ in range(min(missing, MATCHES_AT_A_TIME))]
        tree.append([(leaves.of_match(each), each[:36]) for each in hashes])


def _timed(http: httpx.Client, times: int, chance: Random) -> dict[str, tuple[float, int]]:
    """The median time and the longest proof. Each proof is checked against the checkpoint."""
    now, _key = checkpoints.opened(http.get("/checkpoint").text, signing.keyring().public_keys)

    def inclusion(index: int) -> tuple[float, int]:
        seconds, proof = _proof(lambda: tree.inclusion(index, now.size))
        [leaf] = tree.texts(index, index + 1)
        _require(merkle.is_included(leaf.encode(), index, now.size, proof, now.root))
        return seconds, len(proof)

    def consistency(old: int) -> tuple[float, int]:
        asked = {"old": old, "size": now.size}
        seconds, proof = _proof(lambda: http.get("/consistency", params=asked).json()["proof"])
        [old_root] = tree.hashes_of([range(old)])
        _require(merkle.is_consistent(old, old_root, now.size, now.root, proof))
        return seconds, len(proof)

    found = {}
    for name, ask in (
        ("An inclusion proof from Postgres", inclusion),
        ("A consistency proof over HTTP", consistency),
    ):
        seconds, lengths = zip(
            *(ask(chance.randrange(now.size)) for _ in range(times)), strict=True
        )
        found[name] = statistics.median(seconds), max(lengths)
    return found


def _proof(ask: Callable[[], list[str]]) -> tuple[float, list[bytes]]:
    began, proof = time.perf_counter(), ask()
    return time.perf_counter() - began, list(map(bytes.fromhex, proof))


def _require(is_true: bool) -> None:
    if not is_true:
        raise RuntimeError("The ledger gave a false proof.")
