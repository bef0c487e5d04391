"""`bench`: measures the real service, each figure beside its baseline from the same run."""

import os
import platform
from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.module_loading import import_string

from finalcard.common.arguments import whole_number
from lab.bench.figures import markdown
from lab.bench.rig import rig

# Imported as they run, since they need the `bench` extra and `help` does not.
PARTS = {
    "moves": "moves.throughput",
    "length": "moves.length",
    "engine": "peers.engine",
    "rebuild": "peers.rebuild",
    "tables": "live.tables",
    "rush": "rush.tables",
    "pools": "rush.pools",
    "spectators": "spectators.audience",
    "apps": "hosting.one_app",
    "chat": "chat.many_people",
    "visitor": "visitor.neighbour",
    "tournament": "tournament.league",
    "memory": "memory.held",
    "streams": "live.idle_streams",
    "queries": "queries.scaling",
    "desk": "desk.busy_site",
    "analysis": "analysis.a_days_field",
    "what-if": "what_if.steps",
    "storage": "storage.storage",
    "steady": "storage.steady",
    "reads": "compaction.reads",
    "backlog": "compaction.backlog",
    "commands": "compaction.commands",
    "keys": "storage.keys",
    "ledger": "ledger.proofs",
    "honest": "honest.matches",
}
WEB_PROCESSES = {"pools": 2}
QUICK_SCALE = 0.02


class Command(BaseCommand):
    help = "Benchmarks a temporary copy of the service over HTTP, with fsync and limits on."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
        parser.add_argument(
            "--quick", action="store_true", help="a fiftieth of the size, to see that it runs"
        )
        parser.add_argument(
            "--brief", action="store_true", help="the full size for a third of the time, for tuning"
        )
        parser.add_argument(
            "--league",
            nargs=2,
            type=whole_number(2, 1000),
            metavar=("PROGRAMS", "MATCHES"),
            help="the size of the `tournament` part",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        names = options["parts"] or list(PARTS)
        if unknown := set(names) - PARTS.keys():
            raise CommandError(f"No part is called {min(unknown)}. Try {', '.join(PARTS)}.")
        try:
            parts = [(name, import_string(f"lab.bench.{PARTS[name]}")) for name in names]
        except ModuleNotFoundError as error:
            raise CommandError(f"Install the `bench` extra: {error.name} is missing.") from None
        machine = f"{os.cpu_count()} cores, {platform.machine()}"
        self.stdout.write(f"{machine}, Python {platform.python_version()}\n\n")
        rows = []
        # A new service for each part, so that none inherits another's data. A quick run shares one.
        for group in [parts] if options["quick"] else [[part] for part in parts]:
            scale = QUICK_SCALE if options["quick"] else 1
            processes = max(WEB_PROCESSES.get(name, 1) for name, _part in group)
            with rig(scale, options["brief"], processes) as running:
                for name, part in group:
                    for figure in part(replace(running, league=options["league"])):
                        self.stdout.write(f"{figure}\n\n")
                        self.stdout.flush()
                        rows.append([f"`{name}`", *figure[:4], figure.verdict])
        self.stdout.write(markdown(["part", "figure", "measured", "baseline", "target", ""], rows))
