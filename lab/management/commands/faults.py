"""`faults`: plays matches while every part of the service is broken in turn, and checks them."""

import math
from argparse import ArgumentParser
from statistics import median
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.text import slugify

from finalcard.common.arguments import whole_number
from lab.bench.figures import markdown
from lab.faults.checks import CHECKS
from lab.faults.evidence import Evidence
from lab.faults.outages import EVERY_KIND
from lab.faults.run import run
from lab.faults.stall_checks import STALL_CHECKS
from lab.faults.stalls import STALLS

KINDS = {slugify(kind): kind for kind in EVERY_KIND}
MOST_FAULTS = 1000
EXAMPLES = 5


class Command(BaseCommand):
    help = "Plays matches on a temporary service while breaking its parts, then checks every one."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--faults",
            type=whole_number(1, MOST_FAULTS),
            default=100,
            metavar="N",
            help=f"how many (default %(default)s); {len(KINDS)} is each kind once",
        )
        parser.add_argument(
            "--seed", default="0", metavar="S", help="any text; it fixes the faults' timing"
        )
        parser.add_argument(
            "--kinds",
            nargs="+",
            choices=KINDS,
            default=KINDS,
            metavar="KIND",
            help=f"only these, of {', '.join(KINDS)}",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        kinds = [KINDS[name] for name in options["kinds"]]
        evidence = run(options["faults"], options["seed"], kinds)
        self._show_faults(evidence)
        for fault, reason in evidence.skipped.items():
            self.stdout.write(f"{'skip':<7}{fault} cannot be made here: {reason}")
        has_stalls = any(outage.fault in STALLS for outage in evidence.outages)
        checks, failed = CHECKS | (STALL_CHECKS if has_stalls else {}), 0
        for claim, check in checks.items():
            extent, wrong = check(evidence)
            failed += bool(wrong)
            self.stdout.write(f"{'FAILED' if wrong else 'ok':<7}{claim} ({extent})")
            for example in wrong[:EXAMPLES]:
                self.stdout.write(f"{'':<9}{example[:400]}")
            if len(wrong) > EXAMPLES:
                self.stdout.write(f"{'':<9}and {len(wrong) - EXAMPLES:,} more")
        if failed:
            raise CommandError(f"{failed} of {len(checks)} checks failed.")

    def _show_faults(self, evidence: Evidence) -> None:
        rows: list[list[object]] = []
        for fault in EVERY_KIND:
            outages = [outage for outage in evidence.outages if outage.fault == fault]
            if fault in evidence.skipped:
                rows.append([fault, "skipped", "", "", "", ""])
            elif outages:
                refusals = sum(len(evidence.refusals_during(outage)) for outage in outages)
                waits = [r.seconds for outage in outages for r in evidence.requests_during(outage)]
                mendings = [(o.recovered or math.inf) - o.mended for o in outages]
                seconds = (max(waits, default=0), median(mendings), max(mendings))
                rows.append([fault, len(outages), f"{refusals:,}", *(f"{s:.1f}" for s in seconds)])
        headings = ["fault", "times", "503s", "slowest answer, s", "median recovery, s", "worst, s"]
        self.stdout.write(f"{markdown(headings, rows)}\n\n")
