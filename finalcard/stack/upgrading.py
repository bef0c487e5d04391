"""What `up` does before it migrates: it saves the data as the earlier release left it."""

from datetime import UTC, datetime
from importlib import import_module
from pathlib import Path
from shlex import quote

from finalcard.stack import backup, releases
from finalcard.stack.database import Database
from finalcard.stack.errors import StackError, say
from finalcard.stack.folder import DataFolder
from finalcard.stack.servers import Servers

BACKUPS_KEPT = 3


def prepare(folder: DataFolder, servers: Servers) -> None:
    with Database(servers.database_url).connection() as connection:
        migrations = releases.applied(connection)
    releases.refuse_later(migrations)
    if not migrations or not releases.is_behind(migrations):
        return
    migrating = import_module("finalcard.stack.migrating")  # Celery is large, and seldom needed.
    migrating.require_quiet(servers.database_url, servers.broker_url)
    # No release could use a backup of a half-migrated database, and it would push out one that can.
    if migrating.is_half_done(migrations):
        say(f"Carrying on an upgrade that was cut short; earlier backups are in {folder.backups}.")
        return
    file = _back_up(folder, servers.database_url)
    restore = f"finalcard restore {quote(str(file))}"
    advice = "To go back, run this before you install the earlier release"
    if servers.postgres in servers.embedded:
        say(f"{advice}: {restore} --data-dir NEW")
    else:
        say(f"{advice}, with an empty database: {restore}")


def _back_up(folder: DataFolder, database_url: str) -> Path:
    file = folder.backups / f"before-upgrade-{datetime.now(UTC):%Y%m%d-%H%M%S}.tar"
    say("Backing up the data before it is migrated")
    folder.backups.mkdir(mode=0o700, exist_ok=True)
    try:
        backup.save(folder, database_url, file)
    except StackError as error:
        raise StackError(
            f"Nothing was migrated, for want of a backup: {str(error).rstrip('.')}. Put that "
            "right, or run `finalcard backup` to another disk and then `finalcard migrate`."
        ) from error
    earlier = sorted(set(folder.backups.glob("before-upgrade-*.tar")) - {file}, reverse=True)
    for old in earlier[BACKUPS_KEPT - 1 :]:
        old.unlink()
    return file
