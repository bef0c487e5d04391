"""`verify_all`: checks every stored match, and changes nothing."""

from argparse import ArgumentParser
from typing import Any, NamedTuple
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from desk.matches import auditing
from finalcard.ledger import auditing as ledger
from finalcard.ledger import tree
from finalcard.matches import integrity, log, signing
from finalcard.matches.management import bulk
from finalcard.matches.models import Match, Snapshot

_ORPHAN = "The match's own row is missing, with its seed and signature."
_SOUND = "Every log verifies, and every cache agrees with its log."
_SOUND_CHAINS = "Every chain and signature holds. The rules, bots and caches were not checked."


class _Result(NamedTuple):
    events: int
    is_damaged: bool
    faults: list[str]


class Command(BaseCommand):
    help = (
        "Verifies every stored match. Reports each log that was altered or cut short, each match "
        "that the ledger shows to be removed or replaced, and each snapshot or keyframe that "
        "differs from its log. It is safe while matches are played."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        bulk.add_choice(parser)
        bulk.add_jobs(parser)
        parser.add_argument(
            "--quick",
            action="store_true",
            help="check the chain, the signature and the ledger, but not the rules, bots or caches",
        )

    def handle(self, *args: Any, quick: bool, jobs: int, **options: Any) -> None:
        matches, check = bulk.chosen(options["since"], options["match"]), _quick if quick else _full
        count = events = damaged = stale = 0
        for match_id, result in bulk.each(matches, check, jobs, "Verifying"):
            count, events = count + 1, events + result.events
            damaged += result.is_damaged
            stale += bool(result.faults) and not result.is_damaged
            for fault in result.faults:
                self._report(match_id, fault)
        for match_id in () if options["match"] else _orphans():
            damaged += 1
            self._report(match_id, _ORPHAN)
        differences = 0
        for subject, fault in ledger.faults(options["match"]):
            differences += 1
            self._report(subject, fault)
        self.stdout.write(f"Checked {count:,} matches and {events:,} events.")
        found = [f"Damaged logs: {damaged:,}."] * (damaged > 0)
        found += [f"Matches with a wrong cache, which `rebuild` mends: {stale:,}."] * (stale > 0)
        found += [f"Differences from the ledger: {differences:,}."] * (differences > 0)
        if found:
            raise CommandError(" ".join(found))
        self.stdout.write(_SOUND_CHAINS if quick else _SOUND)
        if options["match"]:
            self.stdout.write("The ledger's leaves about them agree.")
        else:
            self.stdout.write(f"The database agrees with all {tree.size():,} leaves of the ledger.")

    def _report(self, match_id: UUID | str, fault: str) -> None:
        with tqdm.external_write_mode():
            self.stdout.write(f"{match_id}  {fault}")


def _orphans() -> set[UUID]:
    snapshots = Snapshot.objects.values_list("match_id").difference(Match.objects.values_list("id"))
    return log.orphans() | {row[0] for row in snapshots}


# The keys are read each time, since they may be rotated during a long run.
def _full(match_id: UUID) -> _Result:
    audit = auditing.audit(match_id, signing.keyring().public_keys)
    return _Result(len(audit.verdict.entries), audit.verdict.failure is not None, audit.faults)


def _quick(match_id: UUID) -> _Result:
    events, fault = integrity.check(match_id, signing.keyring().public_keys)
    return _Result(len(events), bool(fault), [fault] if fault else [])
