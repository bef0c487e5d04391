"""Who sits at a table, as sentences name them."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

from django.utils.translation import gettext as _

from finalcard.engine import events as ev
from finalcard.engine.cards import COLOURS
from finalcard.engine.view import SeatView
from finalcard.words.terms import listed, seat_label

# Inside a name, one of these could end its isolation or turn the rest of the sentence round.
_DIRECTION_CONTROLS = re.compile("[\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_RIGHT_TO_LEFT = frozenset(("R", "AL", "AN"))
_COLOUR = re.compile("|".join(COLOURS), re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cast:
    """All of it is public. The seat `you`, if there is one, is spoken to rather than named."""

    names: Sequence[str]
    people: Collection[int] = ()
    resigned: Collection[int] = ()
    you: int | None = None

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        people: Collection[int] = (),
        resigned: Collection[int] = (),
        you: int | None = None,
    ) -> Self:
        return cls(_distinct([set_apart(name) for name in names]), people, resigned, you)

    @classmethod
    def numbered(cls, seats: int) -> Self:
        return cls([seat_label(seat) for seat in range(seats)])

    @classmethod
    def at(cls, seats: Sequence[SeatView], you: int | None = None) -> Self:
        people = [number for number, seat in enumerate(seats) if seat["kind"] == "human"]
        resigned = [number for number, seat in enumerate(seats) if seat.get("resigned")]
        return cls.of([seat["name"] for seat in seats], people, resigned, you)

    def after(self, kind: str, data: ev.Data) -> Self:
        if kind in (ev.MATCH_STARTED, ev.SEAT_TAKEN):
            people = [n for n, seat in enumerate(data["seats"]) if seat["kind"] == "human"]
            return replace(self, people=people, resigned=())
        if kind == ev.SEAT_LEFT and data.get("resigned"):
            return replace(self, resigned=(*self.resigned, data["seat"]))
        return self

    def about(self, seat: int, yours: str, theirs: str, **values: object) -> str:
        """Whichever sentence suits the reader. `{name}` is the seat's."""
        return (yours if seat == self.you else theirs).format(name=self.names[seat], **values)

    def between(
        self, seat: int, other: int, yours: str, to_you: str, theirs: str, **values: object
    ) -> str:
        """The same for what one seat does to another, which is `{other}`."""
        theirs = to_you if other == self.you else theirs
        return self.about(seat, yours, theirs, other=self.names[other], **values)

    def together(self, seats: Sequence[int], yours: str, theirs: str, **values: object) -> str:
        """The same for several seats. `{names}` leaves the reader out."""
        names = listed([self.names[seat] for seat in seats if seat != self.you])
        return (yours if self.you in seats else theirs).format(names=names, **values)

    def as_winners(self) -> Self:
        """Someone who has given up wins nothing: their stand-in does."""
        names = [
            _("{name}\u2019s stand-in").format(name=name) if seat in self.resigned else name
            for seat, name in enumerate(self.names)
        ]
        return replace(self, names=names, you=None if self.you in self.resigned else self.you)


def set_apart(name: str) -> str:
    """Isolates a name that could reorder its sentence, or be taken for a colour in it."""
    if not name.isascii():
        name = _DIRECTION_CONTROLS.sub("", name)
        if not _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, name)):
            return f"\u2068{name}\u2069"
    return f"\u2068{name}\u2069" if _COLOUR.search(name) else name


def _distinct(names: list[str]) -> list[str]:
    if len(set(names)) == len(names):
        return names
    numbered = [
        _("{name} (seat {seat})").format(name=name, seat=seat) for seat, name in enumerate(names)
    ]
    fewest = [name if names.count(name) == 1 else numbered[n] for n, name in enumerate(names)]
    return fewest if len(set(fewest)) == len(names) else numbered
