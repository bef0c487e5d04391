"""Works out a bot's, a stand-in's or the timer's move again, from what its seat could see."""

from collections.abc import Sequence

from bots_worker.policies.sight import Memories
from bots_worker.policies.turns import POLICIES, next_command, recent, timer_command
from finalcard.engine import calling, seating
from finalcard.engine.commands import BOT, TIMER, Command, Move, Order
from finalcard.engine.events import Fact
from finalcard.engine.state import State


class FairBots:
    """Follows one log."""

    def __init__(self) -> None:
        self.moves = 0  # that were worked out again
        self.unknown_version: int | None = None  # of bots that this release lacks, if they moved
        self._memories: Memories = {}

    def fault(self, state: State, log: Sequence[Fact], made: Command | Order) -> str | None:
        """Why `made`, which the rules allow after `log`, is not what its sender would choose."""
        if isinstance(made, Order):
            if made.type == "take_seat":
                self._memories = {}  # a memory draws on the levels, which a branch changes
            return None
        if made.by not in (BOT, TIMER):
            return None
        if state.setup.bots_version not in POLICIES:
            self.unknown_version = state.setup.bots_version
            return None
        level = seating.bot_level(state, made.seat)
        if made.by == TIMER and level:
            return f"The timer moved for seat {made.seat}, which a bot was playing."

        def history() -> Sequence[Fact]:
            return recent(state, log)

        due = (
            next_command(state, history, self._memories)
            if made.by == BOT
            else timer_command(state, history)
        )
        self.moves += 1
        who = f"The {level.title()} bot in" if level else "The timer, for"
        unfair = f"{who} seat {made.seat} did not play fair. From what it could see,"
        if due is None:
            return f"{unfair} it waits here."
        if due.seat != made.seat:
            return f"{unfair} seat {due.seat} moves first."
        if due.move != made.move:
            return f"{unfair} its move is {_in_words(due.move)}, not {_in_words(made.move)}."
        if made.call != _calls(state, due):
            return f"{unfair} it {'forgets' if made.call else 'makes'} the call."
        return None


def _calls(state: State, command: Command) -> bool:
    card = command.move.card
    return bool(command.call and card and calling.leaves_one_card(state, command.seat, card))


def _in_words(move: Move) -> str:
    naming = f" naming {move.colour}" if move.colour else ""
    swapping = "" if move.target is None else f" swapping with seat {move.target}"
    return f"{move.card or move.type}{naming}{swapping}"
