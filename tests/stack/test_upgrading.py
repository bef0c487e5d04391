"""No release works on another's database, and `up` saves the data before it migrates."""

import os
import subprocess

import pytest
from django.db.migrations.loader import MigrationLoader

from finalcard.stack import backup, migrating, releases, upgrading
from finalcard.stack.errors import StackError
from finalcard.stack.ports import free_port
from tests.stack.site import new_site
from tests.stack.support import MANAGE, PATIENCE, Up, alive, is_healthy, on_a_small_disk

LATER = ("matches", "9999_of_a_later_release")
pytestmark = pytest.mark.filterwarnings("ignore:.finalcard.settings. found in sys.modules")


earlier = pytest.fixture(new_site, scope="module", name="earlier")
to_upgrade = pytest.fixture(new_site, name="to_upgrade")


@pytest.fixture(autouse=True)
def brief_watches(monkeypatch):
    monkeypatch.setattr(migrating, "QUIET_SECONDS", 0.5)


def test_a_release_knows_the_migrations_that_django_does():
    assert releases._known()[0] == set(MigrationLoader(None).disk_migrations)


def test_a_newer_library_is_no_later_release_but_an_unknown_app_is():
    releases.refuse_later([("auth", "9999_newer")])
    with pytest.raises(StackError, match="later release"):
        releases.refuse_later([("tournaments_to_come", "0001_initial")])


@pytest.mark.parametrize("command", ["web", "worker", "rebuild"])
def test_a_database_that_is_yet_to_be_migrated_is_refused(earlier, command):
    port = ["--port", free_port()] if command == "web" else []
    assert "has not been migrated for this release" in earlier.user.is_refused(command, *port)


@pytest.mark.parametrize(
    "line", ["up", "web", "worker", "scheduler", "migrate", "showmigrations", "shell", "backup x"]
)
def test_a_later_releases_database_is_refused(earlier, line):
    port = ["--port", free_port()] if line in ("up", "web") else []
    with earlier.recording(LATER):
        assert "by a later release (matches.9999" in earlier.user.is_refused(*line.split(), *port)


def test_the_pools_process_refuses_it_too(earlier):
    command = [MANAGE[0], "-m", "finalcard.serving.pool_process", str(os.getpid())]
    environment = earlier.user.environment | {"DJANGO_SETTINGS_MODULE": "finalcard.settings"}
    with earlier.recording(LATER):
        ran = subprocess.run(command, env=environment, input="", capture_output=True, text=True)
    [line] = ran.stderr.splitlines()
    assert (ran.returncode, "by a later release" in line) == (1, True)


def test_a_later_releases_backup_is_refused(earlier, newcomer):
    file = newcomer.home / "later.tar"
    with earlier.recording(LATER):
        backup.save(earlier.folder, earlier.servers.database_url, file)
    cause = newcomer.is_refused("restore", file, **earlier.servers.environment)
    assert "The backup has been migrated by a later release" in cause


@pytest.mark.parametrize(
    ("process", "statement"),
    [
        ("web", "UPDATE matches_uptime SET beat_at = beat_at"),
        ("scheduler", "SELECT min(wake_at) FROM matches_snapshot"),
    ],
)
def test_nothing_is_migrated_until_an_old_process_has_stopped(earlier, process, statement):
    before = earlier.migrations()
    refused = pytest.raises(StackError, match=rf"still running \({process}\)")
    with earlier.repeating(statement), refused, migrating.alone(*earlier.urls):
        pass
    assert earlier.migrations() == before

    with earlier.connect(), migrating.alone(*earlier.urls):  # An idle session is no process.
        assert earlier.migrations() == [*before, releases.NOTICE]
    assert earlier.migrations() == before


def test_up_keeps_its_last_backups_and_takes_none_of_a_half_migrated_database(earlier, capsys):
    (backups := earlier.folder.backups).mkdir(exist_ok=True)
    names = [*(f"before-upgrade-200{year}0101-000000.tar" for year in range(4)), "mine.tar"]
    for name in names:
        (backups / name).touch()
    with earlier.recording(releases.NOTICE, min(releases._known()[0] - {*earlier.migrations()})):
        upgrading.prepare(earlier.folder, earlier.servers)
    assert sorted(file.name for file in backups.iterdir()) == names

    upgrading.prepare(earlier.folder, earlier.servers)

    [new] = (file for file in backups.iterdir() if file.name not in names)
    assert {file.name for file in backups.iterdir()} == {*names[2:], new.name}
    assert f"finalcard restore {new}" in capsys.readouterr().err


def test_without_room_for_a_backup_nothing_is_migrated(earlier):
    earlier.folder.backups.mkdir(exist_ok=True)
    if not (wrapper := on_a_small_disk(earlier.folder.backups, "64k")):
        pytest.skip("This user may not mount a filesystem.")
    before = earlier.migrations()
    command = [*wrapper, *MANAGE, "up", "--port", str(free_port())]

    ran = subprocess.run(command, env=earlier.user.environment, capture_output=True, text=True)

    assert ran.returncode == 1
    assert "Nothing was migrated" in ran.stderr and "No space left on device" in ran.stderr
    assert earlier.migrations() == before


def test_running_processes_stop_as_a_later_release_begins_to_migrate(to_upgrade):
    up = Up(to_upgrade.user, to_upgrade.folder.path).start()
    try:
        assert "To go back" in up.output.read_text()
        to_upgrade.user.succeeds("migrate")  # With nothing to do, as Compose runs it at each start.
        assert is_healthy(up.url)
        processes = up.descendants()

        with to_upgrade.recording(releases.NOTICE):
            assert up.process.wait(PATIENCE) == 1

        assert alive(processes) == []
        assert "Traceback" not in up.output.read_text()
        assert "Error: The database is being migrated" in up.output.read_text().splitlines()[-1]
    finally:
        up.end()
