"""`verify FILE`: checks an export offline."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from finalcard.common import limits
from finalcard.engine import events as ev
from replays import kept, reading
from replays.management.arguments import public_key, read_file
from replays.verify import Receipt, Verdict, verify

VOIDED = "An admin voided this match while it was running, so it has no winner."
PERHAPS_VOIDED = (
    "A file cannot show whether an admin voided the match after its end. The service's"
    " /api/v1/verify says so, in `voided`."
)
VOID_IN_LEDGER = "The ledger says that an admin voided this match, so it has no winner."
NO_VOID_IN_LEDGER = "The service showed no void for it in the ledger."


def receipt(text: str) -> Receipt | Path:
    if parts := re.fullmatch("([0-9]{1,9}):([0-9a-f]{64})", text.strip().lower()):
        return Receipt(int(parts[1]), parts[2])
    if Path(text).exists():
        return Path(text)
    raise ArgumentTypeError("a receipt is a view's version and hash, as SEQ:HASH, or a file")


def _export(path: Path) -> reading.Export:
    with path.open("rb") as file:
        return reading.read(file.read(limits.EXPORT_BYTES + 1))


def _ends_in_a_void(verdict: Verdict) -> bool:
    abandoned = ev.read(verdict.entries[-1], ev.MATCH_ABANDONED)
    return abandoned is not None and abandoned["reason"] == "voided"


class Command(BaseCommand):
    help = "Checks an export's seed, chain, shuffles, rules, bots and signature, with no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--key", type=public_key, action="append", metavar="HEX", help="a signer to trust"
        )
        parser.add_argument(
            "--receipt",
            type=receipt,
            action="append",
            default=[],
            metavar="SEQ:HASH|FILE",
            help="a view's version and hash from during the match, or a file of signed receipts",
        )
        parser.add_argument(
            "--kept",
            type=Path,
            metavar="FILE",
            help="what your own client kept: its entropy, the commitment and its receipts",
        )
        parser.add_argument(
            "--ledger", type=Path, metavar="FILE", help="what GET /matches/ID/ledger gave"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        found, sent, receipts = read_file(_export, options["file"]), None, list[Receipt]()
        for given in filter(None, (*options["receipt"], options["kept"])):
            own = (
                read_file(kept.read, given) if isinstance(given, Path) else kept.Kept(None, [given])
            )
            sent, receipts = own.sent or sent, receipts + own.receipts
        ledger = options["ledger"] and (read_file(kept.small_json, options["ledger"]) or {})
        verdict = verify(found, options["key"], receipts, sent, ledger)
        if verdict.failure:
            raise CommandError(f"The match does not verify. {verdict.failure}")
        self.stdout.write(f"Match {verdict.match} verifies.")
        for line in verdict.checked:
            self.stdout.write(f"- {line}")
        if not options["key"]:
            self.stdout.write(
                "The signer is unchecked: anyone can sign a log. Pass --key with a key from the"
                " service's /api/v1/keys."
            )
        after_its_end = {True: VOID_IN_LEDGER, False: NO_VOID_IN_LEDGER, None: PERHAPS_VOIDED}
        self.stdout.write(VOIDED if _ends_in_a_void(verdict) else after_its_end[verdict.voided])
        for line in verdict.unproven:
            self.stdout.write(line)
