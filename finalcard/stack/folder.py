"""The data folder: which one a command means, and which process runs its servers."""

import hashlib
import json
import os
import shutil
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

import platformdirs
import psutil

from finalcard.stack.errors import StackError, say
from finalcard.stack.files import write_private
from finalcard.stack.process import Child, wait_until
from finalcard.stack.servers import SOCKET_PREFIX, USUAL_CONNECTIONS, Servers

INSTALLATION = Path(__file__).resolve().parents[2]

ProcessId = tuple[int, float]  # With its start time, because process ids are used again.


@dataclass(frozen=True)
class Running:
    """What the folder's owner tells other commands."""

    command: str
    owner: ProcessId
    children: list[ProcessId]
    sockets: str
    urls: dict[str, str]  # Empty until the servers are ready.


class DataFolder:
    """Holds the embedded database, the secrets and the servers' logs."""

    def __init__(self, path: str | Path, *, remembered: bool = False) -> None:
        self.path = Path(path).expanduser().resolve()
        self.remembered = remembered
        self.cluster = self.path / "postgres"
        self.backups = self.path / "backups"
        self.migrated_mark = self.path / "migrated"
        self._running = self.path / "running.json"

    @classmethod
    def for_up(cls, option: str | None) -> "DataFolder":
        return cls(option or os.environ.get("FINALCARD_DATA_DIR") or _default_path())

    @classmethod
    def last_used(cls, option: str | None) -> "DataFolder":
        """The folder asked for, or else the one that `up` last ran in."""
        if not (option or os.environ.get("FINALCARD_DATA_DIR")):
            with suppress(OSError):
                last = Path(os.fsdecode(_memory_file().read_bytes()))
                if last.is_absolute() and last.is_dir():
                    return cls(last, remembered=last != _default_path())
        return cls.for_up(option)

    def remember(self) -> None:
        with suppress(OSError):  # A read-only home must not stop the service.
            _memory_file().parent.mkdir(parents=True, exist_ok=True)
            _memory_file().write_bytes(bytes(self.path))

    def announce(self) -> None:
        if self.remembered:
            say(f"Using the data in {self.path}")
            self.remembered = False

    def create(self) -> None:
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
            raise StackError(f"Cannot use {self.path} as the data folder: {cause}.") from error

    @contextmanager
    def lock_file(self, name: str) -> Iterator[IO[str]]:
        self.create()
        try:
            file = (self.path / f"{name}.lock").open("a")
        except OSError as error:
            raise StackError(f"Cannot write to {self.path}: {error.strerror}.") from error
        with file:
            yield file

    def running(self) -> Running | None:
        """The owner's notice, if it is alive."""
        notice = self._read_notice()
        return notice if notice and _find(notice.owner) else None

    def publish(self, command: str, servers: Servers, parts: Sequence[Child], ready: bool) -> None:
        children = []
        for pid in (pid for part in parts for pid in part.pids()):
            with suppress(psutil.NoSuchProcess):
                children.append(_identify(pid))
        urls = servers.environment if ready else {}
        notice = Running(command, _identify(os.getpid()), children, str(servers.sockets), urls)
        write_private(self._running, json.dumps(asdict(notice)))

    @contextmanager
    def servers(self, command: str, connections: int = USUAL_CONNECTIONS) -> Iterator[Servers]:
        """Run the folder's servers. The caller holds the `owner` lock."""
        self.clear_leftovers()
        servers = Servers(
            self.path,
            connections=connections,
            database_url=os.environ.get("DATABASE_URL"),
            broker_url=os.environ.get("BROKER_URL"),
        )
        try:
            self.publish(command, servers, [], ready=False)
            servers.start()
            self.publish(command, servers, servers.embedded, ready=False)
            yield servers
        finally:
            with suppress(OSError):  # On a disk gone read-only, the servers must still stop.
                self._running.unlink()
            servers.stop()

    def _read_notice(self) -> Running | None:
        try:
            return Running(**json.loads(self._running.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def clear_leftovers(self) -> None:
        """After `kill -9`: finish off the last owner's children, and remove its sockets."""
        notice = self._read_notice()
        if notice is None or _find(notice.owner):  # A live owner: this is a copy of its folder.
            return
        for process in filter(None, map(_find, notice.children)):
            with suppress(psutil.Error):
                process.kill()
        wait_until(lambda: not any(map(_find, notice.children)), 10)
        if Path(notice.sockets).name.startswith(SOCKET_PREFIX):
            shutil.rmtree(notice.sockets, ignore_errors=True)


def add_folder_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--data-dir", metavar="DIR", help="the folder of the data and secrets")


def _default_path() -> Path:
    return platformdirs.user_data_path("finalcard").resolve()


def _memory_file() -> Path:
    installation = hashlib.sha256(bytes(INSTALLATION)).hexdigest()[:16]
    return platformdirs.user_state_path("finalcard") / f"last-used-{installation}"


def _identify(pid: int) -> ProcessId:
    return pid, psutil.Process(pid).create_time()


def _find(identity: ProcessId) -> psutil.Process | None:
    pid, started = identity
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        # Start times are worked out from the clock, which may have been nudged since.
        if abs(process.create_time() - started) < 2 and process.status() != psutil.STATUS_ZOMBIE:
            return process
    return None
