"""An outsider's watch on a service, from its public routes alone."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import httpx
import rfc8785

from finalcard.common import clock
from finalcard.engine.shuffle import seed_hash
from finalcard.ledger import checkpoints, inclusion, leaves, merkle, origins
from finalcard.ledger.checkpoints import Checkpoint
from finalcard.ledger.merkle import Frontier
from finalcard.matches import chain
from finalcard.matches.receipts import Receipt

ENTERED_WITHIN = timedelta(hours=1)
SEALED_AT_MOST = timedelta(hours=25)  # a day, and an hour for the two clocks
TRIES, LONGEST_WAIT_SECONDS = 4, 30


class Caught(Exception):
    """The service has contradicted itself."""


@dataclass(frozen=True)
class Seen:
    """What a watcher keeps between runs."""

    checkpoint: str = ""
    key: str = ""  # that signed it
    peaks: list[str] = field(default_factory=list)
    days: dict[str, str] = field(default_factory=dict)  # each date's seed hash
    sealed: dict[str, str] = field(default_factory=dict)  # when each match was first refused
    url: str = ""  # where it was seen, which release 1.1.0 did not keep


class Watcher:
    """`trusted` are the signers' keys. With none, the service's own list is believed at first."""

    def __init__(self, http: httpx.Client, trusted: Collection[str] = ()) -> None:
        self._http, self._trusted = http, trusted
        self._url = str(http.base_url.copy_with(userinfo=b"")).removesuffix("/api/v1/")
        self._keys = trusted or [key["public_key"] for key in self._json("/keys")["results"]]

    def follow(self, seen: Seen) -> tuple[Seen, Checkpoint]:
        """Reads every leaf since `seen`, since only that shows a second seed for one day."""
        note = self._get("/ledger/checkpoint").raise_for_status().text
        now, key = checkpoints.opened(note, self._keys)
        frontier, days = Frontier(), dict(seen.days)
        if seen.checkpoint:
            then, _key = checkpoints.opened(seen.checkpoint, [seen.key])
            is_same_ledger = origins.first(now.origin) == origins.first(then.origin)
            if not (is_same_ledger or self._is_of_this_service(seen)):
                raise ValueError(
                    f"The state file is of the ledger {then.origin}{seen.url and ' at '}{seen.url},"
                    f" and this is {now.origin}. Give each service a --state of its own."
                )
            self._require_extension(then, now)
            if not self._trusted and seen.key not in self._keys:
                raise Caught(f"The service no longer lists {seen.key}, which signed its ledger.")
            frontier = Frontier(then.size, list(map(bytes.fromhex, seen.peaks)))
        for text in self._leaves(frontier.size, now.size):
            frontier.add(text.encode())
            if text.startswith(leaves.DAY):
                _kind, day, drawn = text.split(" ")
                if days.setdefault(day, drawn) != drawn:
                    raise Caught(f"The ledger has two seeds for {day}, so its deals differed.")
        if frontier.root != now.root:
            raise Caught("The leaves that it serves are not those that its checkpoint signs.")
        if (later := origins.continuation(now.origin)) and not self._extends(later.after, now):
            raise Caught("It does not begin with the checkpoint that it says it continues from.")
        peaks = [peak.hex() for peak in frontier.peaks]
        return Seen(note, key, peaks, days, seen.sealed, self._url), now

    def check_match(self, receipts: Sequence[Receipt], seen: Seen) -> str:
        """Says what became of the receipts' one match. Call it after `follow`, and keep `seen`."""
        match = receipts[0].match
        if not all(each.is_genuine and each.public_key in self._keys for each in receipts):
            raise ValueError(f"The receipt for match {match} is damaged, or is another service's.")
        answer = self._get(path := f"/matches/{match}")
        if _code_of(answer) == "not_found":
            raise Caught(
                f"Match {match} has been deleted: the service signed for it, and now denies it."
            )
        if _code_of(answer) == "sealed":
            since = seen.sealed.setdefault(match, clock.stamp(clock.now()))
            if clock.now() - clock.parse(since) > SEALED_AT_MOST:
                raise Caught(f"Match {match} has been withheld since {since}. No seal is so long.")
            return f"Match {match} is unchecked: the service says that it is sealed for the day."
        view = answer.raise_for_status().json()
        seen.sealed.pop(match, None)
        if view["status"] != "playing":
            return self._check_ended(match, receipts, seen)

        def hash_at(seq: int) -> str | None:
            return self._json(f"{path}/replay", at=seq)["hash"] if seq <= view["version"] else None

        _require_kept(receipts, hash_at)
        return f"Match {match} is still running, and the service shows the hashes that it signed."

    def _is_of_this_service(self, seen: Seen) -> bool:
        return seen.url == self._url if seen.url else seen.key in self._keys

    def _check_ended(self, match: str, receipts: Sequence[Receipt], seen: Seen) -> str:
        export = self._json(f"/matches/{match}/export")
        hashes = _hashes_of(match, export)
        _require_kept(receipts, dict(enumerate(hashes, 1)).get)
        date, drawn = export["events"][0]["data"]["daily"], seed_hash(bytes.fromhex(export["seed"]))
        if seen.days.get(date, drawn) != drawn:
            raise Caught(f"Match {match} did not have the seed that the ledger gives for its day.")
        answer = self._json(f"/matches/{match}/ledger")
        try:
            standing = inclusion.check(answer, self._keys, hashes[-1], date and (date, drawn))
        except inclusion.NotProven as error:
            raise Caught(f"Match {match}: {error}") from None
        followed, _key = checkpoints.opened(seen.checkpoint, [seen.key])
        self._require_extension(followed, standing.checkpoint)
        if standing.is_entered:
            return f"Match {match} agrees with its receipts, and is in the ledger."
        ended = export["events"][-1]["at"]
        if clock.now() - clock.parse(ended) > ENTERED_WITHIN:
            raise Caught(f"Match {match} ended at {ended}, and has been left out of the ledger.")
        return f"Match {match} has just ended, and is not in the ledger yet."

    def _require_extension(self, then: Checkpoint, now: Checkpoint) -> None:
        """A new origin explains a loss, and never excuses one."""
        later = origins.continuation(now.origin) if now.origin != then.origin else None
        if now.origin != then.origin and not (
            later and origins.first(now.origin) == origins.first(then.origin)
        ):
            raise Caught(
                f"The ledger {origins.in_short(then.origin)} has been replaced with"
                f" {origins.in_short(now.origin)}, which does not continue it. The"
                f" {then.size:,} leaves that were seen are no longer vouched for."
            )
        if self._extends(then, now):
            return
        if later:
            raise Caught(f"{restore_in_words(now.origin, then.origin)} {_loss(then, later.after)}")
        if now.size < then.size:
            raise Caught(f"History has been cut from {then.size:,} leaves to {now.size:,}.")
        raise Caught(f"History has been rewritten: the first {then.size:,} leaves have changed.")

    def _extends(self, then: Checkpoint, now: Checkpoint) -> bool:
        if now.size < then.size:
            return False
        proof = self._json("/ledger/consistency", old=then.size, size=now.size)["proof"]
        return merkle.is_consistent(*then[1:], *now[1:], list(map(bytes.fromhex, proof)))

    def _leaves(self, start: int, end: int) -> Iterator[str]:
        while start < end:
            if not (page := self._json("/ledger/entries", start=start, end=end)["results"]):
                raise Caught(f"It withholds leaf {start:,}, which its checkpoint signs.")
            yield from page
            start += len(page)

    def _json(self, path: str, **query: int) -> Any:
        return self._get(path, **query).raise_for_status().json()

    def _get(self, path: str, **query: int) -> httpx.Response:
        """Waits when it is told to, or a long ledger could never be read to its end."""
        for _ in range(TRIES - 1):
            answer = self._http.get(path, params=query)
            wait = answer.headers.get("Retry-After", "")
            if answer.status_code not in (429, 503) or not wait.isdecimal():
                return answer
            time.sleep(min(int(wait), LONGEST_WAIT_SECONDS))
        return self._http.get(path, params=query)


