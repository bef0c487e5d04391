"""How this package talks to the operator."""

import errno
import sys
from contextlib import suppress

# Failures of the machine, and not of this program, which a traceback would only bury.
MACHINE_FAULTS = {
    *(errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO, errno.EACCES),
    *(errno.EPERM, errno.EMFILE, errno.ENFILE, errno.ENOMEM),
}


class StackError(Exception):
    """Something an operator can put right. Its message is one line that names the cause."""


def say(message: str) -> None:
    """A remark on standard error, which leaves a command's own output fit for piping."""
    with suppress(OSError):  # It may lead to a full disk, or to a reader that has gone.
        print(message, file=sys.stderr, flush=True)


def cause_of(error: OSError) -> str:
    where = f" ({error.filename})" if error.filename else ""
    return f"{error.strerror or error}{where}"
