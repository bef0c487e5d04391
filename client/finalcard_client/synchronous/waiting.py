"""What threads do in a way of their own. `asynchronous/waiting.py` has the same names."""

from collections.abc import Callable
from operator import call
from threading import Semaphore
from time import sleep

from finalcard_client.types import Command, LegalMove, View

__all__ = ["Bot", "Semaphore", "call", "sleep"]

Bot = Callable[[View], LegalMove | Command]
