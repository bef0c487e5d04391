"""`manage.py measure_intervals`: how often a tournament's intervals hold the truth, in memory."""

from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from finalcard.common.arguments import whole_number
from lab.bench.figures import markdown
from lab.trials import tournaments

MIXED = ("casual", "smart", "master", "expert")
# By seats: the levels, and each field with the matches that its entrants play.
CASES = {
    2: (
        MIXED,
        [
            *((MIXED, matches) for matches in (10, 50, 200)),
            ((*MIXED, *MIXED[:3] * 2), 200),
            (("smart",) * 2, 200),
            (("smart",) * 30, 50),
        ],
    ),
    3: (MIXED[:2], [(("smart", *["casual"] * 2), matches) for matches in (50, 200)]),
}


class Command(BaseCommand):
    help = "Simulates tournaments between bots of known strength, and checks their intervals."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        count = whole_number(1, 1_000_000)
        parser.add_argument("--rounds", type=count, default=200, help="at each seating")
        parser.add_argument("--tournaments", type=count, default=400, help="of each kind")
        parser.add_argument("--seed", default="0")

    def handle(self, *args: Any, rounds: int, seed: str, **given: Any) -> None:
        rows = []
        for seats, (levels, cases) in CASES.items():
            winners = tournaments.play_rounds(levels, seats, rounds, seed)
            for field, matches in cases:
                found = tournaments.coverage(winners, field, matches, given["tournaments"], seed)
                who = ", ".join(f"{field.count(each)} {each}" for each in dict.fromkeys(field))
                rows.append([who, seats, matches, *(f"{share:.1%}" for share in found)])
        headings = ["field", "seats", "matches", "covered", "a clear leader", "a wrong one"]
        self.stdout.write(markdown(headings, rows))
