"""A backup that is damaged in any way is refused before anything is touched."""

import pytest

from finalcard.stack import archive
from finalcard.stack.errors import StackError

DUMP = b"rows " * 4000


@pytest.fixture
def backup(tmp_path):
    contents = tmp_path / "contents"
    contents.mkdir()
    for name in archive.CONTENTS:
        (contents / name).write_bytes(DUMP if name == archive.DUMP else b"private")
    archive.pack(contents, tmp_path / "backup.tar")
    return tmp_path / "backup.tar"


def test_a_sound_archive_unpacks(backup, tmp_path):
    archive.unpack(backup, tmp_path)
    assert (tmp_path / archive.DUMP).read_bytes() == DUMP


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "empty file"),
        (lambda data: b"not a backup" * 100, "invalid header"),
        (lambda data: data[: data.index(DUMP) + 100], "unexpected end of data"),
        (lambda data: data[:2048], "it has no secret-key"),
        (lambda data: data.replace(b"rows", b"cows", 1), "database.dump does not match"),
        (lambda data: data.replace(b"private", b"pirates"), "secret-key does not match"),
        (lambda data: data.replace(b"backup/1", b"backup/2"), "this release reads"),
    ],
)
def test_damage_is_named(backup, tmp_path, damage, cause):
    backup.write_bytes(damage(backup.read_bytes()))
    with pytest.raises(StackError, match=cause):
        archive.unpack(backup, tmp_path)


def test_restoring_a_damaged_archive_creates_nothing(backup, newcomer):
    backup.write_bytes(backup.read_bytes().replace(b"rows", b"cows", 1))
    assert "is damaged" in newcomer.is_refused("restore", backup)
    assert list(newcomer.home.iterdir()) == []


def test_backing_up_a_folder_without_a_database_is_refused(newcomer):
    assert "holds no database" in newcomer.is_refused("backup", "backup.tar")
    assert list(newcomer.home.iterdir()) == []
