"""Make a database safe to serve once it has gone back in time by other means than `restore`."""

import os
from argparse import ArgumentParser, Namespace

from finalcard.stack import releases
from finalcard.stack.database import Database
from finalcard.stack.environment import server_urls
from finalcard.stack.errors import StackError
from finalcard.stack.folder import DataFolder


def add_arguments(parser: ArgumentParser) -> None:
    pass


def run(options: Namespace) -> None:
    folder = DataFolder.last_used(options.data_dir)
    if not (os.environ.get("DATABASE_URL") or folder.running() or folder.cluster.exists()):
        raise StackError(f"{folder.path} holds no database.")
    with server_urls(folder, "after_restore") as urls:
        database = Database(urls["DATABASE_URL"])
        with database.connection() as connection:
            migrations = releases.applied(connection)
        if not migrations:
            raise StackError("The database is empty; bring its data back first.")
        releases.refuse_later(migrations)
        database.leave_lost_time_behind()
    print("The ledger takes a new origin. Secrets for one use and admins' sessions are gone.")
