"""Which bot acts next, and how: one pure function for the worker and the arena alike."""

from collections.abc import Mapping, Sequence

from bots_worker.policies.expert import expert
from bots_worker.policies.levels import Policy, casual, master, smart
from bots_worker.policies.sight import HISTORY, History, Memories, sight_of
from finalcard.engine import seating
from finalcard.engine.commands import BOT, TIMER, Command
from finalcard.engine.events import Fact
from finalcard.engine.state import State

__all__ = ["HISTORY", "POLICIES", "next_command", "recent", "timer_command"]

# By `bots_version`. A change to any level's play is a new entry, since a match keeps its bots.
POLICIES: dict[int, Mapping[str, Policy]] = {
    1: {"casual": casual, "smart": smart, "master": master, "expert": expert},
}


def recent(state: State, log: Sequence[Fact]) -> Sequence[Fact]:
    """The history that a bot is given, from the whole log up to `state`."""
    return log[max(state.round_seq - 1, len(log) - HISTORY) :]


def next_command(
    state: State,
    history: History,
    memories: Memories | None = None,
    policies: Mapping[str, Policy] | None = None,
) -> Command | None:
    """The next bot's command, or None if the match waits for a person or has ended.

    `history` gives the round's last `HISTORY` events, unredacted and oldest first.
    """
    policies = policies or POLICIES[state.setup.bots_version]
    for seat in seating.bots_to_ask(state):
        policy = policies[seating.bot_level(state, seat) or seating.STAND_IN_LEVEL]
        if choice := policy(sight_of(state, seat, history, memories)):
            return Command(seat, choice.move, choice.call, BOT)
    return None


def timer_command(state: State, history: History) -> Command:
    """The move made for the seat on turn when its time has run out."""
    sight = sight_of(state, state.turn, history)
    turn_moves = [move for move in sight.moves if move.type != "call"]
    policy = POLICIES[state.setup.bots_version][seating.STAND_IN_LEVEL]
    choice = policy(sight._replace(moves=turn_moves))
    assert choice is not None, "a seat on turn never declines"
    return Command(state.turn, choice.move, choice.call, TIMER)
