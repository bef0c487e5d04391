"""One fault run from start to finish, on a stack of its own."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager

from tqdm import tqdm

from finalcard.bench.faults import aftermath, outages
from finalcard.bench.faults.client import CalledOff, Client
from finalcard.bench.faults.evidence import Evidence
from finalcard.bench.faults.tables import KINDS, Table
from finalcard.stack.errors import StackError
from finalcard.stack.supervisor import Stack, temporary_stack

FINISHING_SECONDS = 180
READING_SECONDS = 1800


def run(faults: int, seed: str) -> Evidence:
    evidence = Evidence()
    with temporary_stack(fsync=True) as stack, ExitStack() as clients:
        finishing, called_off = threading.Event(), threading.Event()
        tables = []
        for number, kind in enumerate(KINDS, 1):
            client = Client(stack.url, evidence, called_off)
            clients.callback(client.http.close)
            client.sign_in(f"Table {number}")
            tables.append(Table(kind, client, f"{seed}:{number}", finishing))
        with _playing(tables, evidence, finishing, called_off):
            _inflict_all(outages.plan(faults, seed), stack, evidence)
        _revive(stack, evidence)
        with _at_most(READING_SECONDS, called_off):
            _read_back(tables, evidence)
        aftermath.compare_with_a_rebuild(stack, evidence)
    return evidence


def _inflict_all(plan: list[outages.Planned], stack: Stack, evidence: Evidence) -> None:
    with tqdm(plan, "Faults", unit="fault", mininterval=1) as progress:
        for planned in progress:
            progress.set_postfix_str(f"{planned.fault}; {len(evidence.matches):,} matches")
            evidence.outages.append(outage := outages.inflict(planned, stack, evidence))
            _revive(stack, evidence)
            if outage.recovered is None:
                return


def _revive(stack: Stack, evidence: Evidence) -> None:
    """No fault should take a second part with it."""
    for part in stack.parts.values():
        if not part.running:
            evidence.mishaps.append(str(part.failure()))
            part.start()


@contextmanager
def _playing(
    tables: list[Table], evidence: Evidence, finishing: threading.Event, called_off: threading.Event
) -> Iterator[None]:
    """The tables play while the block lasts, and then finish the matches that they are in."""

    def play(table: Table) -> None:
        try:
            table.run()
        except CalledOff:
            pass
        except Exception as error:
            evidence.mishaps.append(f"a client stopped: {error!r}")

    with ThreadPoolExecutor(len(tables)) as threads:
        try:
            playing = [threads.submit(play, table) for table in tables]
            yield
            finishing.set()
            wait(playing, FINISHING_SECONDS)
        finally:
            finishing.set()
            called_off.set()
    called_off.clear()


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


def _read_back(tables: list[Table], evidence: Evidence) -> None:
    evidence.keys = [key["public_key"] for key in tables[0].client.read("/keys")["results"]]
    played = [(match, table.client) for table in tables for match in table.matches]
    for match, client in tqdm(played, "Reading back", unit="match", mininterval=1):
        aftermath.read_back(match, client)
