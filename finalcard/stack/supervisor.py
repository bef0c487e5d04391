"""A whole running service, whose parts can each be watched, killed and restarted."""

import http.client
import os
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from finalcard.stack import keys
from finalcard.stack.errors import StackError, cause_of, say
from finalcard.stack.files import write_private
from finalcard.stack.ports import LOOPBACK, free_port
from finalcard.stack.process import Child, raise_open_file_limit, stop_all, wait_until
from finalcard.stack.roles import Role, Web, migrate
from finalcard.stack.servers import Servers

HEALTHY_SECONDS = 180
LONGEST_PAUSE_SECONDS = 30


class Stack:
    """Web, workers and scheduler over running `servers`, as a context manager.

    `parts` has every process by name: postgres, valkey, web, worker-1…, reviews and scheduler.
    With `logs`, each writes to a file in that folder instead of to this process's output.
    """

    def __init__(
        self,
        servers: Servers,
        environment: Mapping[str, str],
        *,
        port: int,
        host: str = LOOPBACK,
        web_processes: int = 1,
        workers: int = 1,
        logs: Path | None = None,
    ) -> None:
        self.servers = servers
        self.environment = {**environment, **servers.environment}
        self.logs = logs
        self.web = Web(host, port, web_processes, self.environment, self._log("web"))
        self.workers = [self.role(f"worker-{n + 1}", "worker") for n in range(workers)]
        self.reviews = self.role("reviews", "worker", "--reviews")
        self.scheduler = self.role("scheduler", "scheduler")
        self.roles = [self.web, *self.workers, self.reviews, self.scheduler]
        self.parts: dict[str, Child] = {p.name: p for p in [*servers.embedded, *self.roles]}
        self._revivals: dict[str, tuple[float, float]] = {}

    @property
    def url(self) -> str:
        return self.web.url

    def role(self, name: str, *arguments: str) -> Role:
        """A command of this service, not yet started."""
        return Role(name, arguments, self.environment, self._log(name))

    def pids(self) -> dict[str, list[int]]:
        return {name: part.pids() for name, part in self.parts.items()}

    def start(self) -> None:
        raise_open_file_limit()
        migrate(self.environment, self._log("migrate"))
        for role in self.roles:
            role.spawn()
        self.wait_until_healthy()

    def stop(self) -> None:
        stop_all(self.roles)

    def is_healthy(self) -> bool:
        return self._health()[0] == 200

    def wait_until_healthy(self, seconds: float = HEALTHY_SECONDS) -> None:
        status, text = 0, ""

        def settled() -> bool:
            nonlocal status, text
            for part in self.parts.values():
                if not part.running:
                    raise part.failure()
            status, text = self._health()
            return 0 < status < 500  # Waiting will not cure a redirect or a refusal.

        wait_until(settled, seconds, pause=0.1)
        if status != 200:
            raise StackError(f"The service did not become healthy: /healthz says {status} {text}")

    def revive(self) -> bool:
        """Restart the parts that have ended, more slowly each time; say whether any was."""
        revived = False
        for name, part in self.parts.items():
            if part.is_cut_off():
                say(f"{name}'s socket has been removed; stopping it")
                part.stop()
            now = time.monotonic()
            due, pause = self._revivals.get(name, (0.0, 0.0))
            if part.running or now < due:
                continue
            keeps_failing = pause > 0 and now < due + LONGEST_PAUSE_SECONDS
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS) if keeps_failing else 1.0
            self._revivals[name] = (now + pause, pause)
            ended = "is down" if part.exit_code is None else f"ended with status {part.exit_code}"
            say(f"{name} {ended}; starting it again")
            try:
                part.start()
            except StackError as error:
                say(str(error))
            except OSError as error:
                say(f"Cannot start {name}: {cause_of(error)}")
            revived = True
        return revived

    def _health(self) -> tuple[int, str]:
        try:
            with closing(http.client.HTTPConnection(*self.web.address, timeout=10)) as connection:
                connection.request("GET", "/healthz", headers={"Host": self._allowed_host()})
                reply = connection.getresponse()
                return reply.status, " ".join(reply.read(300).decode(errors="replace").split())
        except (OSError, http.client.HTTPException) as error:
            return 0, str(error)

    def _allowed_host(self) -> str:
        first = self.environment.get("FINALCARD_ALLOWED_HOSTS", "").split(",")[0]
        return first.strip(" .*") or "localhost"

    def _log(self, name: str) -> Path | None:
        return self.logs / f"{name}.log" if self.logs else None

    def __enter__(self) -> "Stack":
        try:
            self.start()
        except BaseException:
            self.stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


@contextmanager
def temporary_stack(
    settings: Mapping[str, str] | None = None,
    *,
    fsync: bool = True,
    web_processes: int = 1,
    workers: int = 1,
    cluster: Path | None = None,
) -> Iterator[Stack]:
    """A healthy service on a free loopback port, with new data and secrets, removed afterwards.

    It ignores this process's own FINALCARD_ variables and takes `settings` instead. Nothing
    restarts a killed part but its `start()`. Postgres starts from a copy of `cluster`, if given.
    """
    with tempfile.TemporaryDirectory(prefix="finalcard-") as name:
        folder = Path(name)
        secrets = keys.new_secrets()
        write_private(folder / keys.SIGNING_KEY_FILE, secrets[keys.SIGNING_KEY_FILE])
        environment = {
            **{key: value for key, value in os.environ.items() if not key.startswith("FINALCARD_")},
            "PYTHONDONTWRITEBYTECODE": "",  # Or every start and restart compiles every library.
            "DJANGO_SETTINGS_MODULE": "finalcard.settings",
            "FINALCARD_SECRET_KEY": secrets[keys.SECRET_KEY_FILE],
            "FINALCARD_KEY_FILE": str(folder / keys.SIGNING_KEY_FILE),
            **(settings or {}),
        }
        servers = Servers(folder, fsync=fsync)
        if cluster:
            shutil.copytree(cluster, servers.postgres.data)
        with (
            servers,
            Stack(
                servers,
                environment,
                port=free_port(),
                web_processes=web_processes,
                workers=workers,
                logs=folder / "logs",
            ) as stack,
        ):
            yield stack
