"""How much room a match takes, and a move's idempotency key."""

import os
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from django.db import connection
from django.db.models import Sum

from finalcard.common import db
from finalcard.matches.compact import compacting
from finalcard.matches.models import Snapshot
from finalcard.stack.database import Database
from lab.bench import stock
from lab.bench.figures import Figure
from lab.bench.moves import MATCHES, send
from lab.bench.rig import Rig
from lab.bench.scripts import scripted

_SIZES = """
    SELECT relname, pg_total_relation_size(oid) FROM pg_class
    WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace
"""
_OF_MATCHES = ("matches_", "ledger_", "records_result")
MOST_MATCH_BYTES, MOST_BACKUP_BYTES, MOST_KEY_BYTES = 16_000, 12_000, 250


def storage(rig: Rig) -> Iterator[Figure]:
    """All that grows with each match counts. The tables that compaction empties are rewritten."""
    _compact(stock.store(rig.sized(10)))  # a table's first rows bring pages that later ones do not
    count, empty, dumped, earlier = rig.sized(100, 2), _kept(), _dump_size(rig), _events()
    match_ids = stock.store(count)
    before = _kept() - empty
    _compact(match_ids)
    after, dumped = _kept() - empty, _dump_size(rig) - dumped
    events = (_events() - earlier) / count
    parts = ", ".join(f"{name} {size / count / 1000:.1f}" for name, size in after.most_common(6))
    yield Figure(
        f"A compacted four-seat match to 500, of {events:,.0f} events, with indexes",
        f"{_kb(after.total() / count)} ({parts})",
        f"{_kb(before.total() / count)} uncompacted",
        f"at most {_kb(MOST_MATCH_BYTES)}",
        after.total() / count <= MOST_MATCH_BYTES,
    )
    yield Figure(
        "The same in a backup, with its player",
        _kb(dumped / count),
        target=f"at most {_kb(MOST_BACKUP_BYTES)}",
        met=dumped / count <= MOST_BACKUP_BYTES,
    )


def steady(rig: Rig) -> Iterator[Figure]:
    """A match ends every second. Only the worker compacts, and only Postgres itself vacuums."""
    third, samples, began = rig.repeats(150, 2), list[Counter[str]](), time.monotonic()
    for second in range(3 * third):
        stock.store(1, held=False)
        samples.append(_kept(vacuum=False))
        time.sleep(max(0, began + second + 1 - time.monotonic()))
    working = [sample.pop("matches_event") for sample in samples]
    earlier, later = max(working[third : 2 * third]), max(working[2 * third :])
    grown = (samples[-1].total() - samples[third - 1].total()) / (2 * third)
    yield Figure(
        f"Growth under steady play, over the last {2 * third} of {3 * third} matches",
        f"{_kb(grown)} a match; the events' table peaks at {later / 1e6:.0f} MB in the last third",
        f"it peaks at {earlier / 1e6:.0f} MB in the third before",
        f"at most {_kb(MOST_MATCH_BYTES)}, and a peak within a tenth",
        grown <= MOST_MATCH_BYTES and later <= 1.1 * earlier,
    )


def _compact(match_ids: list[UUID]) -> None:
    for match_id in match_ids:
        compacting.compact(match_id)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM FULL matches_event, matches_keyframe, matches_snapshot")


def _kept(vacuum: bool = True) -> Counter[str]:
    sizes = table_sizes() if vacuum else dict(db.query(_SIZES))
    return Counter({name: size for name, size in sizes.items() if name.startswith(_OF_MATCHES)})


def _dump_size(rig: Rig) -> int:
    with tempfile.TemporaryFile() as file:
        Database(rig.stack.servers.database_url).dump(file)
        return file.seek(0, os.SEEK_END)


def _kb(size: float) -> str:
    return f"{size / 1000:,.1f} kB"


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
