"""One fault run from start to finish, on a stack of its own."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from finalcard.stack.errors import StackError
from finalcard.stack.process import wait_until
from lab.faults import aftermath, compaction, outages
from lab.faults.client import CalledOff
from lab.faults.evidence import Evidence
from lab.faults.site import Site, prepared
from lab.faults.tables import tables

STARTING_SECONDS, FINISHING_SECONDS = 60, 180
READING_SECONDS = 1800
# A worker compacts a match 30 s after its end.
EXPORT_EVERY_SECONDS, FINISHING_EXPORT_SECONDS = 15, 5
CHECKPOINT = "/ledger/checkpoint"


def run(faults: int, seed: str, kinds: Sequence[str] = tuple(outages.FAULTS)) -> Evidence:
    evidence = Evidence()
    with prepared(kinds, evidence) as site:
        possible = [kind for kind in kinds if kind not in evidence.skipped]
        if not possible:
            raise StackError(f"No fault can be made here: {'; '.join(evidence.skipped.values())}.")
        with _playing(site, seed):
            _inflict_all(outages.plan(faults, seed, possible), site)
        _revive(site)
        with _at_most(READING_SECONDS, site.called_off):
            aftermath.gather(site)
    return evidence


def _inflict_all(plan: list[outages.Planned], site: Site) -> None:
    client, exported = site.client(), time.monotonic()
    site.evidence.checkpoints.append(client.get(CHECKPOINT).raise_for_status().text)
    with tqdm(plan, "Faults", unit="fault", mininterval=1) as progress:
        for planned in progress:
            progress.set_postfix_str(f"{planned.fault}; {len(site.evidence.matches):,} matches")
            site.evidence.outages.append(outage := outages.inflict(planned, site))
            _revive(site)
            if outage.recovered is None:
                return
            site.evidence.checkpoints.append(client.get(CHECKPOINT).raise_for_status().text)
            if time.monotonic() > exported + EXPORT_EVERY_SECONDS:
                compaction.export_the_unpacked(site, client)
                exported = time.monotonic()


def _revive(site: Site) -> None:
    """No fault should take a second part with it."""
    for part in site.stack.parts.values():
        if not part.running:
            site.evidence.mishaps.append(str(part.failure()))
            part.start()


@contextmanager
def _playing(site: Site, seed: str) -> Iterator[None]:
    """The tables play while the block lasts, and then finish the matches that they are in."""
    try:
        for table in tables(site, seed):
            site.in_background(table.run)
        # Or the first fault could come before there is a stream for it to break.
        wait_until(lambda: any(match.streamed for match in site.evidence.matches), STARTING_SECONDS)
        yield
        site.finishing.set()
        until, client = time.monotonic() + FINISHING_SECONDS, site.client()
        is_up = all(outage.recovered for outage in site.evidence.outages)
        for thread in site.threads:
            while thread.is_alive() and (left := until - time.monotonic()) > 0:
                thread.join(min(left, FINISHING_EXPORT_SECONDS))
                if is_up and thread.is_alive():
                    compaction.export_the_unpacked(site, client)
    finally:
        site.finishing.set()
        site.called_off.set()
        for thread in site.threads:
            thread.join()
    site.called_off.clear()


@contextmanager
def _at_most(seconds: float, called_off: threading.Event) -> Iterator[None]:
    timer = threading.Timer(seconds, called_off.set)
    timer.start()
    try:
        yield
    except CalledOff:
        raise StackError(f"The matches could not be read back in {seconds:,.0f} s.") from None
    finally:
        timer.cancel()
