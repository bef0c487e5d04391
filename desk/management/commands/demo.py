"""`demo`: gives an empty instance something to open."""

from datetime import timedelta
from itertools import chain
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction
from django.urls import reverse
from tqdm import tqdm

from desk import demo
from desk.models import Case
from finalcard.common import db
from finalcard.daily import days
from finalcard.engine.setup import LEVELS

MOST_DAYS, MOST_FIELD, FIELD_A_DAY = 31, 2000, 10
_ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(hashtext('demo'))"


class Command(BaseCommand):
    help = "Fills an empty instance with a week of Daily Matches and things to rule on, by bots."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--days", type=int, default=7, help="past days to play (default 7); the cheats need 2"
        )
        parser.add_argument(
            "--field",
            type=int,
            help=f"more attempts at yesterday (default {FIELD_A_DAY} for each day before it)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        past_days = options["days"]
        if not 1 <= past_days <= MOST_DAYS:
            raise CommandError(f"--days is 1 to {MOST_DAYS}.")
        field = FIELD_A_DAY * (past_days - 1) if options["field"] is None else options["field"]
        if not 0 <= field <= MOST_FIELD:
            raise CommandError(f"--field is 0 to {MOST_FIELD:,}.")
        with transaction.atomic():  # an interruption leaves the instance empty
            db.query(_ONE_AT_A_TIME)
            if not demo.is_empty():
                raise CommandError(
                    "This instance already has matches, and a match can never be removed. "
                    "For a demo beside it, give `demo` and `up` a new --data-dir."
                )
            total = past_days * len(LEVELS) + field
            playing = chain(demo.fill(past_days), demo.field(field))
            played = list(tqdm(playing, "Playing", total, unit="match", disable=None))
            to_try = [("The dispute", one.get_absolute_url()) for one in Case.objects.all()]
            to_try.append(("A report", demo.reported_message().get_absolute_url()))
            if past_days >= demo.SCOUTED_DAYS_AGO:
                day, farmer = demo.cheats()
                standings = reverse("admin:cheating_standings_changelist")
                to_try.append(("A scout", f"{standings}?day={day}"))
                to_try.append(
                    ("A farmer", reverse("admin:desk_auditedplayer_change", args=[farmer.id]))
                )
        yesterday = days.today() - timedelta(days=1)
        self.stdout.write(
            f"Demo bots played {len(played)} Daily Matches. With `up` running, open:\n"
            f"  The archive  /#/daily/{yesterday}\n"
            f"  Its analysis /#/daily/{yesterday}/analysis\n"
            f"  A replay     /replays/{played[0]}"
        )
        for what, address in to_try:
            self.stdout.write(f"  {what:<12} {address}")
        self.stdout.write("`createsuperuser` makes an admin who can open the desk's pages.")
