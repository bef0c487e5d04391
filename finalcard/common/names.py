"""People's names: what one may contain, when two are the same, and when they look alike.

PRECIS (RFC 8265) says what a username is, and Unicode's UTS 39 which characters are confusable.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, count
from typing import NamedTuple, TypedDict
from uuid import UUID

from confusable_homoglyphs.utils import load
from precis_i18n import get_profile

MAX_NAME_LENGTH = 40

_USERNAME = get_profile("UsernameCaseMapped:CaseFold")
_NOT_IN_USERNAMES = frozenset(string.punctuation) - frozenset("@.+-_")

# Several scripts, and emoji, need these; other invisible characters only disguise a name.
_JOINERS = "\u200c\u200d\u180e"
# These flags spell their country in invisible tags. Any other run of tags would be hidden text.
_FLAGS = re.compile(
    "|".join(
        "\U0001f3f4" + "".join(chr(0xE0000 + ord(letter)) for letter in country) + "\U000e007f"
        for country in ("gbeng", "gbsct", "gbwls")
    )
)
_BRAILLE_BLANK = "\u2800"
_LATIN_ACCENTS = re.compile("(?<=[A-Za-z])[\u0300-\u036f]+")


class PlayerName(TypedDict):
    id: UUID
    name: str


class Shapes(NamedTuple):
    """Two names look alike if they agree in either. One is not enough, since `KaI` looks like
    `Kal` and is `Kai` in another case, and those two are different names."""

    written: str
    caseless: str

    def resembles(self, other: "Shapes") -> bool:
        return self.written == other.written or self.caseless == other.caseless


def clean_name(text: str) -> str:
    """Raises `ValueError`, with the reason, if `text` cannot be a name."""
    name = " ".join(unicodedata.normalize("NFC", text).split())
    rest = _FLAGS.sub("", name)
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in _JOINERS for c in rest):
        raise ValueError("A name cannot contain control or invisible characters.")
    if name and all(_is_blank(c) or unicodedata.category(c) == "Mn" for c in name):
        raise ValueError("A name needs a visible character.")
    return name


def check_username(username: str) -> None:
    """Raises `ValueError` with the reason. Like Django, it takes a username to be in NFKC."""
    clean_name(username)
    try:
        allowed = _NOT_IN_USERNAMES.isdisjoint(_USERNAME.enforce(username))
    except UnicodeError as error:
        if "bidi_rule" in str(error):
            raise ValueError(
                "A username that is written from right to left starts with a letter, ends with a"
                " letter or a digit, and has no left-to-right letters."
            ) from None
        allowed = False
    if not allowed:
        raise ValueError("A username has only letters, digits and @ . + - _")


def caseless(name: str) -> str:
    """The same for every way of typing one username. It refuses nothing, for older accounts."""
    plain = unicodedata.normalize("NFKC", name)
    return _USERNAME.normalization_rule(_USERNAME.case_mapping_rule(plain))


def shapes(name: str) -> Shapes:
    return Shapes(skeleton(name), skeleton(caseless(name)).casefold())


def skeleton(name: str) -> str:
    """UTS 39's skeleton, also blind to spacing, to capitals and to accents on Latin letters."""
    shape = _prototypes("".join(c for c in name if not _is_blank(c)))
    # `I` has become `l` by now. Were `L` to join them, Ian would look like Lan.
    shape = "L".join(_prototypes(part.casefold()).casefold() for part in shape.split("L"))
    return _LATIN_ACCENTS.sub("", shape)


def told_apart(name: str, taken: Iterable[str]) -> str:
    """`name`, numbered if it looks like one that is taken."""
    others = list(map(shapes, taken))
    candidate, number = name, 1
    while any(map(shapes(candidate).resembles, others)):
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def all_told_apart(names: Iterable[str]) -> list[str]:
    """As `told_apart` for each in turn, at a cost that suits a long list."""
    taken, found = set[tuple[int, str]](), []
    for name in names:
        numbered = chain([name], (f"{name} ({number})" for number in count(2)))
        found.append(next(each for each in numbered if taken.isdisjoint(_marks(each))))
        taken |= _marks(found[-1])
    return found


@lru_cache(maxsize=4096)
def _marks(name: str) -> frozenset[tuple[int, str]]:
    return frozenset(enumerate(shapes(name)))


def _is_blank(character: str) -> bool:
    return (
        character.isspace()
        or character == _BRAILLE_BLANK
        or _USERNAME.base.ucd.default_ignorable(ord(character))
    )


def _prototypes(text: str) -> str:
    replaced = unicodedata.normalize("NFKD", text).translate(_STAND_INS)
    return unicodedata.normalize("NFKD", replaced)


def _read_stand_ins() -> dict[int, str]:
    """Unicode's stand-in for each character's shape. The whole table would keep 7 MB a process."""
    partners = defaultdict[str, list[str]](list)
    # It keeps right-to-left text between two left-to-right marks.
    for text, entries in load("confusables.json").items():
        partners[text.strip("\u200e")] += (entry["c"].strip("\u200e") for entry in entries)
    # It lists each pair both ways, so the stand-in is the one with the most partners.
    return {
        ord(text): min(text, found[0], key=lambda c: (-len(partners.get(c, ())), -len(c), c))
        for text, found in partners.items()
        if len(text) == len(found) == 1
    }


_STAND_INS = _read_stand_ins()
