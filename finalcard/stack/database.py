"""The database at a DATABASE_URL, without Django: a connection, and Postgres's own tools."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import environ
import psycopg
from psycopg.conninfo import make_conninfo

from finalcard.stack.errors import StackError
from finalcard.stack.ledger_origin import NEXT_ORIGIN
from finalcard.stack.programs import program

TABLES = """
    SELECT count(*) FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
"""
# Each of these secrets is for one use, which may have come after the backup.
UNSPENT = ("matches_commitment", "accounts_claimlink", "accounts_authorizationcode")
_DROP_UNSPENT = "; ".join(
    f"DO $$ BEGIN IF to_regclass('{table}') IS NOT NULL THEN DELETE FROM {table}; END IF; END $$"
    for table in UNSPENT
)
# Tickets, open pages and other people's programs may hold ids that were given out after the backup.
# Going on from the time in milliseconds passes them all, however often it is restored.
_PASS_LOST_IDS = """
    SELECT setval(
        format('%I.%I', schemaname, sequencename),
        greatest(last_value, (extract(epoch FROM now()) * 1000)::bigint)
    ) FROM pg_sequences WHERE data_type = 'bigint'::regtype
"""
# An admin may have signed out since, and an open page's forms name what the backup lacks.
_END_SESSIONS = "DELETE FROM django_session"
# The ledger takes a new origin when it finds itself in another place. That of release 1.1.0 does
# not look, so it is given one here, and 1.0.0 has no ledger.
_LEAVE_ORIGIN = f"""
    DO $$ BEGIN
        IF to_regproc('ledger_place') IS NOT NULL THEN
            UPDATE ledger_ledger SET place = '';
        ELSIF to_regclass('ledger_ledger') IS NOT NULL THEN
            ALTER TABLE ledger_ledger DISABLE TRIGGER append_only;
            UPDATE ledger_ledger SET origin = {NEXT_ORIGIN};
            ALTER TABLE ledger_ledger ENABLE TRIGGER append_only;
        END IF;
    END $$
"""
# A URL's query can hold these for Django, and libpq knows none of them.
DJANGO_OPTIONS = {"assume_role", "isolation_level", "prepare_threshold", "server_side_binding"}
# So that a server which vanishes ends the wait for it, within about ten seconds.
KEEP_ALIVE = {"keepalives_idle": 5, "keepalives_interval": 1, "tcp_user_timeout": 10_000}


class Unreachable(StackError):
    """The database is away, or has broken off."""


def require_utf8(connection: psycopg.Connection[Any]) -> None:
    """Any other would refuse or miscount some players' names, long after the start."""
    if (encoding := connection.info.parameter_status("server_encoding")) != "UTF8":
        raise StackError(
            f"The database's encoding is {encoding}, not UTF-8; make one with `createdb "
            "--encoding=UTF8 --template=template0`, and move any data with `backup` and `restore`."
        )


class Database:
    def __init__(self, url: str) -> None:
        config = environ.Env.db_url_config(url)
        names = {"dbname": "NAME", "user": "USER", "host": "HOST", "port": "PORT"}
        parameters = {name: config[key] for name, key in names.items() if config[key]}
        self._password = config["PASSWORD"]  # Kept off command lines, which anyone can list.
        options = {k: v for k, v in config.get("OPTIONS", {}).items() if k not in DJANGO_OPTIONS}
        self._parameters = options | parameters

    def is_empty(self) -> bool:
        with self.connection() as connection:
            return connection.execute(TABLES).fetchone() == (0,)

    def dump(self, file: BinaryIO) -> None:
        """One consistent snapshot, taken while the service runs."""
        options = ["--format=custom", *(f"--exclude-table-data={table}" for table in UNSPENT)]
        self._run("pg_dump", self._own_session(), *options, target=file)

    def load(self, file: BinaryIO) -> None:
        """All of the dump, or none of it."""
        options = ["--single-transaction", "--no-owner", "--no-acl"]
        self._run("pg_restore", self._own_session(), *options, source=file)
        self.leave_lost_time_behind()

    def leave_lost_time_behind(self) -> None:
        with self.connection() as connection:
            steps = (_LEAVE_ORIGIN, _DROP_UNSPENT, _PASS_LOST_IDS, _END_SESSIONS)
            connection.execute("; ".join(steps))

    def migrations_in(self, file: BinaryIO) -> list[tuple[str, str]]:
        """The app and the name of each that a dump has had, read without loading it."""
        options = ["--data-only", "--table=django_migrations", "--file=-"]
        rows = self._run("pg_restore", *options, source=file)
        return re.findall(r"^\d+\t(.+?)\t(.+?)\t", rows, re.MULTILINE)

    def _own_session(self) -> str:
        """Postgres's tools empty their session's search path, which a pooler would pass on."""
        with self.connection() as one, self.connection() as other:
            seen = {
                (client is one, client.execute("SELECT pg_backend_pid()").fetchone())
                for client in (one, other, one, one, other, other)
            }
        if not len(seen) == len({session for _, session in seen}) == 2:
            raise StackError(
                "DATABASE_URL leads to a pooler that shares sessions, which this command would "
                "spoil for the service; give it Postgres's own address."
            )
        return f"--dbname={make_conninfo('', **self._parameters)}"

    @contextmanager
    def connection(self, seconds: int = 10) -> Iterator[psycopg.Connection[Any]]:
        try:
            with psycopg.connect(
                make_conninfo("", **KEEP_ALIVE | self._parameters),
                password=self._password or None,
                connect_timeout=seconds,
                client_encoding="utf8",
                autocommit=True,
                prepare_threshold=None,
            ) as connection:
                yield connection
        except psycopg.Error as error:
            cause = str(error).strip().splitlines()[0]
            raise Unreachable(f"Cannot reach the database: {cause}") from error

    def _run(
        self,
        tool: str,
        *arguments: str,
        source: BinaryIO | None = None,
        target: BinaryIO | None = None,
    ) -> str:
        if source:
            os.lseek(source.fileno(), 0, os.SEEK_SET)
        result = subprocess.run(
            [self._find(tool), "--no-password", *arguments],
            env=os.environ | ({"PGPASSWORD": self._password} if self._password else {}),
            stdin=source,
            stdout=target or subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
        )
        if result.returncode != 0:
            lines = result.stderr.strip().splitlines()
            raise StackError(lines[0] if lines else f"{tool} ended with {result.returncode}.")
        return result.stdout

    def _find(self, tool: str) -> str:
        """The machine's own copy if it is the server's version, or else the fetched one."""
        if path := shutil.which(tool):
            with self.connection() as connection:
                major = connection.info.server_version // 10_000
            banner = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
            if re.search(rf"\(PostgreSQL\) {major}\b", banner):
                return path
        return str(program(tool))
