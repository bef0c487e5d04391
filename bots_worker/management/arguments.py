"""Command-line arguments that the bots' commands share, each with a plain refusal."""

import os
from argparse import ArgumentParser, ArgumentTypeError

from bots_worker.offline import loading
from finalcard.common.arguments import whole_number
from finalcard.engine.options import OPTION_TYPES
from finalcard.engine.setup import LEVEL_ALIASES, LEVELS

MAX_MATCHES = 1_000_000
_BOOLEANS = {"true": True, "on": True, "false": False, "off": False}


def name(text: str) -> str:
    return text.strip().lower()


def level(text: str) -> str:
    meant = LEVEL_ALIASES.get(name(text), name(text))
    if meant not in LEVELS:
        known = ", ".join((*LEVELS, *LEVEL_ALIASES))
        raise ArgumentTypeError(
            f"there is no level {text!r}; choose from {known}, or write MODULE:FUNCTION"
        )
    return meant


def entrant(text: str) -> str:
    """A level, or `MODULE:FUNCTION`."""
    if ":" not in text:
        return level(text)
    try:
        loading.entrant(text.strip())
    except loading.NoSuchBot as error:
        raise ArgumentTypeError(str(error)) from None
    return text.strip()


def option(text: str) -> tuple[str, object]:
    key, equals, value = map(name, text.partition("="))
    if not equals:
        raise ArgumentTypeError(f"write {text!r} as name=value, such as stacking=true")
    if key not in OPTION_TYPES:
        known = ", ".join(OPTION_TYPES)
        raise ArgumentTypeError(f"there is no option {key!r}; choose from {known}")
    kind = OPTION_TYPES[key]
    try:
        return key, _BOOLEANS[value] if kind is bool else kind(value)
    except (KeyError, ValueError):
        wanted = "true or false" if kind is bool else "a whole number"
        raise ArgumentTypeError(f"{key} must be {wanted}, not {value!r}") from None


def add_match_arguments(parser: ArgumentParser, matches: int) -> None:
    parser.add_argument(
        "--matches",
        type=whole_number(1, MAX_MATCHES),
        default=matches,
        metavar="N",
        help="how many to play (default %(default)s)",
    )
    parser.add_argument(
        "--seed", default="0", metavar="S", help="any text; the same seed plays the same matches"
    )
    parser.add_argument(
        "--jobs",
        type=whole_number(1, max(64, os.cpu_count() or 1)),
        default=1,
        metavar="N",
        help="processes to use; the results do not depend on it",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of a table")
