"""Run the whole service until interrupted: Postgres, Valkey, web, workers and scheduler."""

import fcntl
import os
import signal
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from importlib import import_module

from finalcard.stack import fonts, keys, releases, signers, upgrading
from finalcard.stack.checks import checked_settings
from finalcard.stack.environment import URL_NAMES
from finalcard.stack.errors import StackError, cause_of, say
from finalcard.stack.files import try_lock
from finalcard.stack.folder import DataFolder
from finalcard.stack.ports import (
    EVERY_ADDRESS,
    LOOPBACK,
    add_address_arguments,
    add_count_argument,
    allow_host,
    claimable_address,
    own_addresses,
)
from finalcard.stack.process import die_with_uv, raise_open_file_limit, wait_until
from finalcard.stack.servers import USUAL_CONNECTIONS
from finalcard.stack.supervisor import Stack

WATCH_SECONDS = 0.25
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# Database connections: a web process's beside its threads and children, a worker's, and the rest.
WEB_CONNECTIONS, WORKER_CONNECTIONS, OTHER_CONNECTIONS = 16, 3, 30


def add_arguments(parser: ArgumentParser) -> None:
    add_address_arguments(parser)
    add_count_argument(parser, "--web-processes", "processes that serve requests")
    add_count_argument(parser, "--workers", "processes that play the bots")


def run(options: Namespace) -> None:
    folder = DataFolder.for_up(options.data_dir)
    _stop_on_signals()
    die_with_uv()
    raise_open_file_limit()
    with suppress(KeyboardInterrupt), folder.lock_file("owner") as owner:
        if not wait_until(lambda: try_lock(owner.fileno()), 0.5):  # The last may be just ending.
            running = folder.running()
            holder = f"`{running.command}` (process {running.owner[0]})" if running else "a command"
            raise StackError(f"{folder.path} is in use by {holder}; stop it or use --data-dir.")
        folder.clear_leftovers()  # They may still hold the port.
        asked, options.host = options.host, claimable_address(options.host, options.port)
        allow_host(asked, options.host)
        if any(map(os.environ.get, URL_NAMES)):  # The clients it loads are large and slow.
            import_module("finalcard.stack.external").check_servers()
        if not (folder.cluster.exists() or os.environ.get("DATABASE_URL")):
            keys.generate_missing(folder)
        keys.in_use(folder)  # A bad key is refused before anything is fetched or started.
        _serve(folder, options)


def connections_for(web_processes: int, workers: int) -> int:
    settings = checked_settings()
    each_web = settings["WEB_THREADS"] + settings["COSTLY_PROCESSES"] + WEB_CONNECTIONS
    needed = web_processes * each_web + workers * WORKER_CONNECTIONS + OTHER_CONNECTIONS
    return max(USUAL_CONNECTIONS, needed)


def how_to_reach(printed: str, address: str, port: int) -> str | None:
    """For when the address that `up` prints is not the one to open, or not the only one."""
    settings = checked_settings()
    names = [name.lstrip(".") for name in settings["ALLOWED_HOSTS"]]
    if settings["HTTPS"]:
        return f"That address is for your proxy. People open https://{names[0]}"
    if not {"*", printed, f"[{printed}]"}.intersection(names):
        return f"It answers only to FINALCARD_ALLOWED_HOSTS, as in http://{names[0]}:{port}"
    others = [one for one in own_addresses() if one in names and one != LOOPBACK]
    if address in EVERY_ADDRESS and others:
        return "Other devices can open " + " or ".join(f"http://{one}:{port}" for one in others)
    return None


def _serve(folder: DataFolder, options: Namespace) -> None:
    with ExitStack() as running:
        connections = connections_for(options.web_processes, options.workers)
        servers = running.enter_context(folder.servers("up", connections))
        signers.require_known(folder, servers.database_url)
        keys.generate_missing(folder)
        upgrading.prepare(folder, servers)
        fonts.fetch_if_possible()
        stack = Stack(
            servers,
            os.environ | keys.environment(folder),
            host=options.host,
            port=options.port,
            web_processes=options.web_processes,
            workers=options.workers,
        )
        running.enter_context(stack)
        if servers.postgres in servers.embedded:
            folder.migrated_mark.touch()
        if options.data_dir or not os.environ.get("FINALCARD_DATA_DIR"):
            folder.remember()
        publish = partial(folder.publish, "up", servers, list(stack.parts.values()), ready=True)
        publish()
        with suppress(OSError):  # Output that cannot be written is no reason to stop serving.
            print(f"Final Card is running at {stack.url}", flush=True)
            if advice := how_to_reach(stack.web.address[0], options.host, options.port):
                print(advice, flush=True)
            print(f"Its data is in {folder.path}. Ctrl-C stops it.", flush=True)
        try:
            _watch(stack, publish)
        except StackError:
            stack.stop()
            with folder.lock_file("guests") as guests:  # `migrate` may be using these servers.
                fcntl.flock(guests, fcntl.LOCK_EX)
            raise


def _watch(stack: Stack, publish: Callable[[], None]) -> None:
    """Restart what ends, and record the new processes as soon as the disk allows it."""
    unpublished, complaint = False, ""
    while True:
        time.sleep(WATCH_SECONDS)
        if any(role.exit_code == 1 for role in stack.roles):  # Starting it again may not help.
            releases.check(stack.servers.database_url)
        if not (stack.revive() or unpublished):
            continue
        try:
            publish()
        except OSError as error:
            if complaint != error.strerror:
                say(f"Cannot write to the data folder: {cause_of(error)}; trying until it can.")
            unpublished, complaint = True, error.strerror or ""
        else:
            if unpublished:
                say("The data folder can be written to again.")
            unpublished, complaint = False, ""


def _stop_on_signals() -> None:
    def interrupt(*_: object) -> None:
        for number in STOP_SIGNALS:  # A second Ctrl-C must not cut the tidying short.
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, interrupt)
