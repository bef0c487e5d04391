"""Gives a command its database, broker and secrets, starting the embedded servers if need be."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from finalcard.stack import keys, signers
from finalcard.stack.errors import StackError, say
from finalcard.stack.files import try_lock
from finalcard.stack.folder import DataFolder
from finalcard.stack.process import wait_until
from finalcard.stack.roles import migrate
from finalcard.stack.servers import drop_libpq_variables

URL_NAMES = ("DATABASE_URL", "BROKER_URL")
OWNER_WAIT_SECONDS = 600  # Long enough for another command's first download.


@contextmanager
def service_environment(
    folder: DataFolder, command: str, *, serving: bool = False, key_is_lost: bool = False
) -> Iterator[dict[str, str]]:
    """The variables that the settings need, good for as long as the block lasts."""
    # A key made up beside a shared database would sign matches that no other process vouches for.
    is_shared = folder.running() or (serving and os.environ.get("DATABASE_URL"))
    if serving and is_shared:
        keys.require(folder)
    if keys.environment(folder):
        folder.announce()

    def secrets_for(database_url: str) -> dict[str, str]:
        would_make_key = not is_shared and keys.SIGNING_KEY_FILE in keys.missing(folder)
        if (serving or command == "demo" or would_make_key) and not key_is_lost:
            signers.require_known(folder, database_url)
        if not is_shared:
            keys.generate_missing(folder)
        if serving:
            keys.require(folder)
        return keys.environment(folder)

    with server_urls(folder, command, migrate_with=secrets_for) as urls:
        yield urls | secrets_for(urls["DATABASE_URL"])


@contextmanager
def server_urls(
    folder: DataFolder, command: str, migrate_with: Callable[[str], dict[str, str]] | None = None
) -> Iterator[dict[str, str]]:
    """DATABASE_URL and BROKER_URL: as given, else the folder's owner's, else our own servers'.

    A new embedded database is migrated if `migrate_with` gives the secrets to do it with.
    """
    given = {name: os.environ[name] for name in URL_NAMES if os.environ.get(name)}
    if len(given) == len(URL_NAMES):
        drop_libpq_variables(given["DATABASE_URL"])
        yield given
        return

    folder.announce()
    with folder.lock_file("guests") as guests, folder.lock_file("owner") as owner:
        fcntl.flock(guests, fcntl.LOCK_SH)
        if borrowed := _borrow_or_own(folder, owner.fileno()):
            urls = borrowed | given
            drop_libpq_variables(urls["DATABASE_URL"])
            yield urls
            return

        with folder.servers(command) as servers:
            is_new = "DATABASE_URL" not in given and not folder.migrated_mark.exists()
            if is_new and migrate_with is not None:
                migrate(os.environ | servers.environment | migrate_with(servers.database_url))
                folder.migrated_mark.touch()
            folder.publish(command, servers, servers.embedded, ready=True)
            try:
                yield servers.environment
            finally:
                if not try_lock(guests.fileno()):
                    say("Waiting for the other commands that are using this one's servers")
                    fcntl.flock(guests, fcntl.LOCK_EX)


def _borrow_or_own(folder: DataFolder, owner_lock: int) -> dict[str, str]:
    """The URLs of the folder's running servers, or none once the lock is ours."""
    urls: dict[str, str] = {}

    def settled() -> bool:
        if try_lock(owner_lock):
            return True
        if running := folder.running():
            urls.update(running.urls)
        return bool(urls)

    if not wait_until(settled, OWNER_WAIT_SECONDS, pause=0.1):
        raise StackError(f"Another command holds {folder.path}, and its servers have not started.")
    return urls
