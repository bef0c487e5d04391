"""A backup that is damaged in any way is refused before anything is touched."""

import subprocess
from io import BytesIO
from pathlib import Path

import pytest

from finalcard.stack import archive
from finalcard.stack.errors import StackError

DUMP = b"rows " * 4000
SECRETS = dict.fromkeys(archive.SECRETS, "private")


@pytest.fixture
def backup(tmp_path):
    archive.pack(tmp_path / "backup.tar", SECRETS, BytesIO(DUMP))
    return tmp_path / "backup.tar"


def test_a_sound_archive_unpacks_even_from_a_pipe(backup):
    with subprocess.Popen(["cat", backup], stdout=subprocess.PIPE) as cat:
        assert archive.unpack(Path(f"/dev/fd/{cat.stdout.fileno()}"), dump := BytesIO()) == SECRETS
    assert dump.getvalue() == DUMP


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "empty file"),
        (lambda data: b"not a backup" * 100, "invalid header"),
        (lambda data: data[: data.index(DUMP) + 100], "unexpected end of data"),
        (lambda data: data[:1024], "it has no database.dump"),
        (lambda data: data.replace(b"rows", b"cows", 1), "database.dump does not match"),
        (lambda data: data.replace(b"private", b"pirates"), "secret-key does not match"),
        (lambda data: data.replace(b"backup/1", b"backup/2"), "this release reads"),
    ],
)
def test_damage_is_named(backup, damage, cause):
    backup.write_bytes(damage(backup.read_bytes()))
    with pytest.raises(StackError, match=cause):
        archive.unpack(backup, BytesIO())


def test_restoring_a_damaged_archive_creates_nothing(backup, newcomer):
    backup.write_bytes(backup.read_bytes().replace(b"rows", b"cows", 1))
    assert "is damaged" in newcomer.is_refused("restore", backup)
    assert list(newcomer.home.iterdir()) == []


def test_backing_up_a_folder_without_a_database_is_refused(newcomer):
    assert "holds no database" in newcomer.is_refused("backup", "backup.tar")
    assert list(newcomer.home.iterdir()) == []
