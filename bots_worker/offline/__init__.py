"""Matches with no database, settings or server. See docs/offline.md."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bots_worker.offline import match, saving
from bots_worker.offline.match import Bot, BotFailed
from finalcard.engine.options import DEFAULT_RULESET
from finalcard.engine.view import View

if TYPE_CHECKING:
    from bots_worker.offline.aec import Environment

__all__ = ["Bot", "BotFailed", "env", "play"]


def play(
    bots: Sequence[Bot | str],
    ruleset: str = DEFAULT_RULESET,
    options: Mapping[str, Any] | None = None,
    seed: str | None = None,
    *,
    save: str | PathLike[str] | None = None,
) -> View:
    """Plays a match with a function or a level in each seat, and returns its last view.

    The view is that of the first function's seat, or else a spectator's. `seed` is 64 hex digits,
    and gives the deal that it gives on the service. `save` is a file for the match's export.
    """
    played = match.Match(bots, ruleset, options, seed)
    played.finish()
    if save is not None:
        Path(save).write_bytes(saving.export(played))
    return played.last_view()


def env(
    ruleset: str = DEFAULT_RULESET,
    seats: int = 2,
    options: Mapping[str, Any] | None = None,
    render_mode: str | None = None,
) -> "Environment":
    """A PettingZoo environment, with its AEC interface."""
    try:
        aec = import_module("bots_worker.offline.aec")
    except ModuleNotFoundError as error:
        raise ImportError(f"`env` needs the extra `rl`, which has {error.name}.") from error
    return aec.Environment(ruleset, seats, options, render_mode)
