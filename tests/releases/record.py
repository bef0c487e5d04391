"""Records what a release stores, for every later release to open. Run it once, when releasing:

    uv run python -m tests.releases.record VERSION

The keys and the password in a recording were made for it, and guard nothing.
"""

import json
import secrets
import sys
import tempfile
from pathlib import Path

from tests.stack.support import Up, User
from tests.support.client import BOT, HUMAN, Api, eventually, ok

HERE = Path(__file__).parent
ACCOUNT = {"username": "recorder", "password": "kept with the fixtures"}
RIVAL = {"username": "rival", "password": "also kept with them"}
HOUSE_RULES = ("stacking", "jump_in", "seven_zero", "force_play", "draw_to_play", "teams")
TABLES = {
    "final_card": {"options": {"target_score": 150}},
    "ono": {"options": {"stacking": True, "turn_seconds": 45}},
    "scuffed": {"options": dict.fromkeys(HOUSE_RULES, True)},
}


def play(player, match, moves=100_000):
    while (view := player.view(match))["status"] == "playing" and moves:
        if view["legal"]:
            moves -= player.move(match, view).is_success
        else:
            player.events(match, after=view["version"], wait=5)
    return view


def answers(player, paths):
    found = {path: ok(player.get(path)) for path in paths}
    for key in found.get("/keys", {}).get("results", ()):
        key.pop("verifier_key", None)  # it names the ledger's origin, which a restore changes
    for answer in found.values():
        answer.pop("url", None)  # a tournament's, which has the service's port
    return found


def play_together(match, *players):
    while (view := players[0].view(match))["status"] == "playing":
        turns = [(one, own) for one in players if (own := one.view(match))["legal"]]
        for player, own in turns[:1]:
            player.move(match, own)
    return view


def meet_others(player):
    """A rated match, a tournament and a block. Returns the paths that tell of them."""
    rival = Api(player.url, **ok(Api(player.url).post("/accounts", json=RIVAL), 201))
    ok(rival.post("/pools/duel/join"))
    room = ok(player.post("/pools/duel/join"))["code"]
    rated = eventually(lambda: player.read(f"/rooms/{room}")["match"])
    play_together({"id": rated}, player, rival)
    eventually(lambda: player.read(f"/me/matches/{rated}")["rating"])
    assert rival.put(f"/me/blocks/{player.read('/me')['id']}").is_success

    asked = {"name": "A recorded league", "matches": 4, "listed": True}
    league = f"/tournaments/{ok(player.post('/tournaments', json=asked), 201)['id']}"
    for level in ("casual", "expert"):
        assert player.post(f"{league}/bots", json={"level": level}).is_success
    assert player.post(f"{league}/start").is_success
    eventually(lambda: player.read(league)["status"] == "finished")
    profile = f"/players/{RIVAL['username']}"
    return [profile, f"{profile}/matches", f"{profile}/ratings?pool=duel", league, "/me/push"]


def record(folder, home):
    user = User(home)
    user.succeeds("demo", "--days", "1", "--data-dir", home / "data")
    up = Up(user, home / "data").start()
    player = Api(up.url, **ok(Api(up.url).post("/accounts", json=ACCOUNT), 201))
    levels = [{"kind": "bot", "level": level} for level in ("casual", "master", "expert")]

    paths = ["/keys", "/me/disputes", "/leaderboard", *meet_others(player)]
    for ruleset, table in TABLES.items():
        blind = ok(player.post("/commitments"), 201) | {"entropy": secrets.token_hex(32)}
        asked = table | (blind if ruleset != "ono" else {})
        match = play(player, player.start(ruleset=ruleset, seats=[HUMAN, *levels], **asked))
        path = f"/matches/{match['id']}"
        (folder / f"{ruleset}.json").write_bytes(player.get(f"{path}/export").content)
        paths += [path, f"{path}/rounds", f"{path}/replay?at={match['version'] // 2}&seat=all"]
    dispute = {"seq": 3, "reason": "A recorded dispute.", "receipt": player.read(f"{path}/receipt")}
    ok(player.post(f"{path}/disputes", json=dispute), 201)
    ok(player.post("/reports", json={"match": match["id"], "reason": "A recorded report."}), 201)
    user.succeeds("compact")  # so that the backup has logs in both forms
    slow = f"/matches/{player.start(options={'turn_hours': 24})['id']}"
    ok(player.post(f"{slow}/resign"))
    paths += [f"{path}/receipt", "/me/reports", slow, f"{slow}/export"]
    branch = play(
        player, ok(player.post(f"{path}/branches", json={"at": 9, "bot_delay_ms": 0}), 201)
    )
    (folder / "branch.json").write_bytes(player.get(f"/matches/{branch['id']}/export").content)

    room = ok(player.post("/rooms"), 201)["code"]
    ok(player.post(f"/rooms/{room}/chat", json={"text": "A recorded line."}), 201)
    running = player.start(seats=[HUMAN, BOT], options={"target_score": 0})
    eventually(lambda: player.view(running)["legal"])
    day = player.read("/daily")["results"][1]["date"]
    eventually(lambda: player.read("/me")["record"]["played"] == len(TABLES) + 2)
    eventually(lambda: player.read(f"/matches/{branch['id']}/ledger")["leaves"])
    size = eventually(lambda: player.read(f"{slow}/ledger")["leaves"])[0]["index"]
    user.succeeds("watch_ledger", up.url, "--state", folder.resolve() / "watch.json")
    paths += [f"/ledger/entries?end={size}", f"/ledger/consistency?old=3&size={size}"]
    paths += [f"/matches/{running['id']}", f"/daily/{day}", "/me", "/me/matches"]

    kept = {"running": running["id"], "answers": answers(player, paths)}
    (folder / "answers.json").write_text(json.dumps(kept, indent=1) + "\n")
    up.end()
    user.succeeds("backup", folder.resolve() / "backup.tar")


if __name__ == "__main__":
    (release := HERE / sys.argv[1]).mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        record(release, Path(scratch))
