"""`manage.py measure_skill`: measures skill and luck on the four bot levels, in memory."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from bots_worker import arena
from bots_worker.management import arguments
from finalcard.daily import days
from finalcard.engine.setup import LEVELS
from replays.review import skill_trial


class Command(BaseCommand):
    help = "Has each bot level play the same Daily Matches, and parts its wins into skill and luck."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        arguments.add_match_arguments(parser, matches=150)

    def handle(self, *args: Any, matches: int, **given: Any) -> None:
        if matches < 2:
            raise CommandError("A margin needs at least 2 matches for each level.")
        trial, count = (
            skill_trial.SkillTrial(days.new_setup(), given["seed"]),
            matches * len(LEVELS),
        )
        played = arena.in_parallel(trial.play, count, given["jobs"])
        attempts = list(tqdm(played, total=count, unit="match", disable=not given["verbosity"]))
        summary = skill_trial.summary(attempts)
        self.stdout.write(json.dumps(summary) if given["json"] else _as_tables(summary))


def _as_tables(summary: dict[str, Any]) -> str:
    level = (
        "{level:<8}{rounds:7,}{won[mean]:8.1%} ± {won[margin]:.1%}"
        "{skill[mean]:+8.1%} ± {skill[margin]:.1%}{luck[mean]:+8.1%} ± {luck[margin]:.1%}"
    )
    step = (
        "{higher} over {lower}: {mean:+.2%} ± {margin:.2%} a round: they {verdict} be told apart."
        " Its skill was the higher on {in_order:.0%} of days."
    )
    return "\n".join(
        [
            "level    rounds     won          skill           luck",
            *(level.format(**each) for each in summary["levels"]),
            "",
            *(
                step.format(**each, verdict="can" if each["told_apart"] else "cannot")
                for each in summary["steps"]
            ),
        ]
    )
