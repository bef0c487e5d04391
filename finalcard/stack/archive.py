"""The backup file: a tar of the database's dump and the secrets, with a checksum of each."""

import hashlib
import json
import shutil
import tarfile
import time
from io import SEEK_END, BytesIO
from pathlib import Path
from typing import BinaryIO

from finalcard.common import compression
from finalcard.stack.errors import StackError
from finalcard.stack.files import private_file
from finalcard.stack.keys import SECRET_KEY_FILE, SIGNING_KEY_FILE

FORMAT = "finalcard-backup/1"
MANIFEST = "manifest.json"
DUMP = "database.dump"
SECRETS = (SECRET_KEY_FILE, SIGNING_KEY_FILE)
SMALL_FILE_BYTES = 1024 * 1024  # The most that anything but the dump may be.


def pack(archive: Path, secrets: dict[str, str], dump: BinaryIO) -> None:
    # The secrets go last, so that a draft which a kill leaves behind is unlikely to have them.
    files = {DUMP: dump} | {name: BytesIO(f"{secrets[name]}\n".encode()) for name in SECRETS}
    checksums = {name: _checksum(file) for name, file in files.items()}
    manifest = BytesIO(json.dumps({"format": FORMAT, "sha256": checksums}).encode())
    with private_file(archive) as target, tarfile.open(fileobj=target, mode="w") as tar:
        for name, file in ({MANIFEST: manifest} | files).items():
            member = tarfile.TarInfo(name)
            member.mode, member.mtime, member.size = 0o600, int(time.time()), file.seek(0, SEEK_END)
            file.seek(0)
            tar.addfile(member, file)


def unpack(archive: Path, dump: BinaryIO) -> dict[str, str]:
    """Write the dump to `dump`, and give the secrets, all checked. `archive` may be a pipe."""
    small = {name: BytesIO() for name in (MANIFEST, *SECRETS)}
    files: dict[str, BinaryIO] = {DUMP: dump, **small}
    try:
        with archive.open("rb") as source:
            if packed := compression.named(source.peek(8)[:8]):
                raise StackError(f"{archive} is {packed}: unpack it first.")
            _extract(source, files)
        manifest = json.loads(small[MANIFEST].getvalue())
        if manifest["format"] != FORMAT:
            raise StackError(f"{archive} is {manifest['format']!r}; this release reads {FORMAT}.")
        for name in (*SECRETS, DUMP):
            if _checksum(files[name]) != manifest["sha256"][name]:
                raise ValueError(f"{name} does not match its checksum")
        return {name: small[name].getvalue().decode().strip() for name in SECRETS}
    except OSError as error:
        raise StackError(f"Cannot unpack {archive}: {error.strerror}.") from error
    except (tarfile.TarError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise StackError(f"{archive} is damaged or is not a backup: {error}.") from error


def _extract(source: BinaryIO, files: dict[str, BinaryIO]) -> None:
    """The archive's own paths are never followed."""
    wanted = dict(files)
    with tarfile.open(fileobj=source, mode="r|") as tar:
        for member in tar:
            if member.name not in wanted or not member.isfile() or member.issparse():
                continue
            if member.name != DUMP and member.size > SMALL_FILE_BYTES:
                raise ValueError(f"{member.name} is too large")
            content = tar.extractfile(member)
            assert content is not None
            shutil.copyfileobj(content, wanted.pop(member.name))
    if wanted:
        raise ValueError(f"it has no {next(iter(wanted))}")


def _checksum(file: BinaryIO) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[arg-type]
