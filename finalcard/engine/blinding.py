"""A seed that nobody chose: the service's committed secret, mixed with the players' entropy."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, NotRequired, Self, TypedDict, TypeVar

from finalcard.engine import teams
from finalcard.engine.declaring import Public
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import keyed_hash, seed_hash, shuffled

T = TypeVar("T")

LOT_ROUND = 0  # rounds count from 1, so no deal has these shuffles


class StoredBlinding(TypedDict):
    """In `match_started`, if any player added entropy."""

    commitment: NotRequired[Public[str]]
    entropy: NotRequired[Public[list[str | None]]]
    lot: NotRequired[Public[bool]]


class Entrant(NamedTuple):
    """All that the log shows of someone who is waiting for a seat."""

    is_bot: bool
    entropy: str | None


class Blinding(NamedTuple):
    commitment: str
    entropy: tuple[str | None, ...]  # by seat
    lot: bool = False  # the seats were drawn by lot

    @classmethod
    def of_maker(cls, secret: bytes, entropy: str, setup: Setup) -> Self:
        """For a match that one caller starts."""
        own = _makers_seat(setup)
        by_seat = (entropy if seat == own else None for seat in range(len(setup.levels)))
        return cls(commitment_to(secret), tuple(by_seat))

    @classmethod
    def from_data(cls, started: Mapping[str, Any]) -> Self | None:
        """Raises `ValueError` or `TypeError` for what `as_data` could not have written."""
        if "commitment" not in started:
            return None
        found = cls(started["commitment"], tuple(started["entropy"]), "lot" in started)
        given = [each for each in found.entropy if each is not None]
        if not given or len(found.entropy) != len(started["seats"]):
            raise ValueError("The entropy is by seat, and there is some.")
        if not all(re.fullmatch("[0-9a-f]{64}", each) for each in (found.commitment, *given)):
            raise ValueError("A commitment or an entropy is 64 hex digits.")
        return found

    def as_data(self) -> StoredBlinding:
        data: StoredBlinding = {"commitment": self.commitment, "entropy": list(self.entropy)}
        if self.lot:
            data["lot"] = True
        return data

    @property
    def seats(self) -> list[int]:
        """Those that added entropy."""
        return [seat for seat, entropy in enumerate(self.entropy) if entropy]

    def fault(self, setup: Setup, seed: bytes, secret: bytes) -> str | None:
        """Why `seed` and the seats are not those that nobody chose, if they are not."""
        if commitment_to(secret) != self.commitment:
            return "The secret is not the one that the service committed to."
        if seed_from(secret, self.entropy) != seed:
            return "The seed does not follow from the secret and the entropy, so it was chosen."
        if setup.parent or setup.daily or (self.lot and setup.practice):
            return "It has entropy, but is marked as a match whose deal was fixed beforehand."
        if not self.lot:
            is_alone = self.seats == [_makers_seat(setup)]
            return None if is_alone else "It has entropy that its maker did not send."
        seated = [Entrant(bool(level), self.entropy[n]) for n, level in enumerate(setup.levels)]
        if any(entrant.is_bot and entrant.entropy for entrant in seated):
            return "A bot added entropy, which lets the service choose the seed."
        sides = [[seated[seat] for seat in group] for group in teams.seated_together(setup)]
        if by_lot(seed, [[(entrant, entrant) for entrant in side] for side in sides]) != seated:
            return "The seats are not those that the lot gives, so they were chosen."
        return None


def commitment_to(secret: bytes) -> str:
    return seed_hash(secret)


def seed_from(secret: bytes, entropies: Iterable[str | None]) -> bytes:
    return keyed_hash(secret, b"".join(sorted(map(bytes.fromhex, filter(None, entropies)))))


def by_lot(seed: bytes, sides: Sequence[Sequence[tuple[Entrant, T]]]) -> list[T]:
    """Who takes each seat. There is one side, or two teams that take the even and the odd seats."""
    drawn = [
        shuffled([who for _entrant, who in sorted(side, key=_place)], seed, LOT_ROUND, number)
        for number, side in enumerate(sides)
    ]
    return [who for neighbours in zip(*drawn, strict=True) for who in neighbours]


def _place(waiting: tuple[Entrant, object]) -> tuple[bool, bool, str]:
    """The order before the lot must not be the service's to choose either."""
    is_bot, entropy = waiting[0]
    return is_bot, entropy is None, entropy or ""


def _makers_seat(setup: Setup) -> int:
    return setup.levels.index(None) if None in setup.levels else 0
