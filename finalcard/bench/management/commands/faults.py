"""`faults`: plays matches while every part of the service is killed in turn, and checks them."""

from argparse import ArgumentParser
from statistics import median
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from finalcard.bench.faults.checks import CHECKS
from finalcard.bench.faults.evidence import Evidence
from finalcard.bench.faults.outages import FAULTS
from finalcard.bench.faults.run import run
from finalcard.stack.ports import number_up_to

MOST_FAULTS = 1000
EXAMPLES = 5


class Command(BaseCommand):
    help = "Plays matches on a temporary service while killing its parts, then checks every one."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--faults",
            type=number_up_to(MOST_FAULTS),
            default=100,
            metavar="N",
            help=f"how many (default %(default)s); {len(FAULTS)} is each kind once",
        )
        parser.add_argument(
            "--seed", default="0", metavar="S", help="any text; it fixes the faults' timing"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        evidence = run(options["faults"], options["seed"])
        self._show_recovery(evidence)
        failed = 0
        for claim, check in CHECKS.items():
            extent, wrong = check(evidence)
            failed += bool(wrong)
            self.stdout.write(f"{'FAILED' if wrong else 'ok':<7}{claim} ({extent})")
            for example in wrong[:EXAMPLES]:
                self.stdout.write(f"{'':<9}{example[:400]}")
            if len(wrong) > EXAMPLES:
                self.stdout.write(f"{'':<9}and {len(wrong) - EXAMPLES:,} more")
        if failed:
            raise CommandError(f"{failed} of {len(CHECKS)} checks failed.")

    def _show_recovery(self, evidence: Evidence) -> None:
        self.stdout.write("Seconds from mending a fault until /healthz is 200 and bots move:")
        self.stdout.write(f"{'fault':<16}{'times':>6}{'median':>8}{'worst':>8}")
        for fault in FAULTS:
            outages = [outage for outage in evidence.outages if outage.fault == fault]
            if seconds := [o.recovered - o.mended for o in outages if o.recovered]:
                figures = f"{len(outages):>6}{median(seconds):>8.1f}{max(seconds):>8.1f}"
                self.stdout.write(f"{fault:<16}{figures}")
        self.stdout.write("")
