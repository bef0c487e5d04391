"""`manage.py measure_skill`: measures skill and luck on the four bot levels, in memory."""

import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from bots_worker import arena
from bots_worker.management import arguments
from finalcard.daily import days
from finalcard.engine.setup import LEVELS
from lab.trials import skill
from lab.trials.skill import Attempt, SkillTrial

FURTHER_TIMES = 8  # matches whose wins alone are counted, for each that is reviewed


class Command(BaseCommand):
    help = "Has each bot level play the same Daily Matches, and parts its wins into skill and luck."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        arguments.add_match_arguments(parser, matches=150)

    def handle(self, *args: Any, matches: int, **given: Any) -> None:
        if matches < 2:
            raise CommandError("A margin needs at least 2 matches for each level.")
        trial, count = SkillTrial(days.new_setup(), given["seed"]), matches * len(LEVELS)
        others = replace(trial, seed=f"{trial.seed} further")

        def played(play: Callable[[int], Attempt], total: int) -> list[Attempt]:
            results = arena.in_parallel(play, total, given["jobs"])
            return list(tqdm(results, total=total, unit="match", disable=not given["verbosity"]))

        summary = skill.summary(
            played(trial.play, count), played(others.play_unreviewed, FURTHER_TIMES * count)
        )
        self.stdout.write(json.dumps(summary) if given["json"] else _as_tables(summary))


def _as_tables(summary: dict[str, Any]) -> str:
    level = (
        "{level:<8}{rounds:7,}{won[mean]:8.1%} ± {won[margin]:.1%}"
        "{skill[mean]:+8.1%} ± {skill[margin]:.1%}{luck[mean]:+8.1%} ± {luck[margin]:.1%}"
        "{further_won[mean]:8.1%} ± {further_won[margin]:.1%}"
        "{further_luck[mean]:+8.1%} ± {further_luck[margin]:.1%}"
    )
    step = (
        "{higher} over {lower}: {mean:+.2%} ± {margin:.2%} a round: they {verdict} be told apart."
        " Its skill was the higher on {in_order:.0%} of days."
    )
    return "\n".join(
        [
            "level    rounds     won          skill           luck     further won    further luck",
            *(level.format(**each) for each in summary["levels"]),
            "",
            *(
                step.format(**each, verdict="can" if each["told_apart"] else "cannot")
                for each in summary["steps"]
            ),
        ]
    )
