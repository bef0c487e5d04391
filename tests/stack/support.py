"""Runs the real command line as a user with an empty home would, and plays over HTTP."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress

import httpx
import psutil

from finalcard.stack.folder import INSTALLATION
from finalcard.stack.ports import free_port
from finalcard.stack.process import launch, wait_until
from finalcard.stack.programs import cache_folder

PATIENCE = 180
# Nothing here is HTTPS, and loading the certificates would cost each request 30 ms.
DIRECT = {"trust_env": False, "verify": False}
MANAGE = [sys.executable, str(INSTALLATION / "manage.py")]


class User:
    def __init__(self, home, manage=MANAGE):
        self.home, self.manage = home, manage
        ours = ("FINALCARD_", "DJANGO_", "XDG_", "DATABASE_URL", "BROKER_URL")
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith(ours)},
            "HOME": str(home),
            "PYTHONDONTWRITEBYTECODE": "",  # Or every command compiles every library.
            "FINALCARD_CACHE_DIR": str(cache_folder()),
        }

    def run(self, *arguments, **variables):
        return subprocess.run(
            [*self.manage, *map(str, arguments)],
            env=self.environment | {name: str(value) for name, value in variables.items()},
            cwd=self.home,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def succeeds(self, *arguments, **variables):
        result = self.run(*arguments, **variables)
        assert result.returncode == 0, result.stderr
        return result

    def is_refused(self, *arguments, **variables):
        """The one-line cause, after any remarks on what was being done."""
        result = self.run(*arguments, **variables)
        *remarks, cause = result.stderr.splitlines()
        assert result.returncode == 1, result.stderr
        assert all(line.startswith(("Fetching ", "Using ")) for line in remarks), result.stderr
        assert cause.startswith("Error: ")
        return cause


class Up:
    """`manage.py up` on one folder and port, which can be started again and again."""

    def __init__(self, user, folder):
        self.user = user
        self.folder = folder
        self.port = free_port()
        self.output = user.home / "up.txt"
        self.process = None
        self.wrapper = []  # A command that ends by running `up` in its own place.

    def start(self):
        if self.process and self.process.poll() is None:
            return self
        where = ["--port", str(self.port), "--data-dir", str(self.folder)]
        command = [*self.user.manage, "up", *where]
        with self.output.open("w") as output:
            self.process = launch(
                [*self.wrapper, *command],
                env=self.user.environment,
                stdout=output,
                stderr=output,
            )
        wait_until(lambda: self.url or self.process.poll() is not None, PATIENCE)
        assert self.url, self.output.read_text()
        return self

    @property
    def url(self):
        found = re.search(r"running at (http://\S+)\n", self.output.read_text())
        return found and found[1]

    def parts(self):
        return psutil.Process(self.process.pid).children()

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def end(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)


def on_a_small_disk(folder, size):
    """A wrapper whose command alone sees such a disk at `folder`; empty if none can be mounted."""
    rights = ["--map-current-user", "--keep-caps"] if os.geteuid() else []
    mount = f'mount -t tmpfs -o size={size} none "$0" && exec "$@"'
    wrapper = ["unshare", "--mount", *rights, "sh", "-c", mount, str(folder)]
    if shutil.which("unshare") and not subprocess.run([*wrapper, "true"]).returncode:
        return wrapper
    return []


def alive(processes):
    living = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


def is_healthy(url):
    with suppress(httpx.TransportError):
        return httpx.get(f"{url}/healthz", **DIRECT).status_code == 200
    return False


class Guest:
    """A player who keeps their token when they move to another address."""

    def __init__(self, url):
        self.url = url
        self.headers = {"Host": "localhost"}
        self.headers["Authorization"] = f"Bearer {self.post('/guests', {})['token']}"

    def send(self, method, path, body=None, url=None, headers=None):
        return httpx.request(
            method,
            f"{url or self.url}/api/v1{path}",
            json=body,
            headers=self.headers | (headers or {}),
            timeout=PATIENCE,
            **DIRECT,
        )

    def get(self, path, **options):
        return self.send("GET", path, **options).raise_for_status().json()

    def post(self, path, body, **options):
        return self.send("POST", path, body, **options).raise_for_status().json()

    def stream(self, match, url=None):
        address = f"{url or self.url}/api/v1/matches/{match}/stream"
        return httpx.stream("GET", address, headers=self.headers, timeout=PATIENCE, **DIRECT)

    def start_waiting_match(self):
        """The view of a match that stays as it is until this guest moves."""
        return self.post("/matches", {"seats": [{"kind": "human"}] * 2, "seed": "01" * 32})

    def start_bot_match(self):
        seats = [{"kind": "bot", "level": "casual"}] * 2
        table = {"seats": seats, "bot_delay_ms": 0, "options": {"target_score": 0}}
        return self.post("/matches", table | {"seed": "02" * 32})["id"]

    def export_once_finished(self, match):
        def finished():
            return self.get(f"/matches/{match}")["status"] == "finished"

        assert wait_until(finished, PATIENCE, pause=0.25)
        return self.get(f"/matches/{match}/export")
