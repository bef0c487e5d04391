"""Honest players and cheats, acted by bots and put before the judges that the desk uses."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

from desk.cheating import acting, farming, scouting
from desk.cheating.acting import Acted, Manner
from desk.cheating.choices import choices_in
from desk.cheating.farming import Played, Sample
from finalcard.daily import days, openings
from finalcard.engine.outcomes import LOSS, WIN
from finalcard.engine.setup import Setup
from finalcard.records import conduct

MORNING = datetime(2030, 1, 1, tzinfo=UTC)
SHORT_MATCH, ROUND_ONLY = {"target_score": 100}, {"target_score": 0}


class Verdict(NamedTuple):
    kind: str
    is_cheat: bool
    is_flagged: bool


def person(chance: Random, *levels: str) -> Manner:
    return Manner(
        chance.choice(levels or ("smart", "smart", "master", "casual")),
        slips=chance.uniform(0.05, 0.4),
        declines=chance.uniform(0, 0.3) ** 2,
        seconds=chance.uniform(1.5, 6),
    )


@dataclass(slots=True)
class Circle:
    """One account and whoever it plays."""

    chance: Random
    manner: Manner
    sample: Sample = field(default_factory=Sample)
    account = UUID(int=0)

    def meet(
        self,
        rival: Manner,
        matches: int,
        *,
        elsewhere: Manner | None = None,
        ruleset: str = "final_card",
        options: dict[str, int] = SHORT_MATCH,
    ) -> None:
        """A new guest plays the account; and, in the manner `elsewhere`, some matches with bots."""
        self.sample.guests.add(guest := self._id())
        for _ in range(matches):
            self._play(ruleset, options, {self.account: self.manner, guest: rival})
        for _ in range(self.chance.randint(0, 4) if elsewhere else 0):
            self._play(ruleset, options, {guest: elsewhere or rival})

    def is_flagged(self) -> bool:
        found = farming.rivalries(self.account, self.sample)
        return any(each.is_one_sided or each.is_held_back for each in found)

    def _id(self) -> UUID:
        return UUID(bytes=self.chance.randbytes(16))

    def _play(self, ruleset: str, options: dict[str, int], people: dict[UUID, Manner]) -> None:
        setup = Setup.of(ruleset, [None, None if len(people) > 1 else "smart"], options)
        seed, match_id = self.chance.randbytes(32), self._id()
        acted = acting.play(setup, seed, dict(enumerate(people.values())), self.chance, MORNING)
        conducts = conduct.of_seats(seed, acted.entries, range(len(people)))
        for seat, player in enumerate(people):
            outcome, how = WIN if seat in acted.state.winners else LOSS, conducts[seat]
            counts = (
                acted.state.moves[seat],
                acted.state.moved_for[seat],
                how.chances,
                how.declined,
            )
            played = Played(match_id, player, outcome, True, *counts)
            self.sample.latest.setdefault(player, []).append(played)
            self.sample.tables.setdefault(match_id, []).append(played)


def farming_cases(chance: Random) -> Iterator[Verdict]:
    """One case of each kind."""

    def case(kind: str, is_cheat: bool, plays: Callable[[Circle], None], *level: str) -> Verdict:
        plays(circle := Circle(chance, person(chance, *level)))
        return Verdict(kind, is_cheat, circle.is_flagged())

    def regular(
        usual: Manner, here: Manner | None = None, **table: Any
    ) -> Callable[[Circle], None]:
        matches = chance.randint(5, 25)
        return lambda circle: circle.meet(here or usual, matches, elsewhere=usual, **table)

    def visitors(declines: float | None) -> Callable[[Circle], None]:
        guests = [person(chance) for _ in range(chance.randint(5, 15))]

        def meet_each(circle: Circle) -> None:
            for guest in guests:
                manner = replace(guest, declines=declines or guest.declines)
                circle.meet(manner, chance.randint(1, 2))

        return meet_each

    def helper(**changes: Any) -> tuple[Manner, Manner]:
        return (usual := person(chance)), replace(usual, **changes)

    novice = replace(person(chance, "casual"), declines=chance.uniform(0.1, 0.3))
    masked = replace(person(chance), declines=0.6)
    yield case("Friends who meet often", False, regular(person(chance)))
    yield case("Weak against strong", False, regular(person(chance, "casual")), "master")
    yield case("A novice who overlooks cards", False, regular(novice), "master")
    yield case("A host of passing guests", False, visitors(None))
    yield case("Declines 7 turns in 10", True, regular(*helper(declines=0.7), options=ROUND_ONLY))
    yield case("Declines 3 turns in 10", True, regular(*helper(declines=0.3)))
    yield case("Declines against everyone", True, regular(masked))
    yield case("A new guest each time", True, visitors(0.5))
    yield case("Plays badly, never declines", True, regular(*helper(sabotages=True)))
    yield case("Throws ONO", True, regular(*helper(sabotages=True, declines=0.9), ruleset="ono"))


class Try(NamedTuple):
    acted: Acted
    player: int
    address: int
    by_new_guest: bool
    opening: str | None


@dataclass(slots=True)
class Day:
    """One deal, and the attempts at it, one after another."""

    chance: Random
    seed: bytes
    tries: list[Try] = field(default_factory=list)

    def attempt(self, manner: Manner, player: int, address: int, *, is_new: bool = False) -> Acted:
        setup = Setup.of(days.RULESET, days.LEVELS, {"target_score": days.TARGET_SCORE})
        at = self.tries[-1].acted.ended_at + timedelta(seconds=1) if self.tries else MORNING
        acted = acting.play(setup, self.seed, {days.SEAT: manner}, self.chance, at)
        opening = openings.fingerprint(acted.entries[: openings.WITHIN_EVENTS])
        self.tries.append(Try(acted, player, address, is_new, opening))
        return acted

    def is_last_flagged(self) -> bool:
        *earlier, own = self.tries
        others = [each for each in reversed(earlier) if each.player != own.player]
        found = [each for each in others if each.address == own.address][: scouting.NEIGHBOURS]
        alike = [each for each in others if own.opening and each.opening == own.opening]
        if len({each.player for each in alike}) <= scouting.ALIKE_PLAYERS:
            found += [e for e in alike[: scouting.ALIKE_PLAYERS] if e.address != own.address]
        entries = own.acted.entries[: scouting.EVENTS_READ]
        rounds, choices = scouting.rounds_of(entries), choices_in(self.seed, entries)
        known = (
            scouting.Earlier(each.acted.rounds, each.address == own.address, each.by_new_guest)
            for each in found
        )
        return bool(scouting.flags([scouting.compare(rounds, choices, each) for each in known]))


def scouting_cases(chance: Random) -> Iterator[Verdict]:
    """One day: four households, and a cheat of each kind."""
    day, ids = Day(chance, chance.randbytes(32)), count()

    def household(kind: str, manners: Sequence[Manner]) -> Iterator[Verdict]:
        address = next(ids)
        for number, manner in enumerate(manners):
            player, is_new = next(ids), chance.random() < 0.2
            day.attempt(manner, player, address, is_new=is_new)
            yield Verdict(kind if number else "First at an address", False, day.is_last_flagged())
            if chance.random() < 0.3:  # practice
                day.attempt(manner, player, address, is_new=is_new)

    def cheat(
        kind: str,
        tries: int,
        *,
        rounds: int | None = None,
        strays: float = 0.0,
        hurries: bool = True,
        moves_house: bool = False,
    ) -> Verdict:
        manner, scout, address = person(chance, "smart", "master"), next(ids), next(ids)
        scouted = [day.attempt(manner, scout, address, is_new=True) for _ in range(tries)]
        copying = manner.seconds * (chance.uniform(0.2, 0.6) if hurries else 1)
        script = acting.best_daily(scouted).rounds[:rounds]
        manner = replace(manner, script=script, strays=strays, copying_seconds=copying)
        day.attempt(manner, next(ids), next(ids) if moves_house else address)
        return Verdict(kind, True, day.is_last_flagged())

    for _ in range(2):
        yield from household("Later in a household", [person(chance) for _ in range(3)])
    twin = replace(person(chance, "smart"), slips=0.05, declines=0)
    yield from household("Later, and plays almost alike", [twin, twin])
    experts = [replace(person(chance, "expert"), slips=0.05, declines=0)] * 2
    yield from household("Later, and both are experts", experts)
    yield cheat("Three tries, repeats the best", 3)
    yield cheat("One try, repeated slowly", 1, hurries=False)
    yield cheat("One try, three rounds repeated", 1, rounds=3)
    yield cheat("One try, repeated loosely", 1, strays=0.25)
    yield cheat("Repeated from another address", 1, moves_house=True)
    yield cheat("One try, then plays afresh", 1, rounds=0)
