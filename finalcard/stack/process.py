"""A child process that can be stopped, killed and restarted, and dies with its launcher."""

import ctypes
import math
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from finalcard.stack.errors import StackError
from finalcard.stack.files import is_full

T = TypeVar("T")

PR_SET_PDEATHSIG = 1
OPEN_FILES = 65_536

_prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
# The death signal fires when the forking *thread* ends, so one lasting thread forks every child.
_launcher = ThreadPoolExecutor(max_workers=1, thread_name_prefix="launcher")


def die_with(parent: int, death_signal: int = signal.SIGKILL) -> None:
    """Have Linux signal this process when its parent ends, even by `kill -9`."""
    if _prctl is not None:
        _prctl(PR_SET_PDEATHSIG, int(death_signal), 0, 0, 0)
    if os.getppid() != parent:
        os._exit(1)


def die_with_uv() -> None:
    """Under `uv run`, the process that people see and kill is uv, which cannot pass on SIGKILL."""
    parent = os.getppid()

    def watch() -> None:
        wait_until(lambda: os.getppid() != parent, math.inf, pause=0.1)
        os.kill(os.getpid(), signal.SIGKILL)

    with suppress(psutil.Error):
        if psutil.Process(parent).name() == "uv":
            threading.Thread(target=watch, name="uv-watcher", daemon=True).start()


@contextmanager
def tidying_on_signals() -> Iterator[None]:
    """Let SIGTERM and SIGHUP unwind the block, as Ctrl-C does, before they end the process."""
    caught = []

    def unwind(number: int, _frame: object) -> None:
        caught.append(number)
        signal.signal(number, signal.SIG_DFL)
        raise SystemExit(128 + number)

    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # Not under nohup, say.
            signal.signal(number, unwind)
    try:
        yield
    finally:
        for caught_number in caught:  # So that whoever sent it sees that it was obeyed.
            signal.raise_signal(caught_number)


def launch(
    command: Sequence[str | Path], death_signal: int = signal.SIGKILL, **options: Any
) -> subprocess.Popen[bytes]:
    """Start a child in a session of its own, so that Ctrl-C reaches the launcher alone."""
    parent = os.getpid()
    options.setdefault("stdin", subprocess.DEVNULL)
    return _launcher.submit(
        lambda: subprocess.Popen(
            command,
            start_new_session=True,
            # Popen calls this after changing user, which would have cleared the signal.
            preexec_fn=lambda: die_with(parent, death_signal),
            **options,
        )
    ).result()


def raise_open_file_limit() -> None:
    """Every open stream is an open file, and the usual limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def wait_until(condition: Callable[[], object], seconds: float, pause: float = 0.02) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(pause)
    return True


def of_each(pids: Iterable[int], ask: Callable[[psutil.Process], T]) -> list[T]:
    """`ask` of each process that is still there: any may have ended since it was listed."""
    answers = []
    for pid in pids:
        with suppress(psutil.NoSuchProcess, ProcessLookupError, FileNotFoundError):
            answers.append(ask(psutil.Process(pid)))
    return answers


class Child:
    """One part of the stack. Its output goes to the file `log`, or else to the launcher's own."""

    stop_signal = signal.SIGTERM
    death_signal = signal.SIGKILL
    start_seconds = 120.0
    stop_seconds = 10.0

    def __init__(self, name: str, log: Path | None) -> None:
        self.name = name
        self.log = log
        self._log_start = 0  # Where this run's output begins.
        self._process: subprocess.Popen[bytes] | None = None

    def spawn(self) -> None:
        """Start the process without waiting for it to answer."""
        raise NotImplementedError

    def answers(self) -> bool:
        return self.running

    def is_cut_off(self) -> bool:
        """Whether it runs where nothing can reach it, so that only a restart will help."""
        return False

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self.running else None

    @property
    def exit_code(self) -> int | None:
        return self._process.poll() if self._process else None

    def pids(self) -> list[int]:
        """The process and all its descendants."""
        if (pid := self.pid) is None:
            return []
        try:
            return [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
        except psutil.NoSuchProcess:
            return []

    def start(self) -> None:
        """Start the process unless it is running, and wait until it answers."""
        if not self.running:
            self.kill()
            self.spawn()
        if not wait_until(lambda: not self.running or self.answers(), self.start_seconds):
            raise StackError(f"{self.name} did not answer within {self.start_seconds:.0f} s.")
        if not self.running:
            raise self.failure()

    def finish(self) -> None:
        """Wait for a process that does one job, and raise its failure."""
        try:
            wait_until(lambda: not self.running, math.inf)
            if self.exit_code != 0:
                raise self.failure()
        finally:
            self.kill()

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.send_signal(self.stop_signal)

    def wait_or_kill(self) -> None:
        try:
            wait_until(lambda: not self.running, self.stop_seconds)
        finally:
            self.kill()

    def stop(self) -> None:
        self.ask_to_stop()
        self.wait_or_kill()

    def kill(self) -> None:
        """`kill -9` the process and its descendants, or what it left behind if it has ended."""
        if self._process is None:
            return
        descendants = self.pids()[1:]  # Postgres's leave the process group.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        of_each(descendants, psutil.Process.kill)
        self._process.wait()
        self._process = None

    def restart(self) -> None:
        self.stop()
        self.start()

    def failure(self) -> StackError:
        """Why the process ended, as far as its log tells."""
        message = f"{self.name} ended with status {self.exit_code}"
        if self.log is None:
            return StackError(f"{message}; its own message is above.")
        if is_full(self.log.parent):  # Then the log could not take the cause.
            return StackError(f"{message}: the disk that holds {self.log.parent} is full.")
        with self.log.open("rb") as file:
            file.seek(max(self._log_start, self.log.stat().st_size - 4096))
            lines = file.read().decode(errors="replace").strip().splitlines()
        causes = [line for line in lines if "FATAL" in line or "error:" in line] or lines or [""]
        return StackError(f"{message}: {causes[-1].strip()} (see {self.log})")

    def _launch(self, command: Sequence[str | Path], **options: Any) -> None:
        with ExitStack() as files:
            if self.log:
                self.log.parent.mkdir(mode=0o700, exist_ok=True)  # Cleared to make room, perhaps.
                output = files.enter_context(self.log.open("ab"))
                self._log_start = output.tell()
                options |= {"stdout": output, "stderr": output}
            try:
                self._process = launch(command, self.death_signal, **options)
            except OSError as error:
                raise StackError(f"Cannot run {command[0]}: {error.strerror}.") from error


def stop_all(children: Sequence[Child]) -> None:
    """Stop them side by side, so that their grace periods overlap."""
    for child in children:
        child.ask_to_stop()
    for child in children:
        child.wait_or_kill()
