"""Load a backup into a new data folder or an empty database."""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from finalcard.stack import archive, keys, releases
from finalcard.stack.database import Database, require_utf8
from finalcard.stack.environment import server_urls
from finalcard.stack.errors import StackError
from finalcard.stack.folder import DataFolder

REMEDY = "restore into a new --data-dir or an empty DATABASE_URL"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="an archive made by `backup`")


def run(options: Namespace) -> None:
    folder = DataFolder.last_used(options.data_dir)
    with tempfile.TemporaryFile() as dump:  # It has no name, so no kill can leave it.
        saved = archive.unpack(options.file, dump)
        with server_urls(folder, "restore") as urls:
            database = Database(urls["DATABASE_URL"])
            with database.connection() as connection:
                require_utf8(connection)
            releases.refuse_later(database.migrations_in(dump), "The backup")
            if not database.is_empty():
                raise StackError(f"The database is not empty, and was left alone; {REMEDY}.")
            _refuse_other_secrets(folder, saved)
            # Keys first: if the load is cut short, the same command can be run again.
            written = keys.keep_missing(folder, saved)
            database.load(dump)
    where = f", with its {' and '.join(written)} in {folder.path}" if written else ""
    print(f"Restored {options.file}{where}.")


def _refuse_other_secrets(folder: DataFolder, saved: dict[str, str]) -> None:
    for name, text in keys.in_use(folder).items():
        if text.strip() != saved[name]:
            raise StackError(
                f"The backup's {name} differs from the one in the environment or in "
                f"{folder.path}; unset it, or use a new --data-dir."
            )
