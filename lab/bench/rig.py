"""A temporary service to measure, which this process can also reach through the models."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module, reload
from unittest import mock

import psutil
from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections

from finalcard.stack.supervisor import Stack, temporary_stack

_FROM_THE_STACK = ("BROKER_URL", "SECRET_KEY", "KEY_FILE", "SIGNING_KEY", "THROTTLE")


@dataclass(frozen=True)
class Rig:
    stack: Stack
    scale: float  # 1 for the published figures; less for a quick check that every part runs
    brief: bool = False  # the full sizes, for a third of the time
    league: tuple[int, int] | None = None  # its programs, and the matches that each plays

    def sized(self, full: int, least: int = 1) -> int:
        return max(least, round(full * self.scale))

    def repeats(self, full: int, least: int = 1) -> int:
        """How many rounds, or seconds, to measure for."""
        return self.sized(round(full / 3) if self.brief else full, least)

    def cpu(self) -> dict[str, float]:
        """CPU seconds so far, by part of the service, with all that it has started."""
        return {name: sum(map(_cpu, pids)) for name, pids in self.stack.pids().items()}

    def cpu_since(self, before: dict[str, float]) -> dict[str, float]:
        return {name: seconds - before[name] for name, seconds in self.cpu().items()}


@contextmanager
def rig(scale: float, brief: bool = False, web_processes: int = 1) -> Iterator[Rig]:
    receivers = {"FINALCARD_WEBHOOK_NETWORKS": "127.0.0.0/8"}
    with (
        temporary_stack(receivers, fsync=True, web_processes=web_processes) as stack,
        attached(stack),
    ):
        yield Rig(stack, scale, brief)


@contextmanager
def attached(stack: Stack) -> Iterator[None]:
    """Gives this process the stack's database, broker and secrets."""
    with mock.patch.dict(os.environ, stack.environment, clear=True):
        theirs = reload(import_module("finalcard.settings"))
    ours = connections[DEFAULT_DB_ALIAS]
    with mock.patch.dict(connections.settings, connections.configure_settings(theirs.DATABASES)):
        connections[DEFAULT_DB_ALIAS] = connections.create_connection(DEFAULT_DB_ALIAS)
        try:
            # `override_settings` cannot go back to having no secret key.
            with mock.patch.dict(vars(settings), {n: getattr(theirs, n) for n in _FROM_THE_STACK}):
                yield
        finally:
            connections[DEFAULT_DB_ALIAS].close()
            connections[DEFAULT_DB_ALIAS] = ours


def _cpu(pid: int) -> float:
    with suppress(psutil.NoSuchProcess):
        return sum(psutil.Process(pid).cpu_times()[:4])  # its own, and that of its ended children
    return 0.0
