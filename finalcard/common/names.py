"""People's names: what one may contain, and when two look alike."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from confusable_homoglyphs.confusables import confusables_data

MAX_NAME_LENGTH = 40
# Several scripts, and emoji, need these two; other invisible characters only disguise a name.
_JOINERS = "\u200c\u200d"
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"


def clean_name(text: str) -> str:
    """Raises `ValueError`, with the reason, if `text` cannot be a name."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in _JOINERS for c in name):
        raise ValueError("A name cannot contain control or invisible characters.")
    if name and not skeleton(name):
        raise ValueError("A name needs a visible character.")
    return name


def skeleton(name: str) -> str:
    """The same for names that look alike, across case, accents, spacing and scripts."""
    shapes = "".join(map(_prototype, unicodedata.normalize("NFKD", name))).casefold()
    shapes = unicodedata.normalize("NFKD", "".join(map(_prototype, shapes))).casefold()
    visible = (c for c in shapes if unicodedata.category(c) not in ("Mn", "Cf", "Zs"))
    return "".join(c for c in visible if c not in _BLANK_LETTERS).replace("i", "l")


def told_apart(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it looks like one that is taken."""
    shapes = set(map(skeleton, taken))
    candidate, number = name, 1
    while skeleton(candidate) in shapes:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


@lru_cache(maxsize=4096)
def _prototype(character: str) -> str:
    """Unicode's stand-in for every character of this shape."""
    # The table lists each pair both ways, so the stand-in is the one with the most partners.
    partners = [entry["c"] for entry in confusables_data.get(character, ())]
    if len(partners) != 1:
        return character
    return min(character, partners[0], key=lambda c: (-len(confusables_data.get(c, ())), c))
