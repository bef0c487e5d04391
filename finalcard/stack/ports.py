"""Where and how widely to listen: the options, and whether a port is free."""

import errno
import socket
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable

from finalcard.stack.errors import StackError

LOOPBACK = "127.0.0.1"


def number_up_to(highest: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= highest):
            raise ArgumentTypeError(f"{text!r} is not a number from 1 to {highest}")
        return int(text)

    return number


def add_address_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default=LOOPBACK, help="address to listen on (%(default)s)")
    parser.add_argument(
        "--port", type=number_up_to(65_535), default=8000, help="port to listen on (%(default)s)"
    )


def add_count_argument(parser: ArgumentParser, option: str, meaning: str) -> None:
    parser.add_argument(
        option, type=number_up_to(64), default=1, metavar="N", help=f"{meaning} (1)"
    )


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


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
