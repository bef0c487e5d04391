"""Stopped backups, restores, lost keys, other encodings and other addresses."""

import json
import os
import shutil
import signal
import subprocess

import httpx
import psycopg
import pytest

from finalcard.stack import backup, keys, ports, signers
from finalcard.stack.folder import INSTALLATION, DataFolder
from finalcard.stack.ports import free_port
from finalcard.stack.process import launch
from finalcard.stack.roles import Web
from finalcard.stack.up import how_to_reach
from tests.stack.site import EARLIER, new_site
from tests.stack.support import DIRECT, MANAGE, PATIENCE
from tests.support.client import eventually

pytestmark = pytest.mark.filterwarnings("ignore:.finalcard.settings. found in sys.modules")
restored = pytest.fixture(new_site, scope="module", name="restored")


@pytest.fixture(scope="module")
def site(restored):
    restored.user.succeeds("migrate")
    return restored


def new_database(site, name, options=""):
    """Its DATABASE_URL, and a connection to it."""
    with site.connect() as connection:
        connection.execute(f"CREATE DATABASE {name} {options}")
    url = f"{site.servers.database_url.rpartition('/')[0]}/{name}"
    return url, psycopg.connect(site.servers.postgres.conninfo, dbname=name, autocommit=True)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_backup_that_is_stopped_leaves_nothing(site, tmp_path, how):
    waiting = "SELECT FROM pg_locks WHERE NOT granted"
    with site.connect() as holder, holder.transaction():
        holder.execute("LOCK TABLE matches_event")
        process = launch([*MANAGE, "backup", tmp_path / "b.tar"], env=site.user.environment)
        eventually(lambda: holder.execute(waiting).rowcount)
        process.send_signal(how)

        assert process.wait(PATIENCE) == -how
        assert list(tmp_path.iterdir()) == []
    with site.connect() as connection:
        eventually(lambda: not connection.execute(waiting).rowcount)


def test_a_restore_gives_out_no_id_again_and_ends_admins_sessions(site, tmp_path):
    with site.connect() as connection:
        connection.execute("INSERT INTO django_session VALUES ('since ended', '', now())")
        backup.save(site.folder, site.servers.database_url, tmp_path / "b.tar")
        next_ids = "SELECT nextval('players_token_id_seq'), nextval('rooms_room_id_seq')"
        lost = connection.execute(next_ids).fetchone()
    url, connection = new_database(site, "again")

    site.user.succeeds("restore", tmp_path / "b.tar", DATABASE_URL=url)

    with connection:
        given = connection.execute(next_ids).fetchone()
        assert [now > then for now, then in zip(given, lost, strict=True)] == [True, True]
        assert connection.execute("SELECT FROM django_session").rowcount == 0


def test_a_process_exits_when_its_database_is_replaced(site):
    command = [*MANAGE, "shell", "-v0", "-c", "import sys; sys.stdin.read()"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with launch(command, env=site.user.environment, **pipes) as process, site.connect() as database:
        has_looked = "SELECT FROM pg_stat_activity WHERE starts_with(query, 'SELECT to_regclass')"
        eventually(lambda: database.execute(has_looked).rowcount)
        database.execute("""
            ALTER TABLE django_migrations RENAME TO earlier;
            CREATE TABLE django_migrations AS TABLE earlier
        """)
        try:
            assert process.wait(PATIENCE) == 1
            assert b"has been replaced" in process.stderr.read()
        finally:
            database.execute("""
                DROP TABLE django_migrations; ALTER TABLE earlier RENAME TO django_migrations
            """)


@pytest.mark.parametrize("command", ["up", "worker", "migrate"])
def test_no_key_is_made_up_for_matches_that_another_signed(site, tmp_path, command):
    shutil.copy(site.folder.path / keys.SECRET_KEY_FILE, tmp_path)
    port = ["--port", free_port()] if command == "up" else []
    cause = site.user.is_refused(command, *port, "--data-dir", tmp_path)
    assert "has no signing" in cause
    assert not (tmp_path / keys.SIGNING_KEY_FILE).exists()


@pytest.mark.parametrize("line", ["up", "web", "worker", "backup b.tar"])
def test_another_services_key_is_refused(site, line):
    port = ["--port", free_port()] if line in ("up", "web") else []
    cause = site.user.is_refused(*line.split(), *port, FINALCARD_SIGNING_KEY="ab" * 32)
    assert "is the wrong one" in cause and "rotate_key --lost" in cause


def test_a_key_that_is_gone_can_be_retired(site, tmp_path):
    site.user.succeeds("rotate_key", "--lost", "--data-dir", tmp_path)

    old = json.loads((EARLIER.parent / "answers.json").read_text())["answers"]["/keys"]["results"]
    ring = json.loads((tmp_path / keys.SIGNING_KEY_FILE).read_text())
    assert ring["retired"] == [key["public_key"] for key in old]
    signers.require_known(DataFolder(tmp_path), site.servers.database_url)


def test_a_database_in_another_encoding_is_refused(site):
    options = "TEMPLATE template0 ENCODING 'LATIN1' LOCALE_PROVIDER libc LOCALE 'C'"
    url, connection = new_database(site, "latin", options)
    connection.close()
    for line in (["up", "--port", free_port()], ["migrate"], ["worker"], ["restore", EARLIER]):
        assert "encoding is LATIN1" in site.user.is_refused(*line, DATABASE_URL=url)


def test_the_address_that_it_listens_on_answers(site):
    web = Web("127.0.0.2", free_port(), 1, site.user.environment)
    try:
        web.start()
        asked = {"timeout": PATIENCE, **DIRECT}
        assert httpx.get(web.url, **asked).status_code == 200
        assert httpx.get(web.url, headers={"Host": "other.test"}, **asked).status_code == 400
    finally:
        web.stop()


@pytest.mark.parametrize(
    ("address", "variables", "advice"),
    [
        ("127.0.0.1", {}, None),
        ("192.168.1.20", {"ALLOWED_HOSTS": "cards.example"}, None),
        ("0.0.0.0", {}, "Other devices can open http://192.168.1.20:8000"),
        ("0.0.0.0", {"ALLOWED_HOSTS": "cards.example"}, "as in http://cards.example:8000"),
        ("127.0.0.1", {"ALLOWED_HOSTS": "cards.example", "HTTPS": "on"}, "https://cards.example"),
    ],
)
def test_up_says_which_address_to_open(monkeypatch, address, variables, advice):
    monkeypatch.setattr(os, "environ", {f"FINALCARD_{name}": variables[name] for name in variables})
    os.environ["DJANGO_SETTINGS_MODULE"] = "finalcard.settings"
    for module in ("ports", "up"):
        monkeypatch.setattr(f"finalcard.stack.{module}.own_addresses", lambda: ["192.168.1.20"])

    ports.allow_host(address, address)

    said = how_to_reach(Web(address, 8000, 1, {}).address[0], address, 8000)
    assert said.endswith(advice) if advice else said is None


@pytest.mark.parametrize(
    ("line", "passed"), [("manage.py up", "--no-dev manage.py up"), ("mypy", "mypy")]
)
def test_run_passes_its_arguments_on_without_an_array(tmp_path, line, passed):
    """Under `set -u`, the bash 3.2 of macOS takes an empty array for an unset variable."""
    assert "[@]" not in (INSTALLATION / "run").read_text()
    (tmp_path / "uv").symlink_to(shutil.which("echo"))
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    said = subprocess.check_output([INSTALLATION / "run", *line.split()], env=path, text=True)
    assert said == f"run --project {INSTALLATION} {passed}\n"
