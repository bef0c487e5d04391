"""Each request's id, which its answer and its log lines both carry."""

import os
from contextvars import ContextVar
from typing import Any

HEADER, _KEY = "Request-Id", "finalcard.request_id"

current: ContextVar[str | None] = ContextVar("request_id", default=None)


def of(environ: dict[str, Any]) -> str:
    """Ours alone: one that a client chose could pass for another's in the log."""
    if _KEY not in environ:
        environ[_KEY] = os.urandom(12).hex()
    return environ[_KEY]
