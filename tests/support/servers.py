"""A real Postgres and Valkey for tests."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from finalcard.stack.servers import Servers


@contextmanager
def embedded_servers():
    """Running servers with `.database_url` and `.broker_url`, removed afterwards."""
    with (
        tempfile.TemporaryDirectory(prefix="finalcard-test-") as folder,
        Servers(Path(folder), fsync=False) as servers,
    ):
        yield servers
