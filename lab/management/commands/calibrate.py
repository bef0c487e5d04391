"""`manage.py calibrate`: measures the review against bots' matches, in memory."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from bots_worker import arena
from bots_worker.management import arguments
from lab.trials import calibration


class Command(BaseCommand):
    help = "Reviews one seat's first round in many bots' matches, and checks the estimates."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        arguments.add_match_arguments(parser, matches=480)

    def handle(self, *args: Any, matches: int, **given: Any) -> None:
        trial = calibration.Trial(given["seed"])
        played = arena.in_parallel(trial.play, matches, given["jobs"])
        samples = list(tqdm(played, total=matches, unit="match", disable=not given["verbosity"]))
        if not any(sample.decisions for sample in samples):
            raise CommandError("No seat had a choice to make: play more matches.")
        summary = calibration.summary(samples)
        self.stdout.write(json.dumps(summary) if given["json"] else _as_tables(summary))


def _as_tables(summary: dict[str, Any]) -> str:
    band = "{from:4.0%} to {to:4.0%}{decisions:11,}{estimated:11.1%}{won:8.1%} ± {margin:.1%}"
    level = (
        "{level:<8}{decisions:10,}{mistakes:10,}{inaccuracies:14,}{mean_loss:11.3f}{rate:8.1%}"
        " ({interval[0]:.1%} to {interval[1]:.1%})"
    )
    overall = (
        "{decisions:,} decisions in {rounds:,} rounds. Calibration error {calibration_error:.3f}."
        " Brier score {brier:.3f}, against {brier_of_par:.3f} for an even share."
    )
    marked = (
        "{decisions:,} marked moves were said to lose {estimated_loss:.1%}."
        " Played again on the real deal, they lost {real_loss:.1%} ± {margin:.1%}."
    )
    lines = [
        "win chance    decisions  estimated     won",
        *(band.format(**each) for each in summary["bands"]),
        "",
        "level    decisions  mistakes  inaccuracies  mean loss  marked",
        *(level.format(**each) for each in summary["levels"]),
        "",
        overall.format(**summary),
    ]
    if summary["marked"]:
        lines.append(marked.format(**summary["marked"]))
    return "\n".join(lines)
