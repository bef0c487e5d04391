"""The fault run's disk, network and clock really fail, and mend."""

import errno
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from finalcard.stack.process import wait_until
from finalcard.stack.servers import make_socket_folder, server_account
from lab.faults import relay
from lab.faults.disk import small_disk
from lab.faults.sidekick import CannotBeMade, sidekick
from lab.faults.wrong_clock import WrongClock


def write_as_postgres_would(path):
    account = server_account()
    who = {"user": account.pw_uid, "group": account.pw_gid} if account else {}
    command = ["dd", "if=/dev/zero", f"of={path}", "bs=8k", "count=1"]
    done = subprocess.run(command, capture_output=True, text=True, env={"PATH": os.defpath}, **who)
    return done.returncode, done.stderr


def test_the_disk_fills_and_has_room_again():
    with ExitStack() as held:
        try:
            disk = held.enter_context(small_disk())
        except CannotBeMade as reason:
            pytest.skip(str(reason))
        assert write_as_postgres_would(disk.path / "before")[0] == 0
        with disk.full():
            assert os.strerror(errno.ENOSPC) in write_as_postgres_would(disk.path / "during")[1]
        assert write_as_postgres_would(disk.path / "after")[0] == 0


@pytest.mark.parametrize(
    ("command", "reason"),
    [(["/no/such/program"], "cannot be run"), (["echo", "Not permitted"], "Not permitted")],
)
def test_a_fitting_that_the_machine_lacks_says_why(command, reason):
    with pytest.raises(CannotBeMade, match=reason), sidekick(command):
        pass


def test_a_silenced_connection_carries_nothing_and_only_its_client_is_told():
    with ExitStack() as held:
        folder = make_socket_folder()
        held.callback(shutil.rmtree, folder)
        server = held.enter_context(socket.create_server(f"{folder}/db", family=socket.AF_UNIX))
        network = held.enter_context(relay.relay(folder / "relay", folder / "db"))

        def connected():
            client = held.enter_context(socket.socket(socket.AF_UNIX))
            client.connect(f"{folder}/relay")
            client.sendall(b"hello")
            session = held.enter_context(server.accept()[0])
            assert session.recv(9) == b"hello"
            return client, session

        client, session = connected()
        network.order(relay.SILENCE)
        client.sendall(b"lost")
        session.sendall(b"lost")
        network.order(relay.MEND)

        assert client.recv(9) == b""
        connected()
        with pytest.raises(BlockingIOError):
            session.recv(9, socket.MSG_DONTWAIT)


def test_a_process_runs_an_hour_fast_by_its_wall_clock_alone(tmp_path):
    clock = WrongClock(tmp_path)
    script = (
        "import sys, time, datetime; print('done', flush=True)\n"
        "for _ in sys.stdin:\n"
        "    print(datetime.datetime.now().timestamp(), time.monotonic(), flush=True)"
    )
    with sidekick([sys.executable, "-c", script], env=clock.given_to(os.environ)) as process:

        def hours_ahead():
            wall, monotonic = map(float, process.order("now").split())
            return round((wall - time.time()) / 3600), round((monotonic - time.monotonic()) / 3600)

        assert hours_ahead() == (0, 0)
        with clock.an_hour_fast():
            assert wait_until(lambda: hours_ahead() == (1, 0), 30)
        assert wait_until(lambda: hours_ahead() == (0, 0), 30)
