"""The backup file: a tar of the database's dump and the secrets, with a checksum of each."""

import hashlib
import json
import shutil
import tarfile
from pathlib import Path

from finalcard.common import compression
from finalcard.stack.errors import StackError
from finalcard.stack.files import private_file
from finalcard.stack.keys import SECRET_KEY_FILE, SIGNING_KEY_FILE

FORMAT = "finalcard-backup/1"
MANIFEST = "manifest.json"
DUMP = "database.dump"
CONTENTS = (SECRET_KEY_FILE, SIGNING_KEY_FILE, DUMP)
SMALL_FILE_BYTES = 1024 * 1024  # The most that anything but the dump may be.


def pack(folder: Path, archive: Path) -> None:
    """Archive the CONTENTS of `folder`."""
    checksums = {name: _checksum(folder / name) for name in CONTENTS}
    (folder / MANIFEST).write_text(json.dumps({"format": FORMAT, "sha256": checksums}))
    with private_file(archive) as file, tarfile.open(fileobj=file, mode="w") as tar:
        for name in (MANIFEST, *CONTENTS):
            (folder / name).chmod(0o600)
            tar.add(folder / name, name)


def unpack(archive: Path, folder: Path) -> None:
    """Put the archive's CONTENTS in `folder`, checked. Its own paths are never followed."""
    try:
        with archive.open("rb") as file:
            if packed := compression.named(file.read(8)):
                raise StackError(f"{archive} is {packed}: unpack it first.")
        with tarfile.open(archive, mode="r:") as tar:
            for name in (MANIFEST, *CONTENTS):
                _extract(tar, name, folder)
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise StackError(f"{archive} is {manifest['format']!r}; this release reads {FORMAT}.")
        for name in CONTENTS:
            if _checksum(folder / name) != manifest["sha256"][name]:
                raise ValueError(f"{name} does not match its checksum")
    except OSError as error:
        raise StackError(f"Cannot unpack {archive}: {error.strerror}.") from error
    except (tarfile.TarError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise StackError(f"{archive} is damaged or is not a backup: {error}.") from error


def _extract(tar: tarfile.TarFile, name: str, folder: Path) -> None:
    member = next((member for member in tar if member.name == name), None)
    if member is None or not member.isfile() or member.issparse():
        raise ValueError(f"it has no {name}")
    if name != DUMP and member.size > SMALL_FILE_BYTES:
        raise ValueError(f"{name} is too large")
    source = tar.extractfile(member)
    assert source is not None
    with (folder / name).open("wb") as target:
        shutil.copyfileobj(source, target)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
