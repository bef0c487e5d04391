"""Compaction in a fault run: killing it part-way, and keeping exports from before it."""

from collections.abc import Iterator
from contextlib import contextmanager

from finalcard.matches.models import PACKED, PackedLog
from finalcard.stack.errors import StackError
from finalcard.stack.process import wait_until
from finalcard.stack.roles import Role
from lab.faults.client import Client
from lab.faults.site import Site

WAITING_SECONDS = 120
EXPORT_SECONDS = 200  # above the service's own limit, since exports give way to play
_UNPACKED = f"SELECT id::text FROM matches_match WHERE ended_at IS NOT NULL AND packing <> {PACKED}"
# Triggers fire in the order of their names, so by this one the log's rows have been deleted.
_FIT_GATE = f"""
    CREATE OR REPLACE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN PERFORM pg_advisory_xact_lock_shared(0, 1); RETURN NULL; END $$;
    CREATE OR REPLACE TRIGGER waits_at_gate AFTER INSERT ON {PackedLog._meta.db_table}
        FOR EACH ROW EXECUTE FUNCTION wait_at_gate()
"""
_CLOSE_GATE = "SELECT pg_advisory_lock(0, 1)"
_AT_GATE = "SELECT FROM pg_stat_activity WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"


def _command(site: Site) -> Role:
    return site.stack.role("compact", "compact", "--skip-checks")


@contextmanager
def killed(site: Site) -> Iterator[None]:
    """Its worker and `compact` both die, once either has deleted a log's rows and not committed."""
    compact = _command(site)
    with site.database() as database:
        database.execute(_FIT_GATE)
        database.execute(_CLOSE_GATE)

        def is_part_way() -> bool:
            if not compact.running:  # it found no match that had ended
                compact.spawn()
            return bool(database.execute(_AT_GATE).rowcount)

        try:
            if not wait_until(is_part_way, WAITING_SECONDS, pause=0.05):
                site.evidence.mishaps.append("no compaction began, so none could be killed")
        finally:
            site.stack.reviews.kill()
            compact.kill()
    yield
    site.stack.reviews.start()


def export_the_unpacked(site: Site, client: Client) -> None:
    """An export counts as one from before only if its match is still unpacked afterwards."""
    client.http.timeout = EXPORT_SECONDS
    unpacked = _unpacked(site)
    wanted = [m for m in site.evidence.matches if m.id in unpacked and not m.export_before]
    exports = [client.with_token(m.token).get(f"/matches/{m.id}/export") for m in wanted]
    unpacked = _unpacked(site)
    for match, export in zip(wanted, exports, strict=True):
        if export.is_success and match.id in unpacked:
            match.export_before = export.content


def finish(site: Site) -> None:
    """Compacts all that is left. A match that the worker holds just now is the worker's to end."""
    site.evidence.packed_in_play = len(site.evidence.stored_matches - _unpacked(site))
    (compact := _command(site)).spawn()
    try:
        compact.finish()
    except StackError as error:
        site.evidence.mishaps.append(str(error))
    else:
        wait_until(lambda: _unpacked(site) <= site.evidence.unsettled, WAITING_SECONDS, pause=0.1)
    site.evidence.unpacked = _unpacked(site)


def _unpacked(site: Site) -> set[str]:
    with site.database() as database:
        return {match_id for (match_id,) in database.execute(_UNPACKED)}
