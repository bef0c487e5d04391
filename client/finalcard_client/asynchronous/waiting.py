"""What asyncio does in a way of its own. `synchronous/waiting.py` has the same names."""

from asyncio import Semaphore, sleep
from collections.abc import Awaitable, Callable
from inspect import isawaitable
from typing import Any

from finalcard_client.types import Command, LegalMove, View

__all__ = ["Bot", "Semaphore", "call", "sleep"]

Bot = Callable[[View], LegalMove | Command | Awaitable[LegalMove | Command]]


async def call(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function of the user's, which may be `async` or not."""
    result = function(*arguments)
    return await result if isawaitable(result) else result
