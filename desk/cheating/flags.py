"""What the evidence comes to."""

from typing import NamedTuple


class Flag(NamedTuple):
    """Something that deserves a look."""

    title: str  # it tells nothing of the play, so it may be shown of a sealed match
    reason: str


def share(part: int, whole: int) -> str:
    return f"{part:,} of {whole:,}" + (f" ({part / whole:.0%})" if whole else "")
