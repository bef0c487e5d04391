"""`manage.py tune`: makes the shipped weights again, or new ones."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from bots_worker.policies import expert, network
from bots_worker.position import CHANCE_WEIGHTS
from finalcard.common.arguments import whole_number

SHIPPED = {"expert": expert.WEIGHTS, "chance": CHANCE_WEIGHTS}
SHIPPED_SEED = 1


class Command(BaseCommand):
    help = "Tunes Expert, or the review's win chance. The defaults reproduce the shipped weights."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("model", nargs="?", choices=SHIPPED, default="expert")
        parser.add_argument("--out", type=Path, metavar="FILE", help="where to write the weights")
        parser.add_argument("--seed", type=whole_number(0, 10**9), default=SHIPPED_SEED)
        parser.add_argument("--batches", type=whole_number(1, 100_000), metavar="N")
        parser.add_argument(
            "--rounds", type=whole_number(8, 10_000), metavar="N", help="in each batch"
        )

    def handle(self, *args: Any, model: str, out: Path | None, **given: Any) -> None:
        if find_spec("numpy") is None:
            raise CommandError("Tuning needs numpy: run it from a checkout, after `uv sync`.")
        if out:
            try:
                out.open("a").close()  # fail now, not after the work
            except OSError as error:
                raise CommandError(f"Cannot write {out}: {error.strerror}.") from None
        tuner = import_module(f"lab.tuning.{model}")
        recipe = {
            "seed": given["seed"],
            "batches": given["batches"] or tuner.BATCHES,
            "rounds": given["rounds"] or tuner.ROUNDS_A_BATCH,
        }
        networks = _follow(tuner.tune(**recipe), recipe["batches"], given["verbosity"])
        text = network.as_text(recipe, networks)
        if out:
            out.write_text(text)
            self.stdout.write(f"Wrote {out}.")
        same = text == network.weights_file(SHIPPED[model]).read_text()
        verdict = "are the same as" if same else "differ from"
        self.stdout.write(f"These weights {verdict} the shipped {SHIPPED[model]}.")


def _follow(progress: Iterator[tuple[Any, float]], batches: int, verbosity: int) -> Any:
    with tqdm(total=batches, unit="batch", disable=not verbosity) as bar:
        for latest in progress:
            bar.set_postfix(score=latest[1], refresh=False)
            bar.update()
    return latest[0]
