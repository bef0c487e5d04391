"""`verify FILE`: checks an export, or a file with one on each line, offline."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from finalcard.engine import events as ev
from replays import kept, reading
from replays.kept import Kept
from replays.management.arguments import naming, public_key, read_file
from replays.reading import Unreadable
from replays.verify import Failure, NoEvidence, Receipt, Verdict, verify

VOIDED = "An admin voided this match while it was running, so it has no winner."
PERHAPS_VOIDED = (
    "A file cannot show whether an admin voided the match after its end. The service's"
    " /api/v1/verify says so, in `voided`."
)
VOID_IN_LEDGER = "The ledger says that an admin voided this match, so it has no winner."
NO_VOID_IN_LEDGER = "The service showed no void that stands for it in the ledger."


def receipt(text: str) -> Receipt | Path:
    if parts := re.fullmatch("([0-9]{1,9}):([0-9a-f]{64})", text.strip().lower()):
        return Receipt(int(parts[1]), parts[2])
    if Path(text).exists():
        return Path(text)
    raise ArgumentTypeError("a receipt is a view's version and hash, as SEQ:HASH, or a file")


def _exports(path: Path) -> Iterator[reading.Export]:
    place = None
    with naming(path), path.open("rb") as file:
        for place, text in reading.exports_in(file):
            try:
                yield reading.read(text)
            except Unreadable as error:
                raise Unreadable(f"{place}{error}") from None
        if place is None:  # what a failed download leaves
            raise Unreadable("The file is not JSON: it is empty.")


def _kept_for(match: str, options: dict[str, Any]) -> Kept:
    """All that the reader kept, from however many files."""
    given = [(kept.read_receipts, each) for each in options["receipt"]]
    whole = Kept(None, [])
    for read, each in given + [(kept.read, options["kept"])] * bool(options["kept"]):
        own = read_file(read, each) if isinstance(each, Path) else Kept(None, [each])
        if own.match not in ("", match):
            raise CommandError(
                f"{each} is for another match, {own.match!a:.66}, and not for {match}."
            )
        whole = Kept(
            own.sent or whole.sent, whole.receipts + own.receipts, own.asked or whole.asked
        )
    return whole


def _headline(verdict: Verdict, has_keys: bool) -> str:
    """Whoever reads only this line must not be misled."""
    reservations = {
        "its signer is unchecked, so anyone could have made it": not has_keys,
        "its bots are unchecked": verdict.bot_moves is None,
        "it was voided": verdict.voided or _ends_in_a_void(verdict),
    }
    held = "; ".join(words for words, applies in reservations.items() if applies)
    return f"Match {verdict.match} verifies{held and ', but '}{held}."


def _fault(failure: Failure, match: str = "") -> str:
    if isinstance(failure, NoEvidence):
        return f"The check {f'of match {match} ' if match else ''}could not be made. {failure}"
    return f"{f'Match {match}' if match else 'The match'} does not verify. {failure}"


def _ends_in_a_void(verdict: Verdict) -> bool:
    abandoned = ev.read(verdict.entries[-1], ev.MATCH_ABANDONED)
    return abandoned is not None and abandoned["reason"] == "voided"


class Command(BaseCommand):
    help = "Checks an export's seed, chain, shuffles, rules, bots and signature, with no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="an export, or one on each line")
        parser.add_argument(
            "--match",
            type=lambda text: text.strip().lower(),
            metavar="ID",
            help="check only this one of the file's matches",
        )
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
            help="what your own client kept: what it asked for, its entropy and its receipts",
        )
        parser.add_argument(
            "--ledger", type=Path, metavar="FILE", help="what GET /matches/ID/ledger gave"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path, wanted = options["file"], options["match"]
        exports = (each for each in _exports(path) if wanted in (None, each.match))
        first = list(islice(exports, 1 if wanted else 2))
        if not first:
            raise CommandError(f"{path} does not hold match {wanted}.")
        if len(first) == 1:
            self._check_one(first[0], options)
        elif options["receipt"] or options["kept"] or options["ledger"]:
            raise CommandError(
                f"{path} holds several matches, and --kept, --receipt and --ledger go with one."
                " Name it with --match."
            )
        else:
            self._check_many(chain(first, exports), options["key"])

    def _check_many(self, exports: Iterable[reading.Export], keys: list[str] | None) -> None:
        total = failed = 0
        for export in exports:
            verdict = verify(export, keys)
            total, failed = total + 1, failed + bool(verdict.failure)
            self.stdout.write(
                _fault(verdict.failure, export.match)
                if verdict.failure
                else _headline(verdict, bool(keys))
            )
        if failed:
            raise CommandError(f"Of the {total:,} matches, {failed:,} did not verify.")
        self.stdout.write(
            f"All {total:,} matches verify. For what that shows of one, give --match."
        )

    def _check_one(self, export: reading.Export, options: dict[str, Any]) -> None:
        own = _kept_for(export.match, options)
        ledger = options["ledger"] and read_file(kept.read_ledger_proof, options["ledger"])
        verdict = verify(export, options["key"], own.receipts, own.sent, ledger, own.asked)
        if verdict.failure:
            raise CommandError(_fault(verdict.failure))
        self.stdout.write(_headline(verdict, bool(options["key"])))
        for line in verdict.checked:
            self.stdout.write(f"- {line}")
        if not options["key"]:
            self.stdout.write(
                "To check the signer, pass --key with a key from the service's /api/v1/keys."
            )
        after_its_end = {True: VOID_IN_LEDGER, False: NO_VOID_IN_LEDGER, None: PERHAPS_VOIDED}
        self.stdout.write(VOIDED if _ends_in_a_void(verdict) else after_its_end[verdict.voided])
        for line in verdict.unproven:
            self.stdout.write(line)
