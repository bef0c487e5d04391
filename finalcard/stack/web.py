"""Serve the API, the streams and the pages."""

import os
import signal
from argparse import ArgumentParser, Namespace
from functools import partial
from importlib import import_module
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces, Loops
from granian.log import LogLevels

from finalcard.stack import releases
from finalcard.stack.environment import service_environment
from finalcard.stack.folder import DataFolder
from finalcard.stack.ports import (
    add_address_arguments,
    add_count_argument,
    allow_host,
    claimable_address,
)
from finalcard.stack.process import die_with, raise_open_file_limit

CONNECTIONS_PER_PROCESS = 30_000
SUPERSEDED = signal.SIGUSR1  # From a serving process, which would otherwise only be replaced.
GRACE_SECONDS = 2  # For requests in flight. A stream never ends by itself; its client reconnects.

# The server's own few messages, in the same shape as the service's.
LOGGING = {
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(process)s %(message)s",
            "timestamp": True,
        }
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "loggers": {"_granian": {"handlers": ["console"], "propagate": False}},
}


def add_arguments(parser: ArgumentParser) -> None:
    add_address_arguments(parser)
    add_count_argument(parser, "--processes", "processes that serve requests")


def run(options: Namespace) -> None:
    host = claimable_address(options.host, options.port)
    allow_host(options.host, host)
    raise_open_file_limit()
    folder = DataFolder.last_used(options.data_dir)
    with service_environment(folder, "web", serving=True) as environment:
        os.environ.update(environment)
        releases.check(environment["DATABASE_URL"])
        signal.signal(SUPERSEDED, lambda *_: os._exit(1))
        server = Granian(
            "finalcard.asgi",
            address=host,
            port=options.port,
            interface=Interfaces.ASGI,
            loop=Loops.uvloop,
            workers=options.processes,
            http=HTTPModes.http1,  # Allowing HTTP/2 too costs 12 kB a stream; a proxy adds it.
            websockets=False,
            backlog=4096,
            backpressure=CONNECTIONS_PER_PROCESS,
            workers_kill_timeout=GRACE_SECONDS,
            respawn_failed_workers=True,
            log_level=LogLevels.error,
            log_dictconfig=LOGGING,
        )
        server.serve(target_loader=partial(load_application, os.getpid()))


def load_application(parent: int, module: str) -> Any:
    """Runs in each serving process, so the parent never loads Django."""
    die_with(parent)
    releases.watch(os.environ["DATABASE_URL"], partial(os.kill, parent, SUPERSEDED))
    return import_module(module).application
