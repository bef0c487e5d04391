"""Compares the ledger with the database, each way, and with its own stored hashes."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from finalcard.common import db
from finalcard.ledger.merkle import Frontier
from finalcard.ledger.models import Leaf
from finalcard.matches import log

LEAVES_AT_A_TIME = 10_000

# One statement, and so one moment: a match that is entered meanwhile cannot look like damage.
_DIFFERENCES = f"""
    WITH ended AS (
        SELECT id::text AS subject, entered, reinstatements, voided, seed,
            daily, encode({log.LAST_HASH}, 'hex') AS last_hash
        FROM matches_match match WHERE %(only)s::uuid[] IS NULL OR id = ANY(%(only)s)
    ), expected AS (
        SELECT subject, 'match ' || last_hash AS text, 1 AS nth, entered >= 1 AS is_due FROM ended
        UNION ALL
        SELECT subject, 'void ' || last_hash, nth, entered >= 2 * nth
        FROM ended, generate_series(1, reinstatements + voided::int) nth
        UNION ALL
        SELECT subject, 'reinstate ' || last_hash, nth, entered > 2 * nth
        FROM ended, generate_series(1, reinstatements::int) nth
        UNION ALL
        SELECT date::text, 'day ' || date || ' ' || encode(sha256(seed), 'hex'), 1, false
        FROM daily_day
    ), numbered AS (
        SELECT index, subject, text,
            row_number() OVER (PARTITION BY subject, text ORDER BY index) AS nth
        FROM ledger_leaf WHERE %(only)s IS NULL OR subject = ANY(%(only)s::text[])
    )
    SELECT subject, split_part(text, ' ', 1), leaf.index, subject IN (SELECT subject FROM ended)
    FROM numbered leaf FULL JOIN expected USING (subject, text, nth)
    WHERE is_due IS NULL OR is_due AND leaf.index IS NULL
    UNION ALL
    SELECT ended.subject, 'deal', leaf.index, true
    FROM ended JOIN ledger_leaf leaf ON leaf.subject = ended.daily::text
    WHERE split_part(leaf.text, ' ', 3) <> encode(sha256(ended.seed), 'hex')
    ORDER BY 3, 1
"""


def faults(only: Sequence[UUID] | None = None) -> Iterator[tuple[str, str]]:
    """Each is a match's id, a date or "ledger", and what is wrong with it."""
    if only is None:
        yield from _of_tree()
    for subject, kind, index, is_stored in db.query(_DIFFERENCES, {"only": only}):
        yield subject, _in_words(kind, index, is_stored)


def _in_words(kind: str, index: int | None, is_stored: bool) -> str:
    if index is None:
        return "The ledger lacks its leaf, so its log was replaced or the ledger was cut."
    if kind == "day":
        return f"The day's seed is not the one in leaf {index}, so it was removed or replaced."
    if kind == "deal":
        return f"Its seed is not the day's, which is in leaf {index}."
    if not is_stored:
        return f"It is in leaf {index} of the ledger, but has been removed from the database."
    if ruled := {"void": "voided", "reinstate": "reinstated"}.get(kind):
        return f"Leaf {index} of the ledger says that it was {ruled}, but the database does not."
    return f"Its log is not the one in leaf {index} of the ledger, so it was replaced."


def _of_tree() -> Iterator[tuple[str, str]]:
    frontier, rows = (
        Frontier(),
        Leaf.objects.order_by("index").values_list("index", "text", "hashes"),
    )
    while some := list(rows.filter(index__gte=frontier.size)[:LEAVES_AT_A_TIME]):
        for index, text, hashes in some:
            if index != frontier.size:
                yield "ledger", f"Leaf {frontier.size} is missing."
                return
            if b"".join(frontier.add(text.encode())) != bytes(hashes):
                yield "ledger", f"Leaf {index} does not match its hashes, so it has been altered."
                return
