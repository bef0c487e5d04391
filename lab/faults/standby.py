"""A real streaming standby, and a failover to it."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil
import psycopg

from finalcard.stack.errors import StackError
from finalcard.stack.process import of_each, wait_until
from finalcard.stack.servers import Postgres
from lab.faults.site import Site

NAME = "standby"
CATCHING_UP_SECONDS = 60
LAG_SECONDS = 0.7  # time for many moves, which only a synchronous standby keeps from being lost
_TABLESPACES = "SELECT pg_tablespace_location(oid) FROM pg_tablespace WHERE spcname !~ '^pg_'"
_SENDER = f"""
    SELECT pid FROM pg_stat_replication WHERE application_name = '{NAME}' AND state = 'streaming'
"""


class Standby(Postgres):
    """`tablespaces` gives each of the primary's folders the standby's own."""

    def __init__(self, primary: Postgres, tablespaces: Mapping[str, str] | None = None) -> None:
        folder = f"postgres-{secrets.token_hex(4)}"
        super().__init__(
            primary.data.with_name(folder),
            primary.sockets / folder,
            primary.log,
            fsync=primary.fsync,
            connections=primary.connections,
        )
        self._primary = primary
        self._mappings: Sequence[str] = [f"-T{a}={b}" for a, b in (tablespaces or {}).items()]

    def _create_cluster(self) -> None:
        self.data.mkdir(mode=0o700)
        os.chown(self.data, self._primary.data.stat().st_uid, -1)
        with self._claim(self.data) as (path, descriptor):
            self._run_to_end(
                "pg_basebackup",
                f"--dbname={self._primary.conninfo}?application_name={NAME}",
                f"--pgdata={path}",
                *("--write-recovery-conf", "--create-slot", f"--slot={NAME}"),
                *("--checkpoint=fast", "--no-sync", "--no-manifest", *self._mappings),
                pass_fds=[descriptor],
            )

    def make_synchronous(self) -> None:
        """The setting that docs/operations.md gives."""
        with psycopg.connect(self._primary.conninfo, autocommit=True) as primary:
            primary.execute(f"ALTER SYSTEM SET synchronous_standby_names = '{NAME}'")
            primary.execute("SELECT pg_reload_conf()")
            [(written,)] = primary.execute("SELECT pg_current_wal_flush_lsn()")
        self._sender(f"AND sync_state = 'sync' AND flush_lsn >= '{written}'")

    def fall_behind(self, seconds: float) -> None:
        """Nothing more reaches it, while the primary goes on."""
        psutil.Process(self._sender()).suspend()
        time.sleep(seconds)

    def kill_primary(self) -> None:
        """All at once, as a machine dies. A session that outlived the rest would stop waiting."""
        of_each(self._primary.pids(), psutil.Process.suspend)
        self._primary.kill()

    def take_over(self) -> None:
        """It is promoted, and takes the primary's address."""
        with psycopg.connect(self.conninfo, autocommit=True) as own:
            if own.execute("SELECT pg_promote()").fetchone() != (True,):
                raise StackError("The standby could not be promoted.")
        self.socket = self.socket.replace(self._primary.socket)
        self.sockets = self._primary.sockets
        shutil.rmtree(self._primary.data)

    def _sender(self, condition: str = "") -> int:
        found: list[tuple[int]] = []
        with psycopg.connect(self._primary.conninfo, autocommit=True) as primary:

            def is_there() -> bool:
                found.extend(primary.execute(f"{_SENDER} {condition}"))
                return bool(found)

            if not wait_until(is_there, CATCHING_UP_SECONDS):
                raise StackError("The standby did not catch up.")
        return found[0][0]


@contextmanager
def failover(site: Site) -> Iterator[None]:
    """The standby then stands in the primary's place for every later fault."""
    stack, primary = site.stack, site.stack.servers.postgres
    with site.database() as database:  # the small disk's, if there is one
        folders = {
            folder: str(site.disk.path / secrets.token_hex(4))
            for (folder,) in database.execute(_TABLESPACES)
        }
    standby = Standby(primary, folders)
    stack.servers.embedded.append(standby)
    standby.start()
    standby.make_synchronous()
    time.sleep(LAG_SECONDS)  # for every session to act on the setting
    standby.fall_behind(LAG_SECONDS)
    standby.kill_primary()
    yield
    standby.take_over()
    stack.servers.embedded.remove(primary)
    stack.servers.postgres = stack.parts[primary.name] = standby
    for folder in folders:
        shutil.rmtree(next(Path(folder).glob("PG_*")))
