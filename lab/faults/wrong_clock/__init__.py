"""A wall clock for the service's Python processes alone. The machine's is never set."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from lab.faults.sidekick import CannotBeMade


class WrongClock:
    def __init__(self, folder: Path) -> None:
        if not find_spec("time_machine"):
            raise CannotBeMade("time-machine, of the `bench` extra, is not installed")
        self._switch = folder / "clock-is-fast"

    def given_to(self, environment: Mapping[str, str]) -> dict[str, str]:
        """Python runs the `sitecustomize` beside this file as it starts."""
        paths = filter(None, [environment.get("PYTHONPATH"), str(Path(__file__).parent)])
        ours = {"PYTHONPATH": os.pathsep.join(paths), "FAULTS_CLOCK_SWITCH": str(self._switch)}
        return {**environment, **ours}

    def put_ahead(self, seconds: int) -> None:
        written = self._switch.with_suffix(".new")
        written.write_text(str(seconds))
        written.replace(self._switch)  # so that it is never read half written

    @contextmanager
    def an_hour_fast(self) -> Iterator[None]:
        self.put_ahead(3600)
        try:
            yield
        finally:
            self._switch.unlink()
