"""What `verify` and `watch_ledger` are handed on the command line."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from django.core.management.base import CommandError

from replays.reading import Unreadable

T = TypeVar("T")


def public_key(text: str) -> str:
    if not re.fullmatch("[0-9a-f]{64}", key := text.strip().lower()):
        raise ArgumentTypeError("a key is 64 hex digits")
    return key


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Says which file a refusal is about."""
    try:
        yield
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except Unreadable as error:
        raise CommandError(f"{path}: {error}") from None


def read_file(read: Callable[[Path], T], path: Path) -> T:
    with naming(path):
        return read(path)
