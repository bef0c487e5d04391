"""Where and how widely to listen: the options, and whether a port is free."""

import errno
import os
import socket
from argparse import ArgumentParser

import psutil

from finalcard.common import variables
from finalcard.common.arguments import whole_number
from finalcard.stack.checks import checked_settings
from finalcard.stack.errors import StackError

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = ("0.0.0.0", "::")


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default=LOOPBACK, help="address to listen on (%(default)s)")
    parser.add_argument(
        "--port", type=whole_number(1, 65_535), default=8000, help="port to listen on (%(default)s)"
    )


def add_count_argument(parser: ArgumentParser, option: str, meaning: str) -> None:
    parser.add_argument(
        option, type=whole_number(1, 64), default=1, metavar="N", help=f"{meaning} (1)"
    )


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def allow_host(asked: str, address: str) -> None:
    """Have the service answer to the names by which it is reached at `address`."""
    if address == LOOPBACK:
        return
    if address not in EVERY_ADDRESS:
        names = [asked, address]
    elif variables.items("FINALCARD_ALLOWED_HOSTS"):
        return
    else:
        names = [socket.gethostname(), f"{socket.gethostname()}.local", *own_addresses()]
    names = [f"[{name}]" if ":" in name else name for name in names]
    allowed = dict.fromkeys([*checked_settings()["ALLOWED_HOSTS"], *names])
    os.environ["FINALCARD_ALLOWED_HOSTS"] = ",".join(allowed)


def own_addresses() -> list[str]:
    found = (each for card in psutil.net_if_addrs().values() for each in card)
    kinds = (socket.AF_INET, socket.AF_INET6)
    # A link-local address ends with its interface, and no browser takes one.
    return [each.address for each in found if each.family in kinds and "%" not in each.address]


def claimable_address(host: str, port: int) -> str:
    """`host` as a numeric address, once `port` is known to be free there.

    The web server itself shares ports, so it would quietly split a taken one's requests.
    """
    host = LOOPBACK if host == "localhost" else host
    try:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((host, port))
            return trial.getsockname()[0]
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise StackError(
                f"Port {port} is already in use; choose another with --port."
            ) from None
        raise StackError(f"Cannot listen on {host} port {port}: {error.strerror}.") from None
