"""The service's own processes: web, worker, scheduler and one-off commands."""

import os
import socket
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from finalcard.stack.folder import INSTALLATION
from finalcard.stack.process import Child


class Role(Child):
    """`finalcard ARGUMENTS`, run by this interpreter with exactly the variables given."""

    def __init__(
        self,
        name: str,
        arguments: Sequence[str],
        environment: Mapping[str, str],
        log: Path | None = None,
    ) -> None:
        super().__init__(name, log)
        # -P keeps the working folder, and whatever it holds, off the import path.
        self.command = [sys.executable, "-P", "-m", "finalcard", *arguments]
        self.environment = {**environment, "PYTHONUNBUFFERED": "1"}
        if (INSTALLATION / "manage.py").exists():  # A checkout need not be installed.
            paths = filter(None, [str(INSTALLATION), environment.get("PYTHONPATH")])
            self.environment["PYTHONPATH"] = os.pathsep.join(paths)

    def spawn(self) -> None:
        self._launch(self.command, env=self.environment)


class Web(Role):
    def __init__(
        self,
        host: str,
        port: int,
        processes: int,
        environment: Mapping[str, str],
        log: Path | None = None,
    ) -> None:
        arguments = ["web", f"--host={host}", f"--port={port}", f"--processes={processes}"]
        super().__init__("web", arguments, environment, log)
        self.address = ({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)

    @property
    def url(self) -> str:
        host, port = self.address
        return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"

    def answers(self) -> bool:
        try:
            socket.create_connection(self.address, timeout=1).close()
        except OSError:
            return False
        return True


def migrate(environment: Mapping[str, str], log: Path | None = None) -> None:
    arguments = ["migrate", "--no-input", "--skip-checks", "--verbosity=0"]
    migration = Role("migrate", arguments, environment, log)
    migration.spawn()
    migration.finish()
