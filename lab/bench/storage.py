"""How much room a match takes, and a move's idempotency key."""

import time
from collections import Counter
from collections.abc import Iterator

from django.db import connection
from django.db.models import Sum

from finalcard.common import db
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Sitter, create_match
from finalcard.matches.models import Snapshot
from lab.bench.figures import Figure
from lab.bench.moves import MATCHES, send
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

_SIZES = """
    SELECT relname, pg_total_relation_size(oid) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
"""
MOST_KEY_BYTES = 250


def storage(rig: Rig) -> Iterator[Figure]:
    count, setup = rig.sized(100, 2), Setup.of("final_card", ["smart"] * 4, bot_delay_ms=0)
    empty, earlier = table_sizes(), _events()
    for first in range(0, count, 16):
        for number in range(first, min(count, first + 16)):
            create_match(setup, [Sitter()] * 4, seed=number.to_bytes(32))
        while Snapshot.objects.filter(has_people=False, wake_at__isnull=False).exists():
            time.sleep(0.05)
    grown = {t: size - empty[t] for t, size in table_sizes().items() if t.startswith("matches_")}
    total, events = sum(grown.values()), _events() - earlier
    caches = grown["matches_snapshot"] + grown["matches_keyframe"]
    yield Figure(
        f"Storage, indexes included, over {count} four-seat matches to 500",
        f"{total / count / 1000:,.0f} kB a match of {events / count:,.0f} events;"
        f" {total / events:.0f} bytes an event, of which {(total - caches) / events:.0f}"
        " are the log and the rest caches",
    )


def keys(rig: Rig) -> Iterator[Figure]:
    """The same moves with keys and without, so it does not matter where a key is kept."""
    each = rig.repeats(600, 10)

    def growth(moves: int, keyed: bool) -> Counter[str]:
        scripts = [scripted(n, 0, moves) for n in range(MATCHES)]
        before = Counter(table_sizes())
        send(rig, scripts, 0, moves, keyed)
        grown = Counter(table_sizes()) - before
        del grown["matches_snapshot"]  # rewritten in place: its size is up to the vacuum
        return grown

    growth(10, keyed=True)  # a table's first rows bring pages that later ones do not
    without, with_keys = growth(each, keyed=False), growth(each, keyed=True)
    moves = each * MATCHES
    kept = (with_keys.total() - without.total()) / moves
    yield Figure(
        f"Kept for a move's idempotency key, indexes included, over {moves:,} UUIDs",
        f"{kept:,.0f} bytes",
        f"{without.total() / moves:,.0f} bytes for the move itself",
        f"at most {MOST_KEY_BYTES} bytes",
        kept <= MOST_KEY_BYTES,
    )


def _events() -> int:
    return int(Snapshot.objects.aggregate(events=Sum("version", default=0))["events"])


def table_sizes() -> dict[str, int]:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    return dict(db.query(_SIZES))
