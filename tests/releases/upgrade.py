"""Follows the upgrade steps with each release's own code, on a folder with matches running.

It needs the git history, so it is outside the suite: `./run pytest -n0 tests/releases/upgrade.py`.
"""

import re
import shlex
import signal
import subprocess
import sys
from unittest.mock import ANY

import psycopg
import pytest
import redis

from finalcard.stack.folder import INSTALLATION
from finalcard.stack.ports import free_port
from finalcard.stack.process import launch
from finalcard.stack.servers import Servers
from tests.releases.record import ACCOUNT, answers, play, play_together
from tests.releases.test_releases import as_much_as
from tests.stack.support import PATIENCE, Up, User, is_healthy
from tests.support import rooms
from tests.support.client import BOT, HUMAN, Api, eventually, ok

COMMITS = {
    "1.0.0": "e8cfba695f2bc1e0b6d4989a2a349932b76b6092",
    "1.1.0": "14ad90ec41dda0ee86f31dc4454fe3cf32ffe6af",
}
ONE_ROUND = {"target_score": 0}


@pytest.fixture(params=COMMITS)
def release(request):
    return request.param


@pytest.fixture
def old(release, tmp_path):
    """A user of that release."""
    (source := tmp_path / release).mkdir()
    archive = subprocess.check_output(["git", "-C", INSTALLATION, "archive", COMMITS[release]])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    user = User(tmp_path, [sys.executable, str(source / "manage.py")])
    user.environment["PYTHONPATH"] = str(source)
    return user


def roles(up):
    found = [part for part in up.parts() if "finalcard" in part.cmdline()]
    assert found
    return found


def test_a_data_folder_with_matches_running_comes_through_whole(release, old, tmp_path):
    folder, new = tmp_path / "data", User(tmp_path)
    old.succeeds("demo", "--days", "1", "--data-dir", folder)
    up = Up(old, folder).start()
    try:
        ada = Api(up.url, **ok(Api(up.url).post("/accounts", json=ACCOUNT), 201))
        assert all(str(tmp_path / release) in part.environ()["PYTHONPATH"] for part in roles(up))
        bo = Api(up.url).guest("Bo")
        ended = play(ada, ada.start(ruleset="ono", seats=[HUMAN, BOT]))
        ok(ada.post(f"/matches/{ended['id']}/disputes", json={"seq": 2, "reason": "Odd."}), 201)
        room = rooms.open_room(ada, bo, size=3, options=ONE_ROUND, bot_delay_ms=0)
        rooms.say(bo, room, "Back in a minute.")
        in_room = {"id": ok(ada.post(f"{room}/start"), 201)["match"]}
        daily = ok(ada.post("/daily/today/matches", json={"bot_delay_ms": 0}), 201)
        timed = ada.start(seats=[HUMAN, BOT], options=ONE_ROUND | {"turn_seconds": 45})
        bots = ada.start(seats=[BOT] * 4, options={"target_score": 100}, bot_delay_ms=300)
        alone = ada.start(seats=[HUMAN, BOT], options=ONE_ROUND, bot_delay_ms=0)
        move = eventually(lambda: ada.view(alone)["legal"])[0]

        def send_move():
            path, key = f"/matches/{alone['id']}/commands", {"Idempotency-Key": "across"}
            return ok(ada.post(path, json=move, headers=key))

        first_answer = send_move()
        eventually(lambda: ada.read("/me")["record"]["played"] == 1)
        day = ada.read("/daily")["results"][1]["date"]
        paths = ["/keys", "/me", "/me/disputes", "/leaderboard", f"/daily/{day}", room]
        before = answers(ada, [*paths, f"{room}/chat", f"/matches/{ended['id']}/export"])
        running = [ada.view(match) for match in (in_room, daily, timed, bots, alone)]
        assert {view["status"] for view in running} == {"playing"}

        assert "still running (web" in new.is_refused("migrate", "--data-dir", folder)
        up.end(signal.SIGKILL if release == "1.0.0" else signal.SIGTERM)
        up.user = new
        up.start()
        new.succeeds("rebuild", "--data-dir", folder)

        assert as_much_as(before, answers(ada, before)) == before
        assert as_much_as(first_answer, send_move()) == first_answer
        for view in running:
            then = ada.read(f"/matches/{view['id']}/replay", at=view["version"])
            assert then["hash"] == view["hash"]
        assert play_together(in_room, ada, bo)["status"] == "finished"
        assert [play(ada, match)["status"] for match in running[1:]] == ["finished"] * 4
        assert eventually(lambda: ada.read(f"/daily/{daily['daily']}")["results"])
        for match in (ended, *running):
            path = f"/matches/{match['id']}/ledger"
            eventually(lambda path=path: "match " in str(ada.read(path)["leaves"]))

        assert "Every log verifies" in new.succeeds("verify_all", "--data-dir", folder).stdout
        up.end()

        go_back(old, up, tmp_path / "back")
        if "commitment" in before[room]:  # Backups leave out the secrets of matches to come.
            before[room]["commitment"] = ANY
        assert answers(ada, before) == before
        assert play(ada, alone)["status"] == "finished"
    finally:
        up.end()


def go_back(old, up, folder):
    """Runs the command that `up` printed."""
    advice = re.search(r"the earlier release: finalcard (.*) NEW\n", up.output.read_text())
    up.user.succeeds(*shlex.split(advice[1]), folder)
    up.user, up.folder = old, folder
    up.start()


def test_nothing_is_migrated_beside_any_process_of_the_old_release(old, tmp_path):
    new = User(tmp_path)
    with Servers(tmp_path, fsync=False) as servers:
        keys = {"FINALCARD_SECRET_KEY": "5e" * 32, "FINALCARD_SIGNING_KEY": "51" * 32}
        for user in (old, new):
            user.environment |= servers.environment | keys
        old.succeeds("migrate")
        port = free_port()
        for command, name in [
            (["web", "--port", str(port)], "web"),
            (["scheduler"], "scheduler"),
            (["worker", "--reviews"], "worker"),
            (["worker"], "worker"),
        ]:
            eventually(lambda: not is_connected(servers))
            process = launch([*old.manage, *command], env=old.environment)
            try:
                # One of 1.0.0 does nothing at all before its first request, hence the probe.
                url = f"http://127.0.0.1:{port}"
                eventually(lambda url=url: is_healthy(url) or is_connected(servers), PATIENCE)
                assert f"still running ({name})" in new.is_refused("migrate")
                if name == "web":
                    assert "still running" in new.is_refused("up", "--port", free_port())
                assert process.poll() is None
            finally:
                process.kill()
                process.wait()
        old.succeeds("migrate", "--check")
        assert "has not been migrated" in new.is_refused("worker")

        new.succeeds("migrate")
        new.succeeds("migrate", "--check")


def is_connected(servers):
    """Whether another process is using the broker."""
    with redis.Redis.from_url(servers.broker_url) as broker:
        if len(broker.client_list()) > 1:
            return True
    with psycopg.connect(servers.postgres.conninfo) as database:
        sessions = "SELECT FROM pg_stat_activity WHERE backend_type = 'client backend'"
        return database.execute(sessions).rowcount > 1
