"""`measure_evidence`: how often the desk's flags catch planted cheats, and cry wolf."""

from argparse import ArgumentParser
from collections import Counter
from random import Random
from typing import Any

from django.core.management.base import BaseCommand
from tqdm import trange

from finalcard.common.arguments import whole_number
from lab.trials import evidence

TRIALS = {"Farming": evidence.farming_cases, "Scouting": evidence.scouting_cases}


class Command(BaseCommand):
    help = "Has bots act honest players and cheats, and counts the flags. It needs no database."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--cases", type=whole_number(1, 10_000), default=20, help="of a kind")
        parser.add_argument("--seed", default="reported", help="any text")

    def handle(self, *args: Any, **options: Any) -> None:
        for title, cases in TRIALS.items():
            verdicts = [
                verdict
                for number in trange(options["cases"], desc=title, disable=None)
                for verdict in cases(Random(f"{options['seed']} {title} {number}"))
            ]
            flagged = Counter(verdict.kind for verdict in verdicts if verdict.is_flagged)
            self.stdout.write(f"\n| {title} | is | flagged |\n| --- | --- | --- |")
            for (kind, is_cheat), total in Counter(each[:2] for each in verdicts).items():
                label = "cheat" if is_cheat else "honest"
                self.stdout.write(f"| {kind} | {label} | {flagged[kind]} of {total} |")
