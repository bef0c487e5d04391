"""`rebuild`: drops every cache and makes it again from the logs."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from finalcard.matches import snapshots
from finalcard.matches.models import Match
from finalcard.records import settling
from replays import reviews
from replays.analysis import making


class Command(BaseCommand):
    help = "Drops every snapshot, keyframe, record and standing, and rebuilds it from the logs."

    def handle(self, *args: Any, **options: Any) -> None:
        match_ids = list(Match.objects.order_by("created_at").values_list("id", flat=True))
        broken = []
        for match_id in tqdm(match_ids, "Snapshots", unit="match", disable=None):
            try:
                snapshots.rebuild(match_id)
            except snapshots.DAMAGED_LOG as error:
                broken.append(match_id)
                self.stderr.write(f"The log of {match_id} cannot be folded: {error!r}")
        settling.rebuild(skip=broken)
        reviews.drop_cache()  # each is computed again when it is next asked for
        making.drop_cache()
        self.stdout.write(f"Rebuilt {len(match_ids) - len(broken):,} matches from their logs.")
        if broken:
            raise CommandError(f"{len(broken):,} were left as they were. Run `verify_all`.")
