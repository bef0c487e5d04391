"""Puts this process's wall clock ahead by the seconds in a file. Its monotonic one runs true.

libfaketime would reach further, but with a true monotonic clock it breaks Python's `time.sleep`.
"""

import os
import threading
import time
from pathlib import Path

import time_machine

LOOK_EVERY = 0.02


class _Clock:
    def __init__(self, switch: Path) -> None:
        self._switch, self._ahead = switch, 0
        self._traveller = time_machine.travel(time.time()).start()
        time.time()  # it ticks from the first reading

    def follow(self) -> None:
        threading.Thread(target=self._follow, name="wrong-clock", daemon=True).start()

    def _wanted(self) -> int:
        try:
            return int(self._switch.read_text())
        except FileNotFoundError:
            return 0

    def _follow(self) -> None:
        while True:
            ahead = self._wanted()
            if ahead != self._ahead:
                self._traveller.shift(ahead - self._ahead)
                self._ahead = ahead
            time.sleep(LOOK_EVERY)


if switch := os.environ.get("FAULTS_CLOCK_SWITCH"):
    _clock = _Clock(Path(switch))
    _clock.follow()
    os.register_at_fork(after_in_child=_clock.follow)
