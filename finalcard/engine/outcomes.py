"""How a match ended, and what that is for each seat. Whatever tells an outcome asks here."""

from typing import Annotated

from finalcard.engine.declaring import OneOf
from finalcard.engine.events import GiveUpReason
from finalcard.engine.state import State

WIN, DRAW, LOSS = OUTCOMES = ("win", "draw", "loss")
ENDINGS = ("won", "forfeit", "resigned", "idle", "voided", "event_limit")
FORFEIT = "forfeit"
SeatOutcome = Annotated[str, OneOf(OUTCOMES)]
Ending = Annotated[str, OneOf(ENDINGS)]


def ending(state: State, voided: bool) -> str | None:
    """None while the match runs. A void may come after the log's end, so the log cannot tell."""
    return "voided" if voided and state.ending else state.ending


def how_given_up(state: State, seat: int) -> GiveUpReason:
    """Of a seat that has been."""
    return (
        "timeouts" if seat in state.timed_out else "erased" if seat in state.erased else "resigned"
    )


def of_seat(state: State, seat: int, voided: bool) -> str | None:
    if not state.ending:
        return None
    if voided:
        return DRAW
    return LOSS if seat in state.losers else WIN if seat in state.winners else DRAW
