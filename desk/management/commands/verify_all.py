"""`verify_all`: checks every stored match, and changes nothing."""

import sys
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from desk.matches import auditing
from finalcard.ledger import auditing as ledger
from finalcard.ledger import tree
from finalcard.matches import log, signing
from finalcard.matches.models import Match, Snapshot

_ORPHAN = "The match's own row is missing, with its seed and signature."


class Command(BaseCommand):
    help = (
        "Verifies every stored match. Reports each log that was altered or cut short, each match "
        "that the ledger shows to be removed or replaced, and each snapshot or keyframe that "
        "differs from its log. It is safe while matches are played."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        match_ids = list(Match.objects.order_by("created_at").values_list("id", flat=True))
        events = damaged = stale = 0
        for match_id in tqdm(match_ids, "Verifying", unit="match", mininterval=_seconds_per_bar()):
            # The keys are read each time, since they may be rotated during a long run.
            audit = auditing.audit(match_id, signing.keyring().public_keys)
            events += len(audit.verdict.entries)
            damaged += audit.verdict.failure is not None
            stale += bool(audit.stale_caches)
            for fault in audit.faults:
                self._report(match_id, fault)
        for match_id in _orphans():
            damaged += 1
            self._report(match_id, _ORPHAN)
        differences = 0
        for subject, fault in ledger.faults():
            differences += 1
            self._report(subject, fault)
        self.stdout.write(f"Checked {len(match_ids):,} matches and {events:,} events.")
        found = [f"Damaged logs: {damaged:,}."] * (damaged > 0)
        found += [f"Matches with a wrong cache, which `rebuild` mends: {stale:,}."] * (stale > 0)
        found += [f"Differences from the ledger: {differences:,}."] * (differences > 0)
        if found:
            raise CommandError(" ".join(found))
        self.stdout.write("Every log verifies, and every cache agrees with its log.")
        self.stdout.write(f"The database agrees with all {tree.size():,} leaves of the ledger.")

    def _report(self, match_id: UUID | str, fault: str) -> None:
        with tqdm.external_write_mode():
            self.stdout.write(f"{match_id}  {fault}")


def _orphans() -> set[UUID]:
    snapshots = Snapshot.objects.values_list("match_id").difference(Match.objects.values_list("id"))
    return log.orphans() | {row[0] for row in snapshots}


def _seconds_per_bar() -> float:
    """A file that catches the output should not fill up with bars."""
    return 0.1 if sys.stderr.isatty() else 30
