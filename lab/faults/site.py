"""The service that a fault run breaks, fitted with what the chosen faults need."""

import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field

import psycopg
from psycopg import sql

from finalcard.stack.servers import DATABASE, POSTGRES_PORT, Postgres
from finalcard.stack.supervisor import Stack, temporary_stack
from lab.faults.client import CalledOff, Client
from lab.faults.disk import Disk, small_disk
from lab.faults.evidence import Evidence
from lab.faults.names import CLOCK, FULL_DISK, SILENCE
from lab.faults.relay import relay
from lab.faults.sidekick import CannotBeMade, Sidekick
from lab.faults.wrong_clock import WrongClock

WEB_PROCESSES = WORKERS = 2


@dataclass
class Site:
    stack: Stack
    evidence: Evidence
    finishing: threading.Event = field(default_factory=threading.Event)
    called_off: threading.Event = field(default_factory=threading.Event)
    threads: list[threading.Thread] = field(default_factory=list)
    closing: ExitStack = field(default_factory=ExitStack)
    # Each is there only if its fault was chosen and can be made.
    disk: Disk = field(init=False)
    network: Sidekick = field(init=False)
    clock: WrongClock = field(init=False)

    def client(self) -> Client:
        """One with connections of its own, and no token."""
        client = Client(self.stack.url, self.evidence, self.called_off)
        self.closing.callback(client.http.close)
        return client

    def database(self) -> psycopg.Connection:
        """Straight to Postgres, and able to write even while the service cannot."""
        writable = "-c default_transaction_read_only=off"
        conninfo = self.stack.servers.postgres.conninfo
        return psycopg.connect(conninfo, autocommit=True, options=writable)

    def in_background(self, work: Callable[[], object]) -> threading.Thread:
        """Starts a client's work, which the run will wait for."""

        def guarded() -> None:
            try:
                work()
            except CalledOff:
                pass
            except Exception as error:
                self.evidence.mishaps.append(f"a client stopped: {error!r}")

        thread = threading.Thread(target=guarded)
        thread.start()
        self.threads.append(thread)
        return thread


@contextmanager
def prepared(faults: Collection[str], evidence: Evidence) -> Iterator[Site]:
    """A fault that this machine cannot make is noted in `evidence.skipped`."""
    with (
        ExitStack() as outliving,
        temporary_stack(fsync=True, web_processes=WEB_PROCESSES, workers=WORKERS) as stack,
    ):
        site = Site(stack, evidence, closing=outliving)
        fittings = {fault: fit for fault, fit in _FITTINGS.items() if fault in faults}
        if fittings:
            stack.stop()
            for fault, fit in fittings.items():
                try:
                    fit(site)
                except CannotBeMade as reason:
                    evidence.skipped[fault] = str(reason)
            stack.start()
        yield site


def _fit_disk(site: Site) -> None:
    """Tables and indexes move to it. The WAL stays, so a commit still waits for a disk."""
    site.disk = site.closing.enter_context(small_disk())
    with site.database() as database:
        location = sql.Literal(str(site.disk.path))
        database.execute(sql.SQL("CREATE TABLESPACE small LOCATION {}").format(location))
        database.execute(f"ALTER DATABASE {DATABASE} SET default_tablespace = small")
        for kind in ("TABLE", "INDEX"):
            database.execute(f"ALTER {kind} ALL IN TABLESPACE pg_default SET TABLESPACE small")


def _fit_network(site: Site) -> None:
    postgres, name = site.stack.servers.postgres, f".s.PGSQL.{POSTGRES_PORT}"
    relayed = Postgres(postgres.data, postgres.sockets / "relay")
    relayed.sockets.mkdir()
    site.network = site.closing.enter_context(
        relay(relayed.sockets / name, postgres.sockets / name)
    )
    for role in site.stack.roles:
        role.environment["DATABASE_URL"] = relayed.url


def _fit_clock(site: Site) -> None:
    site.clock = WrongClock(site.stack.servers.sockets)
    for role in site.stack.roles:
        role.environment = site.clock.given_to(role.environment)


_FITTINGS = {FULL_DISK: _fit_disk, SILENCE: _fit_network, CLOCK: _fit_clock}
