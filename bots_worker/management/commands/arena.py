"""`manage.py arena`: bots against bots in memory."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from bots_worker import arena
from bots_worker.management import arguments
from finalcard.engine.options import DEFAULT_RULESET, RULESETS
from finalcard.engine.setup import ImpossibleSetup


class Command(BaseCommand):
    help = "Plays bots against bots, seats rotated, and gives win rates with confidence intervals."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "levels",
            nargs="+",
            type=arguments.entrant,
            metavar="BOT",
            help="one for each seat: casual, smart, master, expert, or your own as MODULE:FUNCTION",
        )
        rules = parser.add_mutually_exclusive_group()
        rules.add_argument(
            "--ruleset", type=arguments.name, choices=RULESETS, help=f"default {DEFAULT_RULESET}"
        )
        rules.add_argument(
            "--random-rules",
            action="store_true",
            help="give each match a random rule set, options and seats, filled from the levels",
        )
        parser.add_argument(
            "--option",
            action="append",
            type=arguments.option,
            default=[],
            metavar="NAME=VALUE",
            help="override one of the rule set's options; may be repeated",
        )
        parser.add_argument(
            "--paired",
            action="store_true",
            help="play each deal from each seat, to compare two versions of one bot",
        )
        arguments.add_match_arguments(parser, matches=1000)

    def handle(self, *args: Any, **given: Any) -> None:
        options, matches = dict(given["option"]), given["matches"]
        if given["random_rules"] and options.get("teams"):
            raise CommandError("teams needs 4 or 6 seats, and --random-rules chooses the seats.")
        ruleset = None if given["random_rules"] else given["ruleset"] or DEFAULT_RULESET
        if paired := given["paired"]:
            if given["random_rules"]:
                raise CommandError("--paired needs one table, and --random-rules makes many.")
            matches += -matches % len(given["levels"])
        contest = arena.Contest(tuple(given["levels"]), ruleset, options, given["seed"], paired)
        try:
            contest.table(0)
        except ImpossibleSetup as error:
            raise CommandError(str(error)) from None
        outcomes = arena.in_parallel(contest.play, matches, given["jobs"])
        shown = tqdm(outcomes, total=matches, unit="match", disable=not given["verbosity"])
        try:
            summary = arena.summary(contest, list(shown))
        except arena.Stopped as stopped:
            raise CommandError(str(stopped)) from None
        self.stdout.write(json.dumps(summary) if given["json"] else _as_table(summary))


def _as_table(summary: dict[str, Any]) -> str:
    width = max(8, *(len(result["level"]) + 1 for result in summary["results"]))
    lines = [f"{'bot':<{width}}{'wins':>9}{'played':>9}{'rate':>8}  95% interval"]
    for result in summary["results"]:
        line = f"{result['level']:<{width}}{result['wins']:>9,}{result['played']:>9,}"
        if result["played"]:
            low, high = result["interval"]
            line += f"{result['rate']:>8.1%}  {low:.1%} to {high:.1%}"
        lines.append(line)
    lines.append(
        "Matches: {matches:,}. Rounds: {rounds:,}. Abandoned: {abandoned:,}."
        " Longest log: {longest_log:,} events.".format(**summary)
    )
    return "\n".join(lines)
