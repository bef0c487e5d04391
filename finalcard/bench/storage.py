"""How much room a match takes."""

import time
from collections.abc import Iterator

from django.db import connection

from finalcard.bench.figures import Figure
from finalcard.bench.rig import Rig
from finalcard.common import db
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.models import Event, Snapshot

_SIZES = """
    SELECT relname, pg_total_relation_size(oid) FROM pg_class
    WHERE relkind = 'r' AND relname LIKE 'matches\\_%'
"""


def storage(rig: Rig) -> Iterator[Figure]:
    count, setup = rig.sized(100, 2), Setup.of("final_card", ["smart"] * 4, bot_delay_ms=0)
    empty, earlier = _sizes(), Event.objects.count()
    for first in range(0, count, 16):
        for number in range(first, min(count, first + 16)):
            create_match(setup, [Sitter()] * 4, seed=number.to_bytes(32))
        while Snapshot.objects.filter(has_people=False, wake_at__isnull=False).exists():
            time.sleep(0.05)
    grown = {table: size - empty[table] for table, size in _sizes().items()}
    total, events = sum(grown.values()), Event.objects.count() - earlier
    yield Figure(
        f"Storage, indexes included, over {count} four-seat matches to 500",
        f"{total / count / 1000:,.0f} kB a match of {events / count:,.0f} events;"
        f" {total / events:.0f} bytes an event, of which {grown['matches_event'] / events:.0f}"
        " are the log and the rest caches",
    )


def _sizes() -> dict[str, int]:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    return dict(db.query(_SIZES))
