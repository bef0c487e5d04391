"""A plain `up` amid other programs' variables, on a small disk of its own."""

import gzip
import json
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path

import psycopg
import pytest

from finalcard.stack import archive
from finalcard.stack.errors import StackError
from finalcard.stack.ports import free_port
from finalcard.stack.process import of_each
from finalcard.stack.servers import Servers
from tests.stack.support import MANAGE, PATIENCE, Guest, Up, User, is_healthy, on_a_small_disk
from tests.support.client import eventually

FOREIGN = {
    "PGPORT": "5433",
    "PGSERVICE": "none",
    "PGUSER": "ada",
    "PGREQUIREAUTH": "scram-sha-256",
    "PGOPTIONS": "-c default_transaction_read_only=on",
    "CELERY_BROKER_URL": "memory://",
    "CELERY_CONFIG_MODULE": "another.project",
    "CELERY_RESULT_BACKEND": "nonsense://",
}


@pytest.fixture(scope="module")
def up(tmp_path_factory):
    user = User(tmp_path_factory.mktemp("home"))
    user.environment |= FOREIGN | {"FINALCARD_WEB_THREADS": "200"}
    service = Up(user, user.home / "data")
    service.folder.mkdir()
    service.wrapper = on_a_small_disk(service.folder, "128m")
    yield service.start()
    service.end()


def as_up_sees_it(up):
    return Path(f"/proc/{up.process.pid}/root{up.folder}")


def test_variables_meant_for_other_programs_are_ignored(up):
    guest = Guest(up.url)
    assert guest.export_once_finished(guest.start_bot_match())["signature"]


def test_postgres_allows_as_many_connections_as_the_threads_need(up):
    [postgres] = [child for child in up.parts() if child.name() == "postgres"]
    assert "--max_connections=251" in postgres.cmdline()


def test_on_a_full_disk_it_says_so_keeps_trying_and_mends(up):
    if not up.wrapper:
        pytest.skip("This user may not mount a filesystem.")
    guest = Guest(up.url)
    view = guest.start_waiting_match()
    filler, notice = as_up_sees_it(up) / "filler", as_up_sees_it(up) / "running.json"
    assert shutil.disk_usage(filler.parent).total == 128 * 1024 * 1024

    def fill():
        with filler.open("ab", buffering=0) as file, pytest.raises(OSError, match="No space"):
            while True:
                file.write(bytes(1024 * 1024))

    def said(words):
        fill()  # Postgres gives back a little as it starts
        return words in up.output.read_text()

    fill()
    for part in [p for p in up.parts() if p.name() == "postgres" or "scheduler" in p.cmdline()]:
        part.kill()
    eventually(lambda: said("No space left on device"), PATIENCE)
    eventually(lambda: said("/logs is full."), PATIENCE)
    filler.unlink()

    eventually(lambda: is_healthy(up.url), PATIENCE)
    assert guest.get(f"/matches/{view['id']}") == view
    eventually(lambda: all(f"[{child.pid}," in notice.read_text() for child in up.parts()))
    assert not any(line.startswith("Traceback") for line in up.output.read_text().splitlines())


def test_it_mends_when_its_sockets_are_cleared_away(up):
    guest = Guest(up.url)
    view = guest.start_waiting_match()

    shutil.rmtree(json.loads((as_up_sees_it(up) / "running.json").read_text())["sockets"])

    eventually(lambda: "valkey is down" in up.output.read_text() and is_healthy(up.url), PATIENCE)
    assert guest.get(f"/matches/{view['id']}") == view


def test_a_remark_that_cannot_be_written_ends_nothing():
    script = "from finalcard.stack.errors import say; say('lost'); print('went on')"
    with Path("/dev/full").open("w") as full:
        ran = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=full)
    assert ran.stdout == b"went on\n"


def test_a_start_on_a_full_disk_is_refused_in_a_line(up, newcomer):
    if not up.wrapper:
        pytest.skip("This user may not mount a filesystem.")
    tiny = on_a_small_disk(newcomer.home, "4k")
    start = [*MANAGE, "up", "--data-dir", newcomer.home, "--port", str(free_port())]
    ran = subprocess.run([*tiny, *start], env=newcomer.environment, capture_output=True, text=True)
    assert ran.returncode == 1
    assert ran.stderr == f"Error: No space left on device ({newcomer.home}/signing-key.json).\n"


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("BROKER_URL", "redis://localhost?socket_timeout=5", "the option socket_timeout"),
        ("DATABASE_URL", "mysql://localhost/cards", "must begin with postgres://"),
        ("FINALCARD_PROXIES", "two", "must be a whole number"),
        ("DJANGO_SETTINGS_MODULE", "another.settings", "unset it"),
    ],
)
def test_a_wrong_variable_is_refused_before_anything_starts(newcomer, name, value, cause):
    said = newcomer.is_refused("worker", **{name: value})
    assert name in said and cause in said
    assert list(newcomer.home.iterdir()) == []


def test_a_gzipped_backup_is_called_that(tmp_path):
    (tmp_path / "backup.tar").write_bytes(gzip.compress(bytes(1024)))
    with pytest.raises(StackError, match="is gzipped"):
        archive.unpack(tmp_path / "backup.tar", BytesIO())


@pytest.fixture
def servers(tmp_path):
    with Servers(tmp_path, fsync=False, broker_url="unix:///unused") as running:
        yield running


def mappings(process):
    return process.pid, Path(f"/proc/{process.pid}/maps").read_text()


def test_postgres_outlasts_the_removal_of_its_shared_memory(servers):
    """As systemd's RemoveIPC does at logout, but to this server's alone."""
    with psycopg.connect(servers.postgres.conninfo) as early:
        early.execute("SELECT count(*) FROM pg_stat_all_tables")
        for pid, maps in of_each(servers.postgres.pids(), mappings):
            for line in maps.splitlines():
                *_, segment, path = line.removesuffix(" (deleted)").split()
                if path.startswith("/dev/shm/"):
                    Path(path).unlink(missing_ok=True)
                elif path.startswith("/SYSV") and pid == servers.postgres.pid:
                    subprocess.run(["ipcrm", "--shmem-id", segment], check=True)

        with psycopg.connect(servers.postgres.conninfo) as late:
            late.execute("SET debug_parallel_query = on")
            assert late.execute("SELECT count(*) > 0 FROM pg_class").fetchone() == (True,)
