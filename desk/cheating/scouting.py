"""Judges whether a Daily attempt followed earlier ones at the same deal. It reads no database."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise, takewhile
from statistics import median
from typing import NamedTuple

from desk.cheating.choices import Choices
from desk.cheating.flags import Flag, share
from finalcard.common import clock
from finalcard.daily import openings
from finalcard.engine import events as ev
from finalcard.engine.commands import Move
from finalcard.matches.chain import Entry

EVENTS_READ = 4000  # of each attempt, which is all of nearly every one
NEIGHBOURS = 6  # the most earlier attempts from one address that are compared
ALIKE_PLAYERS = 3  # an opening that more players found is merely the obvious one


class Bar(NamedTuple):
    """How many of an attempt's unusual choices must repeat another's."""

    choices: int
    share: float


SAME_ADDRESS, OTHER_ADDRESS, IF_HURRIED = Bar(3, 0.30), Bar(4, 0.70), Bar(2, 0.15)
HURRIED = 0.5  # of the time that the player's other choices took
FEWEST_TIMED = 10  # repeated choices, for their median time to mean anything
NEW_GUEST_TRIES = 3


class Step(NamedTuple):
    move: Move
    seq: int
    at: str
    seconds: float  # since the event before, which is when the move became theirs to make


class Round(NamedTuple):
    first: int  # the deal is the day's, but the last round's winner leads
    steps: list[Step]


class Earlier(NamedTuple):
    """An attempt by somebody else that began before the one being judged had ended."""

    rounds: list[Round]
    same_address: bool
    by_new_guest: bool  # who first came that day


def rounds_of(entries: Sequence[Entry]) -> list[Round]:
    found: list[Round] = []
    for before, entry in pairwise(entries):
        if dealt := ev.read(entry, ev.ROUND_DEALT):
            found.append(Round(dealt["first"], []))
        elif move := openings.own_move(entry):
            took = (clock.parse(entry.at) - clock.parse(before.at)) / timedelta(seconds=1)
            found[-1].steps.append(Step(move, entry.seq, entry.at, took))
    return found


@dataclass(frozen=True, slots=True)
class Likeness:
    """How far an attempt repeated an earlier one, counting from the start of each round."""

    earlier: Earlier
    opening: int  # moves, in the first round
    shared: list[tuple[Step, Step]]  # one's own and the earlier one's, in every round
    copied: list[Step]  # those of one's own that were choices
    fresh: list[Step]  # the other choices
    telling: int  # of the copied choices, those that good play does not explain
    unusual: int  # the same, of all choices

    @property
    def choices(self) -> str:
        return share(len(self.copied), len(self.copied) + len(self.fresh))

    @property
    def unusual_choices(self) -> str:
        return share(self.telling, self.unusual)

    @property
    def pace(self) -> float | None:
        return _median_seconds(self.copied)

    @property
    def pace_otherwise(self) -> float | None:
        return _median_seconds(self.fresh)

    @property
    def earlier_pace(self) -> float | None:
        copied = set(self.copied)
        return _median_seconds([theirs for own, theirs in self.shared if own in copied])

    @property
    def flag(self) -> Flag | None:
        where = "the same address" if self.earlier.same_address else "another address"
        reason = f"{self.unusual_choices} unusual choices repeat an earlier attempt from {where}"
        if self._clears(SAME_ADDRESS if self.earlier.same_address else OTHER_ADDRESS):
            return Flag(f"Repeats an attempt from {where}", f"{reason}.")
        pace, otherwise = self.pace, self.pace_otherwise
        is_hurried = pace is not None and otherwise is not None and pace < HURRIED * otherwise
        if is_hurried and len(self.copied) >= FEWEST_TIMED and self._clears(IF_HURRIED):
            reason += f". A repeated choice took {pace:.1f} s, and any other {otherwise:.1f} s."
            return Flag("Quick where it repeats another attempt", reason)
        return None

    def _clears(self, bar: Bar) -> bool:
        return self.telling >= bar.choices and self.telling >= bar.share * self.unusual


def compare(own: Sequence[Round], choices: Choices, earlier: Earlier) -> Likeness:
    runs = [_shared_run(*pair) for pair in zip(own, earlier.rounds, strict=False)]
    shared = [pair for run in runs for pair in run]
    repeated = {step.seq for step, _theirs in shared}
    chosen = [step for each in own for step in each.steps if step.seq in choices.all]
    return Likeness(
        earlier,
        opening=len(runs[0]) if runs else 0,
        shared=shared,
        copied=[step for step in chosen if step.seq in repeated],
        fresh=[step for step in chosen if step.seq not in repeated],
        telling=len(choices.unusual & repeated),
        unusual=len(choices.unusual),
    )


def flags(likenesses: Sequence[Likeness]) -> list[Flag]:
    closest_first = sorted(likenesses, key=lambda each: -each.telling)
    found = [flag for each in closest_first if (flag := each.flag)][:1]
    tries = sum(each.earlier.same_address and each.earlier.by_new_guest for each in likenesses)
    if tries >= NEW_GUEST_TRIES:
        reason = f"Guests who first came that day began {tries} attempts from the same address."
        found.append(Flag("New guests went first", reason))
    return found


def _shared_run(own: Round, theirs: Round) -> list[tuple[Step, Step]]:
    """Only moves that they made first: of two attempts side by side, one is the copy."""
    pairs = zip(own.steps, theirs.steps if own.first == theirs.first else (), strict=False)
    return list(takewhile(lambda two: two[0].move == two[1].move and two[1].at <= two[0].at, pairs))


def _median_seconds(steps: Sequence[Step]) -> float | None:
    return median(step.seconds for step in steps) if steps else None
