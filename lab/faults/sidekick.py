"""A small process that a fault needs, which takes orders line by line and ends with the run."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from finalcard.stack.process import launch

DONE = "done"


class CannotBeMade(Exception):
    """This machine lacks what a fault needs, so that fault is skipped."""


class Sidekick(NamedTuple):
    pid: int
    order: Callable[[str], str]  # gives its answer: DONE, or what went wrong


@contextmanager
def sidekick(command: Sequence[str], **options: Any) -> Iterator[Sidekick]:
    """`command` prints DONE once it is ready, and one line for each that it reads."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    try:
        process = launch(command, bufsize=0, **options, **pipes)
    except OSError as error:
        raise CannotBeMade(f"{command[0]} cannot be run: {error.strerror}") from None

    def answer() -> str:
        assert process.stdout
        return process.stdout.readline().decode().strip()

    def order(line: str) -> str:
        assert process.stdin
        process.stdin.write(f"{line}\n".encode())
        return answer()

    with process:
        try:
            if (greeting := answer()) != DONE:
                raise CannotBeMade(greeting or f"{command[0]} ended at once")
            yield Sidekick(process.pid, order)
        finally:
            process.kill()
