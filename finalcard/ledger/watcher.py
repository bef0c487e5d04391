"""An outsider's watch on a service, from its public routes alone."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import httpx

from finalcard.common import clock
from finalcard.ledger import checkpoints, inclusion, leaves, merkle
from finalcard.ledger.checkpoints import Checkpoint
from finalcard.ledger.merkle import Frontier
from finalcard.matches.receipts import Receipt

ENTERED_WITHIN = timedelta(hours=1)


class Caught(Exception):
    """The service has contradicted itself."""


@dataclass(frozen=True)
class Seen:
    """What a watcher keeps between runs."""

    checkpoint: str = ""
    key: str = ""  # that signed it
    peaks: list[str] = field(default_factory=list)
    days: dict[str, str] = field(default_factory=dict)  # each date's seed hash


class Watcher:
    """`trusted` are the signers' keys. With none, the service's own list is believed at first."""

    def __init__(self, http: httpx.Client, trusted: Collection[str] = ()) -> None:
        self._http, self._trusted = http, trusted
        self._keys = trusted or [key["public_key"] for key in self._json("/keys")["results"]]

    def follow(self, seen: Seen) -> tuple[Seen, Checkpoint]:
        """Reads every leaf since `seen`, since only that shows a second seed for one day."""
        note = self._http.get("/ledger/checkpoint").raise_for_status().text
        try:
            now, key = checkpoints.opened(note, self._keys)
        except checkpoints.BadCheckpoint as error:
            raise Caught(str(error)) from None
        frontier, days = Frontier(), dict(seen.days)
        if seen.checkpoint:
            then, _key = checkpoints.opened(seen.checkpoint, [seen.key])
            if not self._trusted and seen.key not in self._keys:
                raise Caught(f"The service no longer lists {seen.key}, which signed its ledger.")
            self._require_extension(then, now)
            frontier = Frontier(then.size, list(map(bytes.fromhex, seen.peaks)))
        for text in self._leaves(frontier.size, now.size):
            frontier.add(text.encode())
            if text.startswith(leaves.DAY):
                _kind, day, seed_hash = text.split(" ")
                if days.setdefault(day, seed_hash) != seed_hash:
                    raise Caught(f"The ledger has two seeds for {day}, so its deals differed.")
        if frontier.root != now.root:
            raise Caught("The leaves that it serves are not those that its checkpoint signs.")
        return Seen(note, key, [peak.hex() for peak in frontier.peaks], days), now

    def check_match(self, receipt: Receipt, seen: Seen) -> str:
        """Call it after `follow`. Returns what became of the match, in words."""
        match, path = f"Match {receipt.match}", f"/matches/{receipt.match}"
        if not receipt.is_genuine or receipt.public_key not in self._keys:
            raise ValueError(f"The service did not sign the receipt for match {receipt.match}.")
        answer = self._http.get(path)
        if answer.status_code == 404:
            raise Caught(f"{match} has been deleted: the service signed for it, and now denies it.")
        if answer.status_code == 403:
            return f"{match} is sealed until its day ends."
        view = answer.raise_for_status().json()
        is_there = view["version"] >= receipt.seq
        if not is_there or self._json(f"{path}/replay", at=receipt.seq)["hash"] != receipt.hash:
            raise Caught(f"{match} has been rewritten: event {receipt.seq} is not the signed one.")
        if view["daily"] and seen.days.get(view["daily"], view["seed_hash"]) != view["seed_hash"]:
            raise Caught(f"{match} did not have the seed that the ledger gives for its day.")
        if view["status"] == "playing":
            return f"{match} is still running, and agrees with its receipt."
        if self._is_entered(view, seen):
            return f"{match} agrees with its receipt, and is in the ledger."
        [last] = self._json(f"{path}/events", after=view["version"] - 1)["results"]
        if clock.now() - clock.parse(last["at"]) > ENTERED_WITHIN:
            raise Caught(f"{match} ended at {last['at']}, and has been left out of the ledger.")
        return f"{match} has just ended, and is not in the ledger yet."

    def _is_entered(self, view: dict[str, Any], seen: Seen) -> bool:
        day = (view["daily"], view["seed_hash"]) if view["daily"] else None
        answer = self._json(f"/matches/{view['id']}/ledger")
        try:
            standing = inclusion.check(answer, self._keys, view["hash"], day)
        except inclusion.NotProven as error:
            raise Caught(f"Match {view['id']}: {error}") from None
        followed, _key = checkpoints.opened(seen.checkpoint, [seen.key])
        self._require_extension(followed, standing.checkpoint)
        return standing.is_entered

    def _require_extension(self, then: Checkpoint, now: Checkpoint) -> None:
        if now.origin != then.origin:
            raise Caught(f"The ledger {then.origin} has been replaced with {now.origin}.")
        if now.size < then.size:
            raise Caught(f"History has been cut from {then.size:,} leaves to {now.size:,}.")
        proof = self._json("/ledger/consistency", old=then.size, size=now.size)["proof"]
        if not merkle.is_consistent(*then[1:], *now[1:], list(map(bytes.fromhex, proof))):
            raise Caught(
                f"History has been rewritten: the first {then.size:,} leaves have changed."
            )

    def _leaves(self, start: int, end: int) -> Iterator[str]:
        while start < end:
            if not (page := self._json("/ledger/entries", start=start, end=end)["results"]):
                raise Caught(f"It withholds leaf {start:,}, which its checkpoint signs.")
            yield from page
            start += len(page)

    def _json(self, path: str, **query: int) -> Any:
        return self._http.get(path, params=query).raise_for_status().json()
