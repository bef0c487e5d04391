"""`rebuild`: makes every cache again from the logs."""

from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from finalcard.daily import standings
from finalcard.matches import snapshots
from finalcard.matches.management import bulk
from finalcard.players.models import Player
from finalcard.ratings import settling as ratings
from finalcard.records import settling
from finalcard.tournaments import scoring
from finalcard.tournaments.models import Fixture
from replays import reviews
from replays.analysis import making


class Command(BaseCommand):
    help = (
        "Makes every snapshot, keyframe, record, rating and standing again from the logs. It is "
        "safe while matches are played, and may be stopped at any time."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        bulk.add_choice(parser)
        bulk.add_jobs(parser)

    def handle(self, *args: Any, jobs: int, **options: Any) -> None:
        matches, players = bulk.chosen(options["since"], options["match"]), Player.objects.all()
        if options["since"] or options["match"]:
            players = players.filter(seats__match__in=matches).distinct()
        rebuilt = broken = 0
        for match_id, error in bulk.each(matches, _rebuild, jobs, "Matches"):
            rebuilt, broken = rebuilt + (not error), broken + bool(error)
            if error:
                self.stderr.write(f"The log of {match_id} cannot be folded: {error}")
        for _done in bulk.each(players, _recount, jobs, "Records"):
            pass
        standings.recount_players()
        leagues = Fixture.objects.filter(match__in=matches).values_list("tournament", flat=True)
        for tournament in leagues.distinct():
            scoring.recount(tournament)
        reviews.drop_cache(matches)  # each is computed again when it is next asked for
        making.drop_cache(matches)
        self.stdout.write(f"Rebuilt {rebuilt:,} matches from their logs.")
        if broken:
            raise CommandError(f"{broken:,} were left as they were. Run `verify_all`.")


def _rebuild(match_id: UUID) -> str | None:
    try:
        with transaction.atomic():
            snapshots.rebuild(match_id)
            settling.rebuild(match_id)
            ratings.rebuild(match_id)
            scoring.rebuild(match_id)
    except snapshots.DAMAGED_LOG as error:
        return repr(error)
    return None


def _recount(player_id: UUID) -> None:
    settling.recount(player_id)
    ratings.recount(player_id)
