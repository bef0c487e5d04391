"""A filesystem of the run's own, which can be full while the machine's disk is not.

It is a tmpfs in a private user and mount namespace, so making it takes no privilege, nothing else
sees it, and it goes with the process that holds it.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from finalcard.stack.errors import StackError
from finalcard.stack.servers import make_socket_folder, server_account
from lab.faults.sidekick import DONE, Sidekick, sidekick

ROOMY = "2g"  # a limit, not a reservation; a thousand faults fill a third of it
_SCRIPT = f"""
    mount -t tmpfs -o size={ROOMY},mode=700 tmpfs "$0" && echo {DONE} || exit
    while read size; do
        mount -o remount,size="$size" tmpfs "$0" 2>/dev/null && echo {DONE} || echo refused
    done
"""


class Disk:
    def __init__(self, holder: Sidekick, mount_point: Path) -> None:
        self._holder = holder
        self.path = Path(f"/proc/{holder.pid}/root{mount_point}")

    @contextmanager
    def full(self) -> Iterator[None]:
        """Shrinks it to what it holds, and again if more was written meanwhile."""
        if not any(self._holder.order(str(self._used())) == DONE for _try in range(100)):
            raise StackError("The run's filesystem could not be made full.")
        try:
            yield
        finally:
            self._holder.order(ROOMY)

    def _used(self) -> int:
        return max(1, shutil.disk_usage(self.path).used)  # a size of 0 would mean no limit


@contextmanager
def small_disk() -> Iterator[Disk]:
    """It belongs to the account that Postgres runs as."""
    mount_point = make_socket_folder()
    options: dict[str, Any] = {"cwd": "/", "env": {"PATH": os.defpath}}
    if account := server_account():
        options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", _SCRIPT, str(mount_point)]
    try:
        with sidekick(command, **options) as holder:
            yield Disk(holder, mount_point)
    finally:
        mount_point.rmdir()
