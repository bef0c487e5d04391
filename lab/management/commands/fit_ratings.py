"""`manage.py fit_ratings`: fits each pool's rating to bots' matches, in memory."""

import json
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from tqdm import tqdm

from bots_worker import arena
from bots_worker.management import arguments
from finalcard.ratings.skill import FITS
from finalcard.rooms.pools import POOLS
from lab.trials import ratings


class Command(BaseCommand):
    help = "Fits each pool's rating on bots' matches, and checks the fit on as many other matches."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        arguments.add_match_arguments(parser, matches=3000)

    def handle(self, *args: Any, matches: int, **given: Any) -> None:
        def played(pool: str, purpose: str) -> list[ratings.Played]:
            trial = ratings.Trial(pool, f"{purpose} {given['seed']}")
            each = arena.in_parallel(trial.play, matches, given["jobs"])
            return list(tqdm(each, f"{pool}, {purpose}", matches, disable=not given["verbosity"]))

        found = {}
        for pool in POOLS:
            fit = ratings.fitted(played(pool, "fitting"))
            found[pool] = fit._asdict() | ratings.checked(played(pool, "checking"), fit)
            found[pool]["in_use"] = fit == FITS.get(pool)
        tables = (_as_tables(pool, summary) for pool, summary in found.items())
        self.stdout.write(json.dumps(found) if given["json"] else "\n\n".join(tables))


def _as_tables(pool: str, summary: dict[str, Any]) -> str:
    band = "{from:4.0%} to {to:4.0%}{seats:9,}{predicted:11.1%}{won:8.1%}"
    overall = (
        "Calibration error {calibration_error:.3f}. Brier score {brier:.3f}, against"
        " {brier_of_par:.3f} for an even share. {within_margin:.1%} of ratings were within their"
        " margin of the truth. Matches before the first was ranked: {ranked_after}."
    )
    use = "in use" if summary["in_use"] else "not what `FITS` in finalcard/ratings/skill.py has"
    return "\n".join(
        [
            f"{pool}: beta {summary['beta']} and gamma {summary['gamma']}, which is {use}.",
            "win chance      seats  predicted     won",
            *(band.format(**each) for each in summary["bands"]),
            "level    strength  median rating when ranked",
            *("{level:<8}{strength:9}{rating!s:>8}".format(**each) for each in summary["levels"]),
            overall.format(**summary),
        ]
    )
