"""Servers of an operator's own, into which a release's backup has been restored."""

import threading
from contextlib import contextmanager

import psycopg

from finalcard.stack import migrating, releases
from finalcard.stack.folder import INSTALLATION, DataFolder
from finalcard.stack.servers import Servers
from tests.stack.support import User

EARLIER = INSTALLATION / "tests/releases/1.0.0/backup.tar"


class Site:
    """Servers that hold an earlier release's data, and an operator with today's code."""

    def __init__(self, home, servers):
        self.servers, self.urls = servers, (servers.database_url, servers.broker_url)
        self.folder, self.user = DataFolder(home / "data"), User(home)
        self.user.environment |= servers.environment | {"FINALCARD_DATA_DIR": str(home / "data")}
        self.user.succeeds("restore", EARLIER)

    def connect(self):
        return psycopg.connect(self.servers.postgres.conninfo, autocommit=True)

    def migrations(self):
        with self.connect() as connection:
            return releases.applied(connection)

    @contextmanager
    def recording(self, *migrations):
        with self.connect() as connection:
            for migration in migrations:
                connection.execute(migrating._POST, migration)
            try:
                yield
            finally:
                for migration in migrations:
                    connection.execute(migrating._WITHDRAW, migration)

    @contextmanager
    def repeating(self, statement):
        """As a process of 1.1.0 does, whatever else happens."""
        done = threading.Event()

        def repeat():
            while not done.wait(0.01):
                connection.execute(statement)

        with self.connect() as connection:
            (thread := threading.Thread(target=repeat)).start()
            try:
                yield
            finally:
                done.set()
                thread.join()


def new_site(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with Servers(home, fsync=False) as servers:
        yield Site(home, servers)
