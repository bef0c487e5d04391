"""`verify FILE`: checks an export offline."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from finalcard.common import limits
from finalcard.engine import events as ev
from replays import export
from replays.verify import Receipt, Verdict, verify

VOIDED = "An admin voided this match while it was running, so it has no winner."
PERHAPS_VOIDED = (
    "A file cannot show whether an admin voided the match after its end. The service's"
    " /api/v1/verify says so, in `voided`."
)


def public_key(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := text.strip().lower()):
        raise ArgumentTypeError("a key is 64 hex digits")
    return key


def receipt(text: str) -> Receipt:
    if not (parts := re.fullmatch("([0-9]{1,9}):([0-9a-f]{64})", text.strip().lower())):
        raise ArgumentTypeError("a receipt is a view's version and hash, as SEQ:HASH")
    return Receipt(int(parts[1]), parts[2])


def _ends_in_a_void(verdict: Verdict) -> bool:
    abandoned = ev.read(verdict.entries[-1], ev.MATCH_ABANDONED)
    return abandoned is not None and abandoned["reason"] == "voided"


class Command(BaseCommand):
    help = "Checks an export's chain, signature, shuffles and decisions, with no database."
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
            metavar="SEQ:HASH",
            help="a view's version and hash, kept from during the match",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"]
        try:
            with path.open("rb") as file:
                found = export.read(file.read(limits.EXPORT_BYTES + 1))
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
        except export.Unreadable as error:
            raise CommandError(f"{path}: {error}") from None
        verdict = verify(found, options["key"], options["receipt"])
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
        self.stdout.write(VOIDED if _ends_in_a_void(verdict) else PERHAPS_VOIDED)
        self.stdout.write("This does not prove that the service chose the seed blindly.")
