"""Follows the upgrade steps with the first release's own code, on a folder with matches running.

It needs the git history, so it is outside the suite: `./run pytest -n0 tests/releases/upgrade.py`.
"""

import subprocess
import sys

import pytest

from finalcard.stack.folder import INSTALLATION
from finalcard.stack.ports import free_port
from finalcard.stack.process import launch
from tests.releases.record import ACCOUNT, answers, play
from tests.releases.test_releases import as_much_as
from tests.stack.support import Up, User, is_healthy
from tests.support import rooms
from tests.support.client import BOT, HUMAN, Api, eventually, ok

FIRST_RELEASE = "e8cfba695f2bc1e0b6d4989a2a349932b76b6092"
ONE_ROUND = {"target_score": 0}


@pytest.fixture
def old(tmp_path):
    """A user of release 1.0.0."""
    (source := tmp_path / "1.0.0").mkdir()
    archive = subprocess.check_output(["git", "-C", INSTALLATION, "archive", FIRST_RELEASE])
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    user = User(tmp_path, [sys.executable, str(source / "manage.py")])
    user.environment["PYTHONPATH"] = str(source)
    return user


def play_together(match, *players):
    while (view := players[0].view(match))["status"] == "playing":
        turns = [(one, own) for one in players if (own := one.view(match))["legal"]]
        for player, own in turns[:1]:
            player.move(match, own)
    return view


def test_a_data_folder_with_matches_running_comes_through_whole(old, tmp_path):
    folder, new = tmp_path / "data", User(tmp_path)
    old.succeeds("demo", "--days", "1", "--data-dir", folder)
    up = Up(old, folder).start()
    try:
        ada = Api(up.url, **ok(Api(up.url).post("/accounts", json=ACCOUNT), 201))
        assert ada.get("/ledger/checkpoint").status_code == 404  # it really is the old release
        bo = Api(up.url).guest("Bo")
        ended = play(ada, ada.start(ruleset="ono", seats=[HUMAN, BOT]))
        ok(ada.post(f"/matches/{ended['id']}/disputes", json={"seq": 2, "reason": "Odd."}), 201)
        room = rooms.open_room(ada, bo, size=3, options=ONE_ROUND, bot_delay_ms=0)
        rooms.say(bo, room, "Back in a minute.")
        in_room = {"id": ok(ada.post(f"{room}/start"), 201)["match"]}
        daily = ok(ada.post("/daily/today/matches", json={"bot_delay_ms": 0}), 201)
        timed = ada.start(seats=[HUMAN, BOT], options=ONE_ROUND | {"turn_seconds": 45})
        bots = ada.start(seats=[BOT] * 4, options={"target_score": 100}, bot_delay_ms=50)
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

        old.succeeds("backup", tmp_path / "before.tar", "--data-dir", folder)
        up.end()
        up.user = new
        up.start()
        new.succeeds("rebuild", "--data-dir", folder)

        assert as_much_as(before, answers(ada, before)) == before
        assert send_move() == first_answer
        for view in running:
            then = ada.read(f"/matches/{view['id']}/replay", at=view["version"])
            assert then["hash"] == view["hash"]
        assert play_together(in_room, ada, bo)["status"] == "finished"
        assert [play(ada, match)["status"] for match in running[1:]] == ["finished"] * 4
        assert eventually(lambda: ada.read(f"/daily/{daily['daily']}")["results"])
        for match in (ended, *running):
            path = f"/matches/{match['id']}/ledger"
            eventually(lambda path=path: "match " in str(ada.read(path)["leaves"]))

        serve_beside(old, up, ada, room)
        assert "Every log verifies" in new.succeeds("verify_all", "--data-dir", folder).stdout
    finally:
        up.end()


def serve_beside(old, up, ada, room):
    """On several hosts, a web process of the old release is the last to be replaced."""
    port = free_port()
    command = [*old.manage, "web", "--port", str(port), "--data-dir", str(up.folder)]
    web = launch(command, env=old.environment)
    try:
        url = f"http://127.0.0.1:{port}"
        eventually(lambda: is_healthy(url))
        through_old, cy = Api(url, ada.token), Api(url).guest("Cy")
        sent = ok(ada.post("/commitments"), 201) | {"entropy": "5a" * 32}
        blind = ada.start(seats=[HUMAN, BOT], options=ONE_ROUND, **sent)
        assert play(through_old, blind)["status"] == "finished"
        assert ada.read(f"/matches/{blind['id']}/verification")["blind"]
        ok(cy.post(f"{room}/join"))
        assert play(cy, cy.start(seats=[HUMAN, BOT], options=ONE_ROUND))["status"] == "finished"
        assert cy.delete("/me").is_success
    finally:
        web.terminate()
        web.wait(60)
