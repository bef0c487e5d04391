"""Answers "I called in time and still drew two" from the log and the journal of refusals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from desk.matches.wording import span, time_of
from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.cards import spoken
from finalcard.engine.setup import Setup
from finalcard.matches.chain import Entry
from finalcard.matches.models import RefusedCommand
from finalcard.matches.playing import REFUSALS_KEPT_PER_SEAT, REFUSALS_KEPT_PER_VERSION

NEARBY = 30  # events; a player often points a little after the one they mean
PACES = {1600: "Relaxed", 900: "Normal", 450: "Quick", 0: "Instant"}  # as the table names them
_DRAWN_FOR = {
    "penalty": "a Draw Two or a Wild Draw Four",
    "bluff": "a bluff",
    "wrong_challenge": "a wrong challenge",
}


class Step(NamedTuple):
    at: datetime
    words: str
    seq: int  # for a refusal, the event after which it was judged
    refused: bool = False


@dataclass(slots=True)
class Finding:
    headline: str
    steps: list[Step]
    notes: list[str] = field(default_factory=list)

    @property
    def timed_steps(self) -> list[tuple[str, str, Step]]:
        """In order of time, each with its time and the gap since the one before."""
        steps = sorted(self.steps, key=lambda step: (step.at, step.seq, step.refused))
        return [
            (time_of(step.at), span(step.at - steps[n - 1].at) if n else "", step)
            for n, step in enumerate(steps)
        ]


def finding(
    entries: Sequence[Entry],
    command: Sequence[Entry],
    refusals: Sequence[RefusedCommand],
    names: Sequence[str],
    complainant: int | None,
) -> Finding | None:
    """What became of the call that bears on `command`, if one does. It tells no secret."""
    opening = _last_card(entries, command, complainant)
    if opening is None:
        return None
    seat = opening.data["seat"]
    case = _Case(entries, opening, [r for r in refusals if r.seat == seat], names)
    closing = opening if opening.type == ev.CALL_MADE else case.closing()
    if closing and closing.type == ev.SEAT_CAUGHT:
        return case.caught(closing)
    return case.not_caught(closing, command)


def _last_card(
    entries: Sequence[Entry], command: Sequence[Entry], complainant: int | None
) -> Entry | None:
    """The event that says whether a play down to one card carried the call."""
    named = [
        entry.data["seat"]
        for entry in command
        if entry.type in (ev.SEAT_CAUGHT, ev.CALL_OMITTED, ev.CALL_MADE)
    ]
    drew = any(e.type == ev.CARDS_DRAWN and e.data["seat"] == complainant for e in command)
    seat = complainant if complainant in named or drew or not named else named[0]
    for entry in reversed(entries[: command[-1].seq]):
        if entry.seq < command[0].seq - NEARBY and seat not in named:
            break
        is_late_call = ev.opens_command(entry)
        if entry.type in (ev.CALL_OMITTED, ev.CALL_MADE) and not is_late_call:
            if entry.data["seat"] == seat:
                return entry
        elif entry.type == ev.ROUND_DEALT and entry.seq < command[0].seq:
            break
    return None


class _Case:
    def __init__(
        self,
        entries: Sequence[Entry],
        opening: Entry,
        refusals: Sequence[RefusedCommand],
        names: Sequence[str],
    ) -> None:
        self.entries, self.opening, self.refusals, self.names = entries, opening, refusals, names
        self.seat = opening.data["seat"]
        self.who, self.opened_at = names[self.seat], clock.parse(opening.at)
        card = spoken(ev.data_of(entries[opening.seq - 2], ev.CARD_PLAYED)["card"])
        how = "with" if opening.type == ev.CALL_MADE else "without"
        words = f"{self.who} played {card}, leaving one card, {how} the call."
        self.steps = [_step(opening, words)]

    def closing(self) -> Entry | None:
        """The event after which there was nothing left to call."""
        for entry in self.entries[self.opening.seq :]:
            own = entry.type in (ev.CALL_MADE, ev.SEAT_CAUGHT, ev.CARDS_DRAWN)
            if entry.type == ev.ROUND_ENDED or (own and entry.data["seat"] == self.seat):
                return entry
        return None

    def caught(self, catch: Entry) -> Finding:
        catcher = self.names[ev.data_of(catch, ev.SEAT_CAUGHT)["catcher"]]
        caught_at = clock.parse(catch.at)
        move = catch.data["command"]["type"]
        self.steps.append(_step(catch, f"{catcher}'s {move} was stored, and caught {self.who}."))
        notes = [f"{self.who} had {span(caught_at - self.opened_at)} in which to call."]
        if catch.data["by"] == "bot":
            notes.append(self._pace())
        early, late = self._refused_calls(catch)
        for refusal in filter(None, (early, late)):
            words = f"{self.who}'s call was received, and refused."
            self.steps.append(Step(refusal.received_at, words, refusal.version, refused=True))
        if late and late.received_at > caught_at:
            gap = span(late.received_at - caught_at)
            headline = f"{self.who}'s call arrived {gap} after the catch."
        elif late:
            gap = span(caught_at - late.received_at)
            headline = f"{self.who}'s call arrived {gap} before the catch, but lost the race."
            notes.append(
                f"Both commands were in the service at once, and {catcher}'s was stored first."
                " That is within the rules, though the call was not late."
            )
        elif early:
            gap = span(self.opened_at - early.received_at)
            headline = f"{self.who}'s call arrived {gap} before the play, and was not repeated."
            notes.append("A call counts only with the play that leaves one card, or after it.")
        else:
            headline = f"No call from {self.who} is on record."
            notes.append(
                f"The journal of refusals was full for {self.who}, so one may be missing."
                if self._journal_was_full(catch)
                else "A call that was lost on the way, or stopped by a rate limit, leaves no trace."
            )
        return Finding(headline, self.steps, notes)

    def not_caught(self, closing: Entry | None, command: Sequence[Entry]) -> Finding:
        if closing is None:
            return Finding(f"{self.who} has not called, and has not been caught.", self.steps)
        found = Finding(f"{self.who} did not call, and was not caught.", self.steps)
        if closing.type == ev.CALL_MADE:
            found.headline = f"{self.who} called in time, and was not caught."
            if closing is not self.opening:
                self.steps.append(_step(closing, f"{self.who}'s call was stored."))
        for entry in command:
            if (drew := ev.read(entry, ev.CARDS_DRAWN)) and drew["seat"] == self.seat:
                cause = _DRAWN_FOR.get(drew["reason"], "their own turn")
                words = f"{self.who} drew {drew['count']} for {cause}, not for the call."
                self.steps.append(_step(entry, words))
        return found

    def _pace(self) -> str:
        setup = Setup.from_data(self.entries[0].data)
        chooser = self.who if setup.levels.count(None) == 1 else "whoever started the match"
        delay = setup.bot_delay_ms
        pace = f"the {PACES[delay]} pace" if delay in PACES else "a pace"
        wait = f"wait {delay:,} ms" if delay else "do not wait"
        return f"The catch was a bot's, and {chooser} chose {pace}, at which bots {wait}."

    def _journal_was_full(self, catch: Entry) -> bool:
        kept = Counter(r.version for r in self.refusals if 0 <= r.version - catch.seq <= NEARBY)
        crowded = max(kept.values(), default=0) >= REFUSALS_KEPT_PER_VERSION
        return crowded or len(self.refusals) >= REFUSALS_KEPT_PER_SEAT

    def _refused_calls(self, catch: Entry) -> tuple[RefusedCommand | None, RefusedCommand | None]:
        """The last one before the play, and the first after the catch."""
        calls = [refusal for refusal in self.refusals if refusal.command.get("type") == "call"]
        opened = self.opening.seq
        next_time = (
            entry.seq
            for entry in self.entries[catch.seq :]
            if (played := ev.read(entry, ev.CARD_PLAYED)) and played["seat"] == self.seat
        )
        until = next(next_time, len(self.entries) + 1)
        early = [call for call in calls if opened - NEARBY <= call.version < opened]
        late = [call for call in calls if catch.seq <= call.version < until]
        return (early[-1] if early else None), (late[0] if late else None)


def _step(entry: Entry, words: str) -> Step:
    return Step(clock.parse(entry.at), words, entry.seq)
