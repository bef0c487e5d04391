"""Finding a bot of the user's own by its name, `MODULE:FUNCTION`."""

import sys
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from bots_worker.offline.match import Bot

_homes: dict[str, Path] = {}  # the folder of each top-level module that came in with a bot


class NoSuchBot(ValueError):
    pass


@cache
def entrant(name: str) -> Bot | str:
    """A level stays as it is. A module is a path, or is looked for in the working folder first."""
    place, colon, function = name.rpartition(":")
    if not colon:
        return name
    folder, module = Path.cwd(), place
    if is_path := place.endswith(".py"):
        folder, module = Path(place).resolve().parent, Path(place).resolve().stem
    file = folder / f"{module}.py"
    if is_path and not file.is_file():
        raise NoSuchBot(f"there is no file {place}")
    try:
        with redirect_stdout(sys.stderr):
            loaded = _imported(module, folder)
    except (Exception, SystemExit) as error:
        raise NoSuchBot(f"{place} cannot be imported: {error!r}") from error
    if file.is_file() and getattr(loaded, "__file__", None) != str(file):
        raise NoSuchBot(f"{file.name} has the name of another module, {loaded!r}: rename it")
    if not callable(bot := getattr(loaded, function, None)):
        raise NoSuchBot(f"{place} has no function {function!r}")
    return bot


def _imported(module: str, folder: Path) -> ModuleType:
    """Two versions of a bot have modules of the same names, and each must get its own."""

    def is_here(name: str) -> bool:
        return PathFinder.find_spec(name, [str(folder)]) is not None

    rivals = {name for name, home in _homes.items() if home != folder and is_here(name)}
    for name in [name for name in sys.modules if name.partition(".")[0] in rivals]:
        del sys.modules[name]  # the bot that imported it keeps it
    sys.path.insert(0, str(folder))
    before = set(sys.modules)
    loaded = import_module(module)
    brought = (name for name in sys.modules.keys() - before if "." not in name)
    _homes.update(dict.fromkeys(filter(is_here, brought), folder))
    return loaded
