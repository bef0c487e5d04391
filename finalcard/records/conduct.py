"""How each seat was played: who made its moves, and whether its person held cards back."""

from collections.abc import Iterable
from dataclasses import dataclass

from finalcard.engine import events as ev
from finalcard.engine.cards import WILDS
from finalcard.engine.commands import DRAW, PASS, PLAYER, TURN_MOVES
from finalcard.engine.events import Fact
from finalcard.engine.evolve import fold
from finalcard.engine.legal import legal
from finalcard.engine.seating import is_own_work
from finalcard.engine.state import PENALTY, State


@dataclass(slots=True)
class Conduct:
    chances: int = 0  # the person's own turns on which they could either play or decline to
    declined: int = 0


def of_seats(seed: bytes, events: Iterable[Fact], seats: Iterable[int]) -> dict[int, Conduct]:
    state, found = State(seed), {seat: Conduct() for seat in seats}
    for group in ev.by_command(events):
        command, by = group[0].data["command"], group[0].data["by"]
        is_own_move = by == PLAYER and command["type"] in TURN_MOVES and command["seat"] in found
        if is_own_move and may_decline(state, command["seat"]):
            found[command["seat"]].chances += 1
            found[command["seat"]].declined += command["type"] != "play"
        state = fold(state, group)
    return found


def may_decline(state: State, seat: int) -> bool:
    """Saving a wild for later is ordinary play, so one counts only if it would win the round."""
    if state.phase == PENALTY:
        return False
    moves, is_last = legal(state, seat), len(state.hands[seat]) == 1
    could_play = any(move.card and (is_last or move.card not in WILDS) for move in moves)
    return could_play and (DRAW in moves or PASS in moves)


def rounds_by_stand_in(events: Iterable[Fact], seat: int) -> set[int]:
    """The numbers of the rounds that were not the person's own work."""
    found, senders = set(), list[str]()
    for event in events:
        command = event.data.get("command")
        if command and command["type"] in TURN_MOVES and command["seat"] == seat:
            senders.append(event.data["by"])
        if ended := ev.read(event, ev.ROUND_ENDED):
            if not is_own_work(len(senders), len(senders) - senders.count(PLAYER)):
                found.add(ended["round"])
            senders = []
    return found
