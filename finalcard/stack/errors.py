"""How this package talks to the operator."""

import sys


class StackError(Exception):
    """Something an operator can put right. Its message is one line that names the cause."""


def say(message: str) -> None:
    """A remark on standard error, which leaves a command's own output fit for piping."""
    print(message, file=sys.stderr, flush=True)
