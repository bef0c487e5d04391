"""What each release stored still opens whole: its backup restores, replays and verifies."""

import json
import shutil
from importlib.metadata import version

import pytest

from replays import export
from replays.verify import verify
from tests.releases.record import ACCOUNT, HERE, answers, play
from tests.stack.support import Up, User
from tests.support.client import Api, eventually, ok

RELEASES = sorted(backup.parent for backup in HERE.glob("*/backup.tar"))
EXPORTS = ("final_card", "ono", "scuffed", "branch")
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def as_much_as(recorded, now):
    """`now`, less the fields that later releases have added."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        return {name: as_much_as(recorded[name], now[name]) for name in recorded if name in now}
    if isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        return list(map(as_much_as, recorded, now))
    return now


def test_the_first_release_is_recorded():
    assert RELEASES[0].name == "1.0.0"


def test_so_is_this_one():
    assert version("finalcard") in [release.name for release in RELEASES]


@each_release
@pytest.mark.parametrize("name", EXPORTS)
def test_its_exports_verify(release, name):
    keys = json.loads((release / "answers.json").read_text())["answers"]["/keys"]["results"]
    found = export.read((release / f"{name}.json").read_bytes())

    assert verify(found, [key["public_key"] for key in keys]).failure is None


@each_release
def test_its_backup_restores_and_answers_as_it_did(release, tmp_path):
    recorded = json.loads((release / "answers.json").read_text())
    user, folder = User(tmp_path), tmp_path / "data"
    user.succeeds("restore", release / "backup.tar", "--data-dir", folder)
    up = Up(user, folder).start()
    try:
        player = Api(up.url, **ok(Api(up.url).post("/tokens", json=ACCOUNT), 201))
        print(
            user.succeeds(
                "shell",
                "-c",
                "from finalcard.matches.models import *; from collections import Counter; print(Counter((m.__name__, bytes(r.position)[:8]) for m in (Snapshot, Keyframe) for r in m.objects.all()))",
            )
        )
        user.succeeds("verify_all")
        user.succeeds("rebuild")

        now = answers(player, recorded["answers"])
        assert as_much_as(recorded["answers"], now) == recorded["answers"]
        for name in EXPORTS:
            file = json.loads((release / f"{name}.json").read_text())
            assert player.read(f"/matches/{file['match']}/export") == file
        assert play(player, {"id": recorded["running"]})["status"] == "finished"
        # The last to enter the ledger, after every match that the backup held.
        eventually(lambda: player.read(f"/matches/{recorded['running']}/ledger")["leaves"])
        assert player.read(f"/matches/{file['match']}/ledger")["leaves"]
        if (release / "watch.json").exists():  # as an outsider kept it then
            user.succeeds(
                "watch_ledger", up.url, "--state", shutil.copy(release / "watch.json", tmp_path)
            )
        user.succeeds("verify_all")
    finally:
        up.end()
