"""`compact`: does now what a worker does by itself, and tries damaged logs again."""

from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from finalcard.matches.compact import compacting
from finalcard.matches.management import bulk


class Command(BaseCommand):
    help = "Compacts every match that has ended and been settled. It is safe during play."

    def add_arguments(self, parser: ArgumentParser) -> None:
        bulk.add_jobs(parser)

    def handle(self, *args: Any, jobs: int, **options: Any) -> None:
        packed = damaged = 0
        waiting = compacting.waiting(damaged_too=True)
        for match_id, result in bulk.each(waiting, _compact, jobs, "Compacting"):
            packed += result is True
            if isinstance(result, str):
                damaged += 1
                with tqdm.external_write_mode():
                    self.stdout.write(f"{match_id}  {result}")
        self.stdout.write(f"Compacted {packed:,} matches.")
        if damaged:
            raise CommandError(f"Damaged logs, left as they were: {damaged:,}. Run `verify_all`.")


def _compact(match_id: UUID) -> bool | str:
    try:
        return compacting.compact(match_id)
    except compacting.Damaged as error:
        return str(error)
