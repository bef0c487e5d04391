"""Dumping and loading the database at a DATABASE_URL, with Postgres's own tools."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import environ
import psycopg
from psycopg.conninfo import make_conninfo

from finalcard.stack.errors import StackError
from finalcard.stack.programs import program

TABLES = """
    SELECT count(*) FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
"""


class Database:
    def __init__(self, url: str) -> None:
        config = environ.Env.db_url_config(url)
        if "postgres" not in config.get("ENGINE", ""):
            raise StackError("DATABASE_URL must begin with postgres://.")
        names = {"dbname": "NAME", "user": "USER", "host": "HOST", "port": "PORT"}
        parameters = {name: config[key] for name, key in names.items() if config[key]}
        self._password = config["PASSWORD"]  # Kept off command lines, which anyone can list.
        try:
            self._conninfo = make_conninfo("", **config.get("OPTIONS", {}) | parameters)
            with psycopg.connect(
                self._conninfo, password=self._password or None, connect_timeout=10
            ) as connection:
                self._major = connection.info.server_version // 10_000
                self.is_empty = connection.execute(TABLES).fetchone() == (0,)
        except psycopg.Error as error:
            cause = str(error).strip().splitlines()[0]
            raise StackError(f"Cannot reach the database: {cause}") from error

    def dump(self, file: Path) -> None:
        """One consistent snapshot, taken while the service runs."""
        self._run("pg_dump", "--format=custom", f"--file={file}")

    def load(self, file: Path) -> None:
        """All of the dump, or none of it."""
        self._run("pg_restore", "--single-transaction", "--no-owner", "--no-acl", str(file))

    def _run(self, tool: str, *arguments: str) -> None:
        result = subprocess.run(
            [self._find(tool), "--no-password", f"--dbname={self._conninfo}", *arguments],
            env=os.environ | ({"PGPASSWORD": self._password} if self._password else {}),
            capture_output=True,
            text=True,
            errors="replace",
        )
        if result.returncode != 0:
            lines = result.stderr.strip().splitlines()
            raise StackError(lines[0] if lines else f"{tool} ended with {result.returncode}.")

    def _find(self, tool: str) -> str:
        """The machine's own copy if it is the server's version, or else the fetched one."""
        if path := shutil.which(tool):
            banner = subprocess.run([path, "--version"], capture_output=True, text=True).stdout
            if re.search(rf"\(PostgreSQL\) {self._major}\b", banner):
                return path
        return str(program(tool))
