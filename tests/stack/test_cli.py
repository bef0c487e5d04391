"""What the command line needs before it runs a command, and what it says when that is missing."""

import secrets
import socket
import subprocess

import pytest

from finalcard.cli import needs_database
from finalcard.stack.folder import DataFolder
from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.process import launch
from tests.stack.support import MANAGE, PATIENCE


@pytest.mark.parametrize(
    "line",
    [
        *("help", "help migrate", "migrate --help", "migrat", "*", "check --deploy", "verify x"),
        *("arena smart casual", "tune", "spectacular", "makemigrations", "bench", "faults"),
        "calibrate",
    ],
)
def test_these_need_no_database(line):
    assert not needs_database(line.split()[0], line.split())


@pytest.mark.parametrize(
    "line", ["migrate", "createsuperuser", "shell", "worker", "check --database default"]
)
def test_these_need_a_database(line):
    assert needs_database(line.split()[0], line.split())


def test_help_lists_every_command_and_touches_nothing(newcomer):
    listed = newcomer.succeeds("help", FINALCARD_CACHE_DIR=newcomer.home / "cache").stdout.split()
    assert {"up", "web", "worker", "scheduler", "backup", "restore"} <= set(listed)
    assert list(newcomer.home.iterdir()) == []


def test_the_deployment_check_is_clean_under_production_settings(newcomer):
    result = newcomer.succeeds(
        *("check", "--deploy", "--fail-level=WARNING"),
        FINALCARD_HTTPS="true",
        FINALCARD_ALLOWED_HOSTS="cards.example",
        FINALCARD_SECRET_KEY=secrets.token_urlsafe(50),
        FINALCARD_SIGNING_KEY=secrets.token_hex(32),
    )
    assert "no issues (2 silenced)" in result.stdout
    assert list(newcomer.home.iterdir()) == []


def test_a_failed_download_names_its_cause_and_leaves_no_half_install(newcomer):
    cache = newcomer.home / "cache"
    with socket.socket() as closed:
        closed.bind((LOOPBACK, 0))
        channel = f"http://{LOOPBACK}:{closed.getsockname()[1]}/channel"
        cause = newcomer.is_refused(
            "up", "--port", free_port(), FINALCARD_CACHE_DIR=cache, FINALCARD_CONDA_CHANNEL=channel
        )
    assert f"Could not download postgresql=18 and valkey-server from {channel}" in cause
    assert [path.suffix for path in cache.iterdir()] == [".lock"]


@pytest.mark.parametrize("command", ["web", "worker", "scheduler"])
def test_a_process_on_a_shared_database_invents_no_keys(newcomer, command):
    cause = newcomer.is_refused(
        command,
        *(["--port", free_port()] if command == "web" else []),
        DATABASE_URL=f"postgres://nobody@/{newcomer.home}/finalcard",
        BROKER_URL=f"unix://{newcomer.home}/none.sock",
    )
    assert "Set FINALCARD_SECRET_KEY and FINALCARD_SIGNING_KEY" in cause
    assert list(newcomer.home.iterdir()) == []


@pytest.mark.parametrize(
    ("key_file", "cause"),
    [
        ("", "is empty"),
        ("[]", "is not JSON with"),
        ('{"current": "abc", "retired": []}', "not 64 hex digits"),
    ],
)
def test_a_bad_signing_key_stops_the_start(newcomer, key_file, cause):
    file = newcomer.home / "key.json"
    file.write_text(key_file)
    assert cause in newcomer.is_refused("up", "--port", free_port(), FINALCARD_KEY_FILE=file)


@pytest.mark.parametrize(
    ("name", "url", "cause"),
    [
        ("DATABASE_URL", "postgres://ada:hunter2@/{}/finalcard", "Cannot reach the database"),
        ("BROKER_URL", "unix://{}/none.sock", "Cannot reach the broker"),
    ],
)
def test_a_server_that_is_not_there_is_named(newcomer, name, url, cause):
    said = newcomer.is_refused("up", "--port", free_port(), **{name: url.format(newcomer.home)})
    assert cause in said
    assert "hunter2" not in said


def test_a_file_is_not_a_data_folder(newcomer):
    file = newcomer.home / "notes"
    file.write_text("mine")
    assert "it is a file" in newcomer.is_refused("up", "--data-dir", file)
    assert file.read_text() == "mine"


def test_commands_share_a_new_folder_whose_servers_last_until_both_end(newcomer):
    count = "import sys; print(flush=True); sys.stdin.readline(); print(User.objects.count())"

    def shell():
        process = launch(
            [*MANAGE, "shell", "--verbosity=0", "-c", count],
            env=newcomer.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        assert process.stdout.readline() == b"\n", process.stderr.read()
        return process

    owner, guest = shell(), shell()
    owner.stdin.close()
    assert owner.stderr.readline().startswith(b"Waiting for the other commands")
    assert guest.communicate(b"\n", PATIENCE)[0] == b"0\n"
    assert owner.wait(PATIENCE) == 0


class TestWhichFolder:
    @pytest.fixture(autouse=True)
    def empty_home(self, monkeypatch, tmp_path):
        monkeypatch.setenv("HOME", str(tmp_path))
        for name in ("FINALCARD_DATA_DIR", "XDG_DATA_HOME", "XDG_STATE_HOME"):
            monkeypatch.delenv(name, raising=False)

    @pytest.fixture
    def last(self, tmp_path):
        folder = DataFolder(tmp_path / "last")
        folder.create()
        folder.remember()
        return folder.path

    def test_commands_follow_the_last_up_but_up_does_not(self, last):
        assert DataFolder.last_used(None).path == last
        assert DataFolder.for_up(None).path != last

    def test_a_remembered_folder_that_has_gone_is_ignored(self, last):
        last.rmdir()
        assert DataFolder.last_used(None).path == DataFolder.for_up(None).path

    def test_the_option_beats_the_variable_which_beats_the_memory(self, last, monkeypatch):
        monkeypatch.setenv("FINALCARD_DATA_DIR", str(last / "variable"))
        assert DataFolder.last_used(None).path == last / "variable"
        assert DataFolder.last_used(str(last / "option")).path == last / "option"
