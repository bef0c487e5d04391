"""What a page shows about one event. It reads only the part of the log that verified."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import Any
from uuid import UUID

import orjson

from desk.matches import calls, wording
from finalcard.common import clock
from finalcard.engine import events as ev
from finalcard.engine.cards import WILDS
from finalcard.engine.commands import Move
from finalcard.engine.refusals import REFUSAL_CODES
from finalcard.engine.state import State
from finalcard.engine.view import View
from finalcard.engine.visibility import ALL, Viewer
from finalcard.matches import journal, viewing
from finalcard.matches.chain import Entry
from finalcard.matches.models import Match, RefusedCommand
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from finalcard.matches.viewing import NAMES, YOU, SentEvent, Voice
from finalcard.words import moves
from finalcard.words.cast import Cast
from replays.verify import Verdict

EVENTS_BEFORE, EVENTS_AFTER, FURTHEST = 8, 8, 150
# The later codes say something about the sender's hand.
_PUBLIC_CODES = REFUSAL_CODES[: REFUSAL_CODES.index("card_not_in_hand")]
_SENDERS = {"player": "sent by the player", "bot": "a bot", "timer": "the timer"}


@dataclass(slots=True)
class Line:
    """A line of the timeline: a stored event, or a refused command."""

    at: datetime
    seq: int  # for a refusal, the event after which it was judged
    refused: bool
    words: str
    aside: str
    raw: str
    gap: str = ""

    @property
    def time(self) -> str:
        return wording.time_of(self.at)


class Evidence:
    """`secrets` must have come through `clearance`. Without it, this is what a spectator knows."""

    def __init__(
        self, match: Match, verdict: Verdict, seq: int, complainant: int | None, *, secrets: bool
    ) -> None:
        self.entries, self.secrets = verdict.entries, secrets
        self.seq = min(seq, len(self.entries))
        self.event = self.entries[self.seq - 1]
        self.command = next(
            group for group in ev.by_command(self.entries) if group[-1].seq >= self.seq
        )
        self._viewer: Viewer = ALL if secrets else None
        self._ends_whole = verdict.failure is None or verdict.failure.check.startswith("sign")
        state = verdict.position.state
        named = {seat.number: seat.name for seat in match.seats.all()}
        self.names = [named.get(seat) or f"Seat {seat}" for seat in range(state.seats)]
        holders: list[UUID | None] = [None for _name in self.names]
        self._match = StoredMatch(
            match.id, verdict.position, holders, self.names, match.sealed_until, match.voided
        )
        self._start = Position(State(state.seed)).after(self.entries[: self.command[0].seq - 1])
        self._cast = Cast.of(self.names)
        self._refusals = [one for one in journal.refusals(match.id) if one.seat < state.seats]
        self.rules = wording.rules_of(self.command, self.event, state)
        self.options = state.options.as_data()
        self.finding = calls.finding(
            self.entries, self.command, self._refusals, self.names, complainant
        )

    @cached_property
    def shown(self) -> range:
        """The events of the timeline. It stretches to take in the whole story of a call."""
        steps = self.finding.steps if self.finding else []
        told = [step.seq for step in steps if abs(step.seq - self.seq) <= FURTHEST]
        first = min([self.seq - EVENTS_BEFORE, *(seq - 1 for seq in told)])
        last = max([self.seq + EVENTS_AFTER, *told])
        return range(max(first, 1), min(last, len(self.entries)) + 1)

    @property
    def earlier(self) -> int | None:
        return max(self.shown.start - EVENTS_AFTER - 1, 1) if self.shown.start > 1 else None

    @property
    def later(self) -> int | None:
        last = len(self.entries)
        return min(self.shown.stop + EVENTS_BEFORE, last) if self.shown.stop <= last else None

    @property
    def timeline(self) -> list[Line]:
        lines = [_event_line(event) for event in self._told]
        lines += [self._refusal_line(one) for one in self._refusals if one.version in self.shown]
        lines.sort(key=lambda line: (line.at, line.seq, line.refused))
        for before, line in pairwise(lines):
            line.gap = wording.span(line.at - before.at) if line.at > before.at else ""
        return lines

    @property
    def sentence(self) -> str:
        return self._sentence(self._viewer, NAMES)

    @property
    def seats(self) -> list[dict[str, Any]]:
        """What each seat could do just before the command that caused the event, and after it."""
        if not self.secrets:
            return []
        edges = (self.command[0].seq - 1, self.command[-1].seq)
        return [
            {
                "number": seat,
                "name": name,
                "told": self._sentence(seat, YOU),
                "legal": [self._moves(self._view(seq, seat)) for seq in edges],
            }
            for seat, name in enumerate(self.names)
        ]

    @property
    def drawing(self) -> dict[str, Any]:
        """For the page's script, which draws the tables."""
        seats = range(len(self.names)) if self.secrets else ()
        viewers: dict[str, Viewer] = {"widest": self._viewer} | {str(s): s for s in seats}
        return {
            "seat": self.event.data.get("seat", 0),
            "viewers": {
                name: {
                    "before": self._view(self.seq - 1, viewer),
                    "after": self._view(self.seq, viewer),
                }
                for name, viewer in viewers.items()
            },
        }

    @cached_property
    def _told(self) -> list[SentEvent]:
        entries = self.entries[self.shown.start - 1 : self.shown.stop - 1]
        before = Position(State(self._start.state.seed)).after(self.entries[: self.shown.start - 1])
        return viewing.events(self._match, entries, self._viewer, NAMES, before.state)

    def _sentence(self, viewer: Viewer, voice: Voice) -> str:
        told = viewing.events(self._match, self.command, viewer, voice, self._start.state)
        return told[self.seq - self.command[0].seq]["text"]

    def _view(self, seq: int, viewer: Viewer) -> View | None:
        if seq == 0:
            return None
        position = self._start.after(self.entries[self._start.state.version : seq])
        following: Sequence[Entry] = self.entries[seq : seq + 1]
        whole = ev.opens_command(following[0]) if following else self._ends_whole
        return viewing.view(self._match, viewer, None, position, mid_command=not whole)

    def _moves(self, view: View | None) -> list[str]:
        return moves.labels(view, self._cast) if view else []

    def _refusal_line(self, refusal: RefusedCommand) -> Line:
        sent, why = refusal.command, f"{refusal.code}: {refusal.detail}"
        if not self.secrets:
            sent = {"type": sent.get("type")}
            why = why if refusal.code in _PUBLIC_CODES else "The reason is secret."
        words = f"{self._cast.names[refusal.seat]} tried \u201c{self._label(sent)}\u201d."
        words += " It carried the call." * bool(sent.get("card") and sent.get("call"))
        aside = f"Judged after event {refusal.version}. {why}"
        return Line(refusal.received_at, refusal.version, True, words, aside, _raw(sent))

    def _label(self, sent: dict[str, Any]) -> str:
        """A refused command may hold what its move has no use for."""
        card, target = sent.get("card") if sent["type"] == "play" else None, sent.get("target")
        colour = sent.get("colour") if card in WILDS else None
        move = Move(
            sent["type"], card, colour, target if target in range(len(self.names)) else None
        )
        return moves.label(move.as_data(), self._cast)


def _event_line(event: SentEvent) -> Line:
    data, at = event["data"], clock.parse(event["at"])
    aside = ""
    if "command" in data:
        aside = f"Command: {data['command']['type']} ({_SENDERS.get(data['by'], 'the service')})"
    raw = {name: value for name, value in event.items() if name not in ("text", "minor")}
    return Line(at, event["seq"], False, event["text"], aside, _raw(raw))


def _raw(value: object) -> str:
    return orjson.dumps(value).decode()
