"""Keeps a release to a database of its own. A release is known by the migrations that it has."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

import psycopg

from finalcard.stack.checks import OWN_PACKAGES, checked_settings
from finalcard.stack.database import Database, Unreachable, require_utf8
from finalcard.stack.errors import StackError, say

Migration = tuple[str, str]  # Its app and its name, as in Django's table.

# In that table while `migrate` works. Every later release must post it, and so stop this one.
NOTICE: Migration = ("finalcard", "being migrated")
LOOK_SECONDS = 0.5
CONNECT_SECONDS = 3
# A restore makes the table afresh. A restart, or a failover to a standby, does not.
_IDENTITY = "SELECT to_regclass('django_migrations')::oid"


def applied(connection: psycopg.Connection[Any]) -> list[Migration]:
    """In the order in which they were applied."""
    try:
        return connection.execute("SELECT app, name FROM django_migrations ORDER BY id").fetchall()
    except psycopg.errors.UndefinedTable:
        return []


def is_behind(migrations: Sequence[Migration]) -> bool:
    return NOTICE in migrations or not _known()[0].issubset(migrations)


def refuse_later(migrations: Sequence[Migration], subject: str = "The database") -> None:
    known, libraries = _known()
    for app, name in migrations:
        # An earlier release may have been installed with a newer version of a library.
        if app not in libraries and (app, name) not in known and (app, name) != NOTICE:
            raise StackError(
                f"{subject} has been migrated by a later release ({app}.{name}); use that "
                "release, or restore a backup from before the upgrade."
            )


def refuse_other(migrations: Sequence[Migration]) -> None:
    refuse_later(migrations)
    if NOTICE in migrations:
        raise StackError(
            "The database is being migrated, perhaps by a later release; if that was cut short, "
            "run `finalcard migrate` again."
        )
    if is_behind(migrations):
        raise StackError(
            "The database has not been migrated for this release; run `finalcard up`, or take a "
            "backup and run `finalcard migrate`."
        )


def check(url: str, *, only_reading: bool = False) -> None:
    """A database that is away passes: the service starts without it, and `watch` looks again."""
    with suppress(Unreachable), Database(url).connection(CONNECT_SECONDS) as connection:
        if only_reading:
            refuse_later(applied(connection))
        else:
            require_utf8(connection)
            refuse_other(applied(connection))


def watch(url: str, before_exit: Callable[[], None] = lambda: None) -> None:
    """End this process once the database is no longer its release's, or has been replaced.

    It has a thread and a connection of its own, so that no request or task does anything for it.
    """

    def look() -> NoReturn:
        identities = set()
        while True:
            with suppress(Unreachable), Database(url).connection(CONNECT_SECONDS) as connection:
                require_utf8(connection)
                while True:
                    refuse_other(applied(connection))
                    identities.add(connection.execute(_IDENTITY).fetchone())
                    if len(identities) > 1:  # What this process remembers may never have happened.
                        raise StackError("The database has been replaced; start this again.")
                    time.sleep(LOOK_SECONDS)
            time.sleep(LOOK_SECONDS)

    def look_then_exit() -> None:
        try:
            look()
        except StackError as error:
            say(f"Error: {error}")
            before_exit()
            os._exit(1)  # Work in hand must not be finished; the service is safe against a kill.

    _known()  # Now, since an upgrade may replace the files under a running process.
    threading.Thread(target=look_then_exit, name="release-watcher", daemon=True).start()


@cache
def _known() -> tuple[set[Migration], set[str]]:
    """This release's migrations, and which apps are libraries. Django need not be loaded."""
    migrations, libraries = set(), set()
    for app in checked_settings()["INSTALLED_APPS"]:
        package, *inner = app.split(".")
        label = app.rpartition(".")[2]
        spec = find_spec(package)
        assert spec and spec.submodule_search_locations
        folder = Path(spec.submodule_search_locations[0], *inner, "migrations")
        migrations |= {(label, file.stem) for file in folder.glob("[!_.]*.py")}
        if package not in OWN_PACKAGES:
            libraries.add(label)
    return migrations, libraries
