"""The embedded Postgres and Valkey, which listen on Unix sockets in a private folder."""

import os
import pwd
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from finalcard.stack.errors import StackError
from finalcard.stack.files import try_lock
from finalcard.stack.process import Child, stop_all, wait_until
from finalcard.stack.programs import POSTGRES_MAJOR, cache_folder, program

DATABASE = ROLE = "finalcard"
POSTGRES_PORT = 5432  # Only names the socket; nothing listens on TCP.
SOCKET_PREFIX = "finalcard-sockets-"
USUAL_CONNECTIONS = 200
POSTGRES_SETTINGS = {
    "listen_addresses": "",
    "port": str(POSTGRES_PORT),
    "jit": "off",
    # Not in /dev/shm, which systemd's RemoveIPC empties at logout. Files are the overflow for what
    # is set aside at the start, which costs nothing until it is used.
    "min_dynamic_shared_memory": "64MB",
    "dynamic_shared_memory_type": "mmap",
    "timezone": "UTC",
    "log_timezone": "UTC",
    "log_checkpoints": "off",
    # A failed statement and its details can quote seeds and hands.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}
WITHOUT_FSYNC = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}


def server_account() -> pwd.struct_passwd | None:
    """Who runs the servers when we are root, whom Postgres refuses."""
    return pwd.getpwnam("nobody") if os.geteuid() == 0 else None


def make_socket_folder() -> Path:
    # Not the data folder, nor TMPDIR: a socket's path stops at 107 bytes.
    parent = "/tmp" if os.access("/tmp", os.W_OK) else None
    folder = Path(tempfile.mkdtemp(prefix=SOCKET_PREFIX, dir=parent))
    _hand_over(folder)
    return folder


def is_embedded(url: str) -> bool:
    return f"/{SOCKET_PREFIX}" in url


def drop_libpq_variables(database_url: str) -> None:
    """PGPORT, PGSSLMODE and their kin are meant for another server than the embedded one.

    libpq reads them from the environment, in this process and in those that it starts.
    """
    if is_embedded(database_url):
        for name in [name for name in os.environ if name.startswith("PG")]:
            del os.environ[name]


def _hand_over(path: Path) -> None:
    if account := server_account():
        os.chown(path, account.pw_uid, account.pw_gid, follow_symlinks=False)


class Server(Child):
    """A fetched program, run without root's powers or the launcher's secrets."""

    socket: Path

    def is_cut_off(self) -> bool:
        return self.running and not os.path.lexists(self.socket)

    def _restore_socket_folder(self) -> None:
        """Somebody may have emptied /tmp, as people do when a disk is full."""
        folder, account = self.socket.parent, server_account()
        with suppress(FileExistsError):
            folder.mkdir(mode=0o700)
            _hand_over(folder)
        if folder.lstat().st_uid not in (os.geteuid(), account and account.pw_uid):
            raise StackError(f"{folder} now belongs to another user; start the service again.")

    def _run(self, name: str, *arguments: str, **options: Any) -> None:
        if account := server_account():
            options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        command = [str(program(name)), *arguments]
        environment = {"LC_ALL": "C", "PATH": os.defpath, "TZ": "UTC"}
        try:
            self._launch(command, cwd="/", env=environment, **options)
        except StackError as error:
            if account and isinstance(error.__cause__, PermissionError):
                raise StackError(
                    f"{self.name} runs as {account.pw_name}, who cannot run programs in "
                    f"{cache_folder()}. Set FINALCARD_CACHE_DIR to a folder open to all."
                ) from error
            raise


