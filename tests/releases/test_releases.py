"""What each release stored still opens whole: its backup restores, replays and verifies."""

import json
import re
import shutil
import subprocess
import tarfile
from collections import defaultdict
from importlib.metadata import version

import pytest

from finalcard.stack import archive
from finalcard.stack.database import Database
from finalcard.stack.folder import DataFolder
from finalcard.stack.programs import program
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


def stored_events(release):
    """By match, each event's hashed text and its hash, straight from the release's own dump."""
    with tarfile.open(release / "backup.tar") as backup:
        dump = backup.extractfile(archive.DUMP).read()
    command = [program("pg_restore"), "--data-only", "--table=matches_event", "--file=-"]
    rows = subprocess.check_output(command, input=dump).decode()
    names = re.search(r"^COPY .*\((.*)\)", rows, re.MULTILINE)[1].split(", ")
    found = defaultdict(dict)
    for line in filter(lambda line: "\t" in line and "{" in line, rows.splitlines()):
        row = dict(zip(names, line.split("\t"), strict=True))
        found[row["match_id"]][int(row["seq"])] = (row["body"], row["hash"].removeprefix("\\\\x"))
    return found


def assert_compacted_byte_for_byte(release, player, up, running):
    ended = {match: events for match, events in stored_events(release).items() if match != running}
    with Database(DataFolder(up.folder).running().urls["DATABASE_URL"]).connection() as database:
        packed = {id for (id,) in database.execute("SELECT match_id::text FROM matches_packedlog")}
    assert packed >= ended.keys() != set()
    for match, events in ended.items():
        lines = player.get(f"/matches/{match}/export").text.splitlines()[1:-1]
        assert [line.removesuffix(",") for line in lines] == [
            body.replace(f'"match":"{match}"', f'"hash":"{hashed}"')
            for _seq, (body, hashed) in sorted(events.items())
        ]


@each_release
def test_its_backup_restores_and_answers_as_it_did(release, tmp_path):
    recorded = json.loads((release / "answers.json").read_text())
    user, folder = User(tmp_path), tmp_path / "data"
    user.succeeds("restore", release / "backup.tar", "--data-dir", folder)
    up = Up(user, folder).start()
    try:
        player = Api(up.url, **ok(Api(up.url).post("/tokens", json=ACCOUNT), 201))
        user.succeeds("compact")
        assert_compacted_byte_for_byte(release, player, up, recorded["running"])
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
