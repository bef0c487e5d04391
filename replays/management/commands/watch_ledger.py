"""`watch_ledger URL`: lets an outsider find out whether a service has rewritten its history."""

import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

import httpx
from django.core.management.base import BaseCommand, CommandError

from finalcard.common import addresses
from finalcard.ledger import checkpoints, merkle, origins
from finalcard.ledger.watcher import Caught, Seen, Watcher, restore_in_words
from finalcard.stack.files import write_private
from replays import kept
from replays.management.arguments import public_key, read_file
from replays.reading import Unreadable

CAUGHT, NOT_CHECKED = 1, 3
TIMEOUT_SECONDS = 60


def _seen(path: Path) -> Seen:
    document = kept.small_json(path)
    try:
        seen = Seen(**document)
        checkpoint, _key = checkpoints.opened(seen.checkpoint, [seen.key])
        if merkle.joined(list(map(bytes.fromhex, seen.peaks))) != checkpoint.root:
            raise ValueError("Its own damage would look like the service's.")
    except (TypeError, ValueError):
        raise Unreadable("This is not a file that watch_ledger wrote, or it is damaged.") from None
    return seen


def _client(url: httpx.URL) -> httpx.Client:
    # A proxy would take this machine's address for its own.
    direct = {f"all://{url.netloc.decode()}": None} if addresses.is_this_machine(url.host) else {}
    return httpx.Client(base_url=url, timeout=TIMEOUT_SECONDS, mounts=direct)


def _keep(seen: Seen, path: Path) -> None:
    write_private(path, json.dumps(asdict(seen), indent=1) + "\n")


class Command(BaseCommand):
    help = (
        "Keeps a service's latest checkpoint, and checks that each later one extends it. Exits with"
        f" {CAUGHT} if history has been rewritten, and {NOT_CHECKED} if it could not check."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", help="the service's address")
        parser.add_argument(
            "--state",
            type=Path,
            default=Path("ledger-watch.json"),
            metavar="FILE",
            help="where the last checkpoint is kept, one file for each service (%(default)s)",
        )
        parser.add_argument(
            "--key", type=public_key, action="append", metavar="HEX", help="a signer to trust"
        )
        parser.add_argument(
            "--receipt",
            type=Path,
            action="append",
            metavar="FILE",
            help="signed receipts, whose matches the service must still have, unchanged",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        url = options["url"].strip().rstrip("/").removesuffix("/api/v1")
        try:
            with _client(httpx.URL(f"{url}/api/v1")) as http:
                self._watch(http, options["state"], options["key"], options["receipt"] or ())
        except Caught as caught:
            evidence = (
                f"Keep {options['state']} and your receipts: the service signed them."
                " To watch from here on, give another --state."
            )
            raise CommandError(f"{caught} {evidence}", returncode=CAUGHT) from None
        except (CommandError, httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise CommandError(f"Could not check {url}: {cause}", returncode=NOT_CHECKED) from None
        except (LookupError, TypeError, AttributeError):
            words = f"Could not check {url}: its answers are not a Final Card ledger's."
            raise CommandError(words, returncode=NOT_CHECKED) from None

    def _watch(self, http: httpx.Client, state: Path, keys: Any, files: Any) -> None:
        before = read_file(_seen, state) if state.exists() else Seen()
        receipts = [each for path in files for each in read_file(kept.read_receipts, path).receipts]
        watcher = Watcher(http, keys or ())
        seen, now = watcher.follow(before)
        _keep(seen, state)
        history = (
            "and extends what was kept" if before.checkpoint else "and is watched from here on"
        )
        name, last_seen = origins.in_short(now.origin), before.checkpoint.partition("\n")[0]
        self.stdout.write(f"The ledger {name} has {now.size:,} leaves, {history}.")
        if now.origin != last_seen and (news := restore_in_words(now.origin, last_seen)):
            self.stdout.write(news + " This watcher saw none that was lost." * bool(last_seen))
        if seen.key != before.key and not keys:
            self.stdout.write(f"It is now signed with {seen.key}, on the service's own word.")
        for match in dict.fromkeys(receipt.match for receipt in receipts):
            own = [receipt for receipt in receipts if receipt.match == match]
            try:
                self.stdout.write(watcher.check_match(own, seen))
            except Caught as caught:
                raise Caught(f"{caught} {restore_in_words(now.origin)}".strip()) from None
            _keep(seen, state)