class Postgres(Server):
    """A cluster in the folder `data`, created on the first start."""

    stop_signal = signal.SIGINT  # Fast shutdown: does not wait for clients.
    death_signal = signal.SIGQUIT  # Immediate shutdown: takes its backends along.
    stop_seconds = 60.0

    def __init__(
        self,
        data: Path,
        sockets: Path,
        log: Path | None = None,
        *,
        fsync: bool = True,
        connections: int = USUAL_CONNECTIONS,
    ) -> None:
        super().__init__("postgres", log)
        self.data = data
        self.sockets = sockets
        self.socket = sockets / f".s.PGSQL.{POSTGRES_PORT}"
        self.fsync = fsync
        self.connections = connections

    @property
    def url(self) -> str:
        """For DATABASE_URL."""
        return f"postgres://{ROLE}@/{quote(str(self.sockets))}/{DATABASE}"

    @property
    def conninfo(self) -> str:
        """For psycopg and Postgres's own tools, which do not read a socket's URL as Django does."""
        return f"postgres://{ROLE}@{quote(str(self.sockets), safe='')}:{POSTGRES_PORT}/{DATABASE}"

    def spawn(self) -> None:
        if not self.data.exists():
            self._create_cluster()
        self._check_owner()
        self._check_version()
        self._restore_socket_folder()
        settings = POSTGRES_SETTINGS | ({} if self.fsync else WITHOUT_FSYNC)
        settings["max_connections"] = str(self.connections)
        settings["unix_socket_directories"] = f'"{self.sockets}"'
        with self._claim(self.data) as (path, descriptor):
            # After a crash these may name a process id that something else now has.
            (self.data / "postmaster.pid").unlink(missing_ok=True)
            Path(f"{self.socket}.lock").unlink(missing_ok=True)
            options = [f"--{name}={value}" for name, value in settings.items()]
            self._run("postgres", "-D", path, *options, pass_fds=[descriptor])

    def answers(self) -> bool:
        # The last line of this file is the server's state; `pg_ctl --wait` reads it too.
        try:
            return (self.data / "postmaster.pid").read_bytes().split()[-1:] == [b"ready"]
        except FileNotFoundError:
            return False

    def _create_cluster(self) -> None:
        # Built aside, so that an interrupted first run leaves no half-made cluster.
        draft = self.data.with_name(f"{self.data.name}.new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700, parents=True)
        _hand_over(draft)
        with self._claim(draft) as (path, descriptor), tempfile.TemporaryFile() as sql:
            self._run_to_end(
                "initdb",
                f"--pgdata={path}",
                f"--username={ROLE}",
                "--auth-local=trust",  # The socket's folder is the guard.
                "--auth-host=reject",
                "--encoding=UTF8",
                "--locale=C",
                "--locale-provider=builtin",
                "--builtin-locale=C.UTF-8",
                "--no-instructions",
                *([] if self.fsync else ["--no-sync"]),
                pass_fds=[descriptor],
            )
            sql.write(f"CREATE DATABASE {DATABASE}\n".encode())
            sql.seek(0)
            options = ["--exit_on_error=on", f"--fsync={self.fsync}", "-D", path, "postgres"]
            self._run_to_end("postgres", "--single", *options, stdin=sql, pass_fds=[descriptor])
        draft.rename(self.data)

    def _run_to_end(self, name: str, *arguments: str, **options: Any) -> None:
        self._run(name, *arguments, **options)
        self.finish()

    def _check_owner(self) -> None:
        account = server_account()
        owner = self.data.stat().st_uid
        if account and owner == 0:  # Copied or unpacked by root.
            for path in [*self.data.rglob("*"), self.data]:
                _hand_over(path)
        elif owner != (account.pw_uid if account else os.geteuid()):
            raise StackError(f"{self.data} belongs to user {owner}; run as that user.")

    def _check_version(self) -> None:
        try:
            major = (self.data / "PG_VERSION").read_text().strip()
        except FileNotFoundError:
            raise StackError(f"{self.data} exists but is not a Postgres cluster.") from None
        if major != str(POSTGRES_MAJOR):
            raise StackError(
                f"{self.data} was made by Postgres {major}, and this release runs "
                f"{POSTGRES_MAJOR}: back it up with the release that made it, then restore."
            )

    @contextmanager
    def _claim(self, folder: Path) -> Iterator[tuple[str, int]]:
        """Lock `folder`, and give its path for Postgres and the descriptor to pass along.

        Every Postgres process inherits the lock, so it is free only when the last has gone. The
        descriptor also lets `nobody` into a folder whose parents only root may cross.
        """
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            if not wait_until(lambda: try_lock(descriptor), 30):
                raise StackError(f"Another Postgres is still using {folder}.")
            through_descriptor = server_account() and sys.platform == "linux"
            yield f"/proc/self/fd/{descriptor}" if through_descriptor else str(folder), descriptor
        finally:
            os.close(descriptor)


class Valkey(Server):
    """The broker. It holds only hints, so it keeps nothing on disk."""

    def __init__(self, sockets: Path, log: Path | None = None) -> None:
        super().__init__("valkey", log)
        self.socket = sockets / "valkey.sock"

    @property
    def url(self) -> str:
        return f"unix://{self.socket}"

    def spawn(self) -> None:
        self._restore_socket_folder()
        settings = {
            "port": "0",
            "unixsocket": str(self.socket),
            "unixsocketperm": "700",
            "dir": str(self.socket.parent),
            "save": "",
            "appendonly": "no",
            "loglevel": "warning",
        }
        options = [word for name, value in settings.items() for word in (f"--{name}", value)]
        self._run("valkey-server", *options)

    def answers(self) -> bool:
        try:
            return self._ask("PING") == b"+PONG"
        except OSError:
            return False

    def flush(self) -> None:
        """Drop every queued task and every other key."""
        if (reply := self._ask("FLUSHALL")) != b"+OK":
            raise StackError(f"valkey refused to flush: {reply.decode()}")

    def _ask(self, command: str) -> bytes:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(5)
            connection.connect(str(self.socket))
            connection.sendall(f"{command}\r\n".encode())
            return connection.recv(256).strip()


class Servers:
    """Both servers for one folder, as a context manager. A URL replaces its embedded server."""

    def __init__(
        self,
        folder: Path,
        *,
        fsync: bool = True,
        connections: int = USUAL_CONNECTIONS,
        database_url: str | None = None,
        broker_url: str | None = None,
    ) -> None:
        logs = folder / "logs"
        logs.mkdir(mode=0o700, exist_ok=True)
        self.sockets = make_socket_folder()
        self.postgres = Postgres(
            folder / "postgres",
            self.sockets,
            logs / "postgres.log",
            fsync=fsync,
            connections=connections,
        )
        self.valkey = Valkey(self.sockets, logs / "valkey.log")
        self.database_url = database_url or self.postgres.url
        self.broker_url = broker_url or self.valkey.url
        self.embedded: list[Child] = [
            *([] if database_url else [self.postgres]),
            *([] if broker_url else [self.valkey]),
        ]

    @property
    def environment(self) -> dict[str, str]:
        return {"DATABASE_URL": self.database_url, "BROKER_URL": self.broker_url}

    def start(self) -> None:
        drop_libpq_variables(self.database_url)
        for server in self.embedded:
            server.start()

    def stop(self) -> None:
        stop_all(self.embedded)
        shutil.rmtree(self.sockets, ignore_errors=True)

    def __enter__(self) -> "Servers":
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
