"""Finding a bot of the user's own by its name, `MODULE:FUNCTION`."""

import sys
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path

from bots_worker.offline.match import Bot


class NoSuchBot(ValueError):
    pass


@cache
def entrant(name: str) -> Bot | str:
    """A level stays as it is. A module is a path, or is looked for in the working folder first."""
    place, colon, function = name.rpartition(":")
    if not colon:
        return name
    folder, module = Path.cwd(), place
    if place.endswith(".py"):
        folder, module = Path(place).resolve().parent, Path(place).stem
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        with redirect_stdout(sys.stderr):
            loaded = import_module(module)
    except (Exception, SystemExit) as error:
        raise NoSuchBot(f"{place} cannot be imported: {error!r}") from error
    if place.endswith(".py") and Path(loaded.__file__ or "").resolve() != Path(place).resolve():
        raise NoSuchBot(f"{place} has the name of another module, {loaded.__file__}: rename it")
    if not callable(bot := getattr(loaded, function, None)):
        raise NoSuchBot(f"{place} has no function {function!r}")
    return bot
