"""One match in memory, between functions of a view and the service's own bots."""

import json
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any, cast

from bots_worker.policies.sight import Memories
from bots_worker.policies.turns import next_command, recent
from finalcard.common import clock
from finalcard.engine import seating
from finalcard.engine.commands import Command, Move
from finalcard.engine.decide import accepted, advance, chosen, start
from finalcard.engine.events import Fact
from finalcard.engine.legal import legal
from finalcard.engine.refusals import Refusal
from finalcard.engine.setup import LEVEL_ALIASES, Setup
from finalcard.engine.shuffle import SEED_BYTES, seed_hash
from finalcard.engine.state import PLAYING
from finalcard.engine.view import View
from finalcard.engine.visibility import table

Bot = Callable[[View], Mapping[str, Any]]
_FIRST_HASH = 10**7  # with the version, the last eight digits of what stands in for a hash
_NOBODY = "00000000-0000-4000-8000-"  # with its seat, the id of a function's player


class BotFailed(Exception):
    """A bot raised an error, which is then the cause, or made a move that is not legal."""

    def __init__(self, reason: str, seed: str, view: View) -> None:
        super().__init__(reason, seed, view)
        self.reason, self.seed, self.view = reason, seed, view
        self.seat = view["seat"]

    def __str__(self) -> str:
        view, seat = self.view, self.view["seats"][self.view["seat"] or 0]
        return (
            f"{seat['name']}, in seat {self.seat}, {self.reason}\n"
            f"Seed: {self.seed}\n"
            f"Position: round {view['round']}, turn {view['turn_id']}, after event"
            f" {view['version']}. The top card is {view['top']}, and the colour {view['colour']}.\n"
            f"Hand: {' '.join(seat['hand'] or ())}\n"
            f"Legal: {json.dumps(view['legal'])}\n"
            f"View: {json.dumps(view)}"
        )


class Match:
    def __init__(
        self,
        bots: Sequence[Bot | str],
        ruleset: str,
        options: Mapping[str, Any] | None,
        seed: str | None,
    ) -> None:
        levels = [_level_of(bot) for bot in bots]
        setup = Setup.of(ruleset, levels, options, bot_delay_ms=0, practice=seed is not None)
        self.log, self.state = start(setup, _seed_of(seed))
        # All that stands in for what the service would add comes from what every seat may know.
        public = seed_hash(self.state.seed)
        self._hash = public[:56]
        self.id = f"{public[:8]}-{public[8:12]}-4{public[13:16]}-8{public[17:20]}-{public[20:32]}"
        self._bots = {seat: bot for seat, bot in enumerate(bots) if not isinstance(bot, str)}
        self._sitters = [
            (level.title(), None)
            if level
            else (getattr(bot, "__name__", type(bot).__name__), f"{_NOBODY}{seat:012}")
            for seat, (bot, level) in enumerate(zip(bots, levels, strict=True))
        ]
        self._turn_length = timedelta(seconds=seating.turn_length(self.state))

    def finish(self) -> None:
        """As on the service with no delay: its bots go first, and a function waits for its turn."""
        state, has_levels = self.state, any(self.state.setup.levels)
        memories: Memories = {}
        while state.status == PLAYING:
            if has_levels and (own := next_command(state, self._history, memories)):
                command = chosen(state, own.seat, own.move, own.call, own.by)
            else:
                command = self._ask(state.turn)
            self.log += advance(state, command)

    def last_view(self) -> View:
        return self._view(min(self._bots, default=None), [], is_open=True)

    def _history(self) -> Sequence[Fact]:
        return recent(self.state, self.log)

    def _ask(self, seat: int) -> Command:
        moves = legal(self.state, seat)
        try:
            answer = self._bots[seat](self._view(seat, moves))
        except (Exception, SystemExit) as error:
            raise self._failure(f"raised {error!r}.") from error
        try:
            get = answer.get
            asked: Any = (answer["type"], get("card"), get("colour"), get("target"))
        except (AttributeError, KeyError, TypeError):
            raise self._failure(f"returned {answer!r:.200}, which is not a move.") from None
        for move in moves:
            if move == asked:
                return chosen(self.state, seat, move, get("call", True))
        return self._explained(Command(seat, Move(*asked), get("call", True)), answer)

    def _explained(self, command: Command, answer: object) -> Command:
        """Raises, unless the move is a legal one with a field that it does not need."""
        try:
            return accepted(self.state, command)
        except (Refusal, KeyError, TypeError) as error:  # the last two, for what is no card
            reason = error.detail if isinstance(error, Refusal) else "It is not in `legal`."
            raise self._failure(f"made an illegal move, {answer!r:.200}. {reason}") from None

    def _failure(self, reason: str) -> BotFailed:
        seat = self.state.turn  # the bot may have changed the view that it was given
        return BotFailed(reason, self.state.seed.hex(), self._view(seat, legal(self.state, seat)))

    def _view(self, seat: int | None, moves: list[Move], is_open: bool = False) -> View:
        """It shares nothing with the state, so a bot may keep it or change it."""
        state = self.state
        view = cast(View, table(state, seat, mid_command=True, is_open=is_open))
        view["legal"] = [*map(Move.as_data, moves)]
        view["id"] = self.id
        view["hash"] = self._hash + str(_FIRST_HASH + state.version)
        view["my_seats"] = [] if seat is None else [seat]
        view["voided"] = False
        is_timed = self._turn_length and not is_open
        view["deadline"] = clock.stamp(clock.now() + self._turn_length) if is_timed else None
        for shown, (name, player) in zip(view["seats"], self._sitters):  # noqa: B905 (quicker)
            shown["name"] = name
            shown["player"] = {"id": player, "username": None, "program": True} if player else None
        if ended := state.last_round:
            view["last_round"] = {
                **ended,
                "winners": [*ended["winners"]],
                "hands": [*map(list, ended["hands"])],
                "scores": [*ended["scores"]],
            }
        return view


def _level_of(bot: Bot | str) -> str | None:
    if isinstance(bot, str):
        return LEVEL_ALIASES.get(bot, bot)
    if not callable(bot):
        raise TypeError(f"A bot is a function of a view, or a level's name, and not {bot!r:.80}.")
    return None


def _seed_of(given: str | None) -> bytes:
    if given is None:
        return secrets.token_bytes(SEED_BYTES)
    if not isinstance(given, str) or not re.fullmatch(r"[0-9a-fA-F]{64}", given.strip()):
        raise ValueError(f'A seed is 64 hex digits, such as "07" * 32, and not {given!r:.80}.')
    return bytes.fromhex(given)