def restore_in_words(origin: str, last_seen: str = "") -> str:
    """What an origin says of how it began. A ledger's first says nothing."""
    if not (later := origins.continuation(origin)):
        return ""
    words = (
        f"The service says that by {later.at:%Y-%m-%d %H:%M} UTC its database had been restored or"
        f" moved. Its ledger went on under a new name, from the first {later.after.size:,} leaves"
        f" of {later.after.origin}. Any later leaves under that name were lost."
    )
    if last_seen and origins.in_short(last_seen) != later.after.origin:
        words += (
            f" It was last seen as {origins.in_short(last_seen)}, so this has happened more than"
            " once, and other leaves may have been lost too."
        )
    return words


def _loss(then: Checkpoint, kept: Checkpoint) -> str:
    if kept.origin != origins.in_short(then.origin):
        return f"Some of the {then.size:,} leaves that this watcher saw are among those lost."
    if kept.size < then.size:
        return f"This watcher saw {then.size:,}, so at least {then.size - kept.size:,} were lost."
    return f"That does not explain why the first {then.size:,} leaves have been rewritten."


def _code_of(answer: httpx.Response) -> str | None:
    """The service's own word for a refusal. A proxy's 404 has none, and denies nothing."""
    is_problem = answer.headers.get("Content-Type", "").startswith("application/problem+json")
    return answer.json()["code"] if is_problem else None


def _hashes_of(match: str, export: dict[str, Any]) -> list[str]:
    """Worked out here, since a service could go on showing the hashes of a log that it replaced."""
    hashes, seed = [chain.NO_HASH], bytes.fromhex(export["seed"])
    for event in export["events"]:
        body = chain.body_of(match, event["seq"], event["type"], event["at"], event["data"])
        hashes.append(chain.link(seed, hashes[-1], rfc8785.dumps(body)))
    return hashes[1:]


def _require_kept(receipts: Sequence[Receipt], hash_at: Callable[[int], str | None]) -> None:
    for match, seq, signed in ((each.match, each.seq, each.hash) for each in receipts):
        if hash_at(seq) != signed:
            raise Caught(f"Match {match} has been rewritten: event {seq} is not the signed one.")
