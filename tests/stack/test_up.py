"""`manage.py up` and the commands that share its data, on one service in a path with spaces."""

import signal
import stat
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from threading import Event

import pytest

from finalcard.stack.folder import DataFolder
from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.process import wait_until
from finalcard.stack.roles import Web
from finalcard_client import Client
from tests.stack.support import PATIENCE, Guest, Up, User, alive, is_healthy

LIST_USERS = "print(*User.objects.values_list('username', flat=True))"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    service = Up(User(home), home / "my games" / ("a long näme, " * 9).strip(", "))
    yield service
    service.end()


@pytest.fixture
def up(service):
    return service.start()


@pytest.fixture(scope="module")
def export(service):
    guest = Guest(service.start().url)
    return guest.export_once_finished(guest.start_bot_match())


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def secrets_in(folder):
    return [(folder / name).read_text() for name in ("secret-key", "signing-key.json")]


def test_the_printed_address_is_already_healthy(up):
    assert up.url == f"http://127.0.0.1:{up.port}"
    assert is_healthy(up.url)


def test_data_and_secrets_are_in_the_folder_and_private(up):
    assert (up.folder / "postgres" / "PG_VERSION").is_file()
    assert {mode(up.folder / name) for name in ("secret-key", "signing-key.json")} == {0o600}
    sockets = Path(DataFolder(up.folder).running().sockets)
    assert {mode(folder) for folder in (up.user.home, up.folder, sockets)} == {0o700}


def test_a_second_up_on_the_folder_is_refused(up):
    cause = up.user.is_refused("up", "--data-dir", up.folder, "--port", free_port())
    assert f"in use by `up` (process {up.process.pid})" in cause
    assert is_healthy(up.url)


@pytest.mark.parametrize("command", ["up", "web"])
def test_a_port_that_another_service_holds_is_refused(up, tmp_path, command):
    cause = up.user.is_refused(command, "--data-dir", tmp_path, "--port", up.port)
    assert f"Port {up.port} is already in use" in cause
    assert not (tmp_path / "postgres").exists()


def test_a_backup_restores_the_matches_and_the_signing_key(up, export, tmp_path):
    archive, restored = tmp_path / "my backup.tar", tmp_path / "restored"
    up.user.succeeds("backup", archive)
    assert mode(archive) == 0o600
    assert "already exists" in up.user.is_refused("backup", archive)
    assert "not empty" in up.user.is_refused("restore", archive)

    cause = up.user.is_refused(
        "restore", archive, "--data-dir", restored, FINALCARD_SIGNING_KEY="ab" * 32
    )
    assert "signing-key.json differs" in cause
    up.user.succeeds("restore", archive, "--data-dir", restored)
    assert secrets_in(restored) == secrets_in(up.folder)

    environment = up.user.environment | {"FINALCARD_DATA_DIR": str(restored)}
    web = Web(LOOPBACK, free_port(), 1, environment)
    try:
        web.start()
        guest = Guest(web.url)
        assert guest.get(f"/matches/{export['match']}/export") == export
        assert export["public_key"] in guest.send("GET", "/keys").text
    finally:
        web.stop()


def test_parts_that_die_are_started_again(up):
    guest = Guest(up.url)
    victims = [process for process in up.parts() if "--reviews" not in process.cmdline()]
    assert len(victims) == 5
    for process in victims:
        process.kill()

    assert wait_until(lambda: not alive(victims) and is_healthy(up.url), PATIENCE, pause=0.25)
    assert guest.export_once_finished(guest.start_bot_match())["signature"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties children to their parent")
def test_after_kill_9_nothing_is_left_and_it_starts_with_the_same_data(up, export):
    guest = Guest(up.url)
    view = guest.start_waiting_match()
    processes, secrets = up.descendants(), secrets_in(up.folder)
    sockets = Path(DataFolder(up.folder).running().sockets)

    up.end(signal.SIGKILL)
    assert wait_until(lambda: not alive(processes), 30), alive(processes)

    up.start()
    assert guest.get(f"/matches/{view['id']}") == view
    assert guest.get(f"/matches/{export['match']}/export") == export
    assert secrets_in(up.folder) == secrets
    assert not sockets.exists()


def test_a_tournament_that_is_killed_in_mid_match_is_finished_with_no_forfeit(up):
    ada, bob = (Client.guest(up.url, name) for name in ("Ada", "Bob"))
    link = ada.create_tournament(ruleset="ono", matches=3)["url"]
    for entrant in (ada, bob):
        entrant.join_tournament(link)
    ada.start_tournament(link)
    moves, under_way, killed = count(), Event(), Event()

    def bot(view):
        if next(moves) == 5:
            under_way.set()
            killed.wait(PATIENCE)
        return view["legal"][0]

    with ada, bob, ThreadPoolExecutor(2) as threads:
        playing = threads.map(list, [each.play_all(bot) for each in (ada, bob)])
        assert under_way.wait(PATIENCE)
        processes = up.descendants()
        up.end(signal.SIGKILL)
        assert wait_until(lambda: not alive(processes), 30), alive(processes)
        killed.set()
        up.start()

        assert [len(ended) for ended in playing] == [3, 3]
        lines = ada.tournament(link)["standings"]
    assert [(line["played"], line["forfeits"]) for line in lines] == [(3, 0), (3, 0)]


def test_ctrl_c_leaves_nothing_and_bare_commands_reach_the_data_before_and_after(up):
    made = up.user.succeeds("createsuperuser", "--no-input", "--username=ada", "--email=a@b.test")
    assert f"Using the data in {up.folder}" in made.stderr
    guest = Guest(up.url)
    processes = up.descendants()
    sockets = Path(DataFolder(up.folder).running().sockets)

    with guest.stream(guest.start_waiting_match()["id"]) as stream:
        assert stream.status_code == 200
        assert up.end(signal.SIGINT) == 0

    assert alive(processes) == []
    assert not sockets.exists()
    assert "Traceback" not in up.output.read_text()
    assert "ada" in up.user.succeeds("shell", "--verbosity=0", "-c", LIST_USERS).stdout.split()
    assert not (up.folder / "postgres" / "postmaster.pid").exists()
