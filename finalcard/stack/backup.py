"""Save the database, the signing keys and the secret key in one file, running or not."""

import os
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from finalcard.stack import archive, keys, releases, signers
from finalcard.stack.database import Database
from finalcard.stack.environment import server_urls
from finalcard.stack.errors import StackError
from finalcard.stack.folder import DataFolder


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the archive to write; it must not exist")


def run(options: Namespace) -> None:
    file: Path = options.file
    folder = DataFolder.last_used(options.data_dir)
    if os.path.lexists(file):
        raise StackError(f"{file} already exists; choose another name.")
    if not (os.environ.get("DATABASE_URL") or folder.running() or folder.cluster.exists()):
        raise StackError(f"{folder.path} holds no database to back up.")
    keys.require(folder)
    with server_urls(folder, "backup") as urls:
        releases.check(urls["DATABASE_URL"], only_reading=True)
        signers.require_known(folder, urls["DATABASE_URL"])
        save(folder, urls["DATABASE_URL"], file)
    print(f"Saved {file} ({file.stat().st_size:,} bytes). It holds the keys: keep it private.")


def save(folder: DataFolder, database_url: str, file: Path) -> None:
    try:
        # Beside the archive, where there is room for it. It has no name, so no kill can leave it.
        with tempfile.TemporaryFile(dir=file.parent, buffering=0) as dump:
            Database(database_url).dump(dump)
            archive.pack(file, keys.require(folder), dump)
    except OSError as error:
        raise StackError(f"Cannot write {file}: {error.strerror}.") from error
