"""How each seat was played: who made its moves, and whether its person held cards back."""

from collections.abc import Iterable
from dataclasses import dataclass

from finalcard.engine import events as ev
from finalcard.engine.cards import WILDS
from finalcard.engine.commands import DRAW, PASS, PLAYER, TURN_MOVES, StoredCommand
from finalcard.engine.events import Fact
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.state import PENALTY, State


@dataclass(slots=True)
class Conduct:
    moves: int = 0  # calls apart
    moved_for: int = 0  # those that a stand-in or the timer made
    chances: int = 0  # the person's own turns on which they could either play or decline to
    declined: int = 0


def is_own_work(moves: int, moved_for: int) -> bool:
    """A stand-in and the timer made a quarter of the moves at most."""
    return 4 * moved_for <= moves


def of_seats(seed: bytes, events: Iterable[Fact], seats: Iterable[int]) -> dict[int, Conduct]:
    state, found = State(seed), {seat: Conduct() for seat in seats}
    for group in ev.by_command(events):
        command = group[0].data["command"]
        if command["type"] in TURN_MOVES and command["seat"] in found:
            _note(found[command["seat"]], state, command, group[0].data["by"])
        state = fold(state, group)
    return found


def may_decline(state: State, seat: int) -> bool:
    """Saving a wild for later is ordinary play, so one counts only if it would win the round."""
    if state.phase == PENALTY:
        return False
    moves, is_last = legal(state, seat), len(state.hands[seat]) == 1
    could_play = any(move.card and (is_last or move.card not in WILDS) for move in moves)
    return could_play and (DRAW in moves or PASS in moves)


def _note(conduct: Conduct, state: State, command: StoredCommand, by: str) -> None:
    conduct.moves += 1
    if by != PLAYER:
        conduct.moved_for += 1
    elif may_decline(state, command["seat"]):
        conduct.chances += 1
        conduct.declined += command["type"] != "play"
