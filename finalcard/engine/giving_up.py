"""Giving a seat up for good, and how a match ends without being played out.

Home of `forfeit_after`. Under rules version 1 nobody wins by forfeit, and a seat that has been
given up can be among the winners.
"""

from collections.abc import Iterable

from finalcard.engine import events as ev
from finalcard.engine import seating, teams
from finalcard.engine.draft import Draft
from finalcard.engine.state import State


def has_forfeits(state: State) -> bool:
    return state.setup.rules_version > 1


def remaining(state: State, seats: Iterable[int]) -> list[int]:
    return [seat for seat in seats if seat not in state.resigned]


def may_win(state: State, side: tuple[int, ...]) -> list[int]:
    return remaining(state, side) if has_forfeits(state) else list(side)


def may_go(state: State, seat: int) -> bool:
    """The people whom it played against have all given up, so going would be a draw."""
    if not state.resigned or seat in state.resigned or not has_forfeits(state):
        return False
    people = seating.people(state)
    rivals = [rival for rival in teams.rivals(state.setup, seat) if rival in people]
    return seat in people and bool(rivals) and not remaining(state, rivals)


def counts_turns(state: State) -> bool:
    return state.options.forfeit_after > 0


def is_last_chance(state: State) -> bool:
    """If the person on turn misses this turn as well, they give up."""
    seat = state.turn
    return (
        counts_turns(state)
        and seat in remaining(state, seating.people(state))
        and state.missed[seat] + (not state.turn_missed) >= state.options.forfeit_after
    )


def give_up(draft: Draft, seats: list[int], reason: ev.GiveUpReason) -> None:
    """The seats go together, so none of them wins by outlasting another."""
    excused = [seat for seat in seats if may_go(draft.state, seat)]
    for seat in seats:
        if not has_forfeits(draft.state):  # as its signed logs have it
            draft.emit(ev.SEAT_LEFT, seat=seat, reason="left", resigned=True)
        elif seat in excused:
            draft.emit(ev.SEAT_LEFT, seat=seat, reason=reason, resigned=True, draw=True)
        else:
            draft.emit(ev.SEAT_LEFT, seat=seat, reason=reason, resigned=True)
    state = draft.state
    standing = remaining(state, range(state.seats))
    if not remaining(state, seating.people(state)):
        end_for_want_of_people(draft)
    elif has_forfeits(state) and not remaining(state, teams.rivals(state.setup, standing[0])):
        draft.emit(ev.MATCH_FINISHED, winners=standing, scores=list(state.scores), forfeit=True)


def end_for_want_of_people(draft: Draft) -> None:
    state = draft.state
    losers = [seat for seat in seating.people(state) if seat not in state.excused]
    reason: ev.AbandonReason = "resigned" if has_forfeits(state) else "idle"
    draft.emit(ev.MATCH_ABANDONED, reason=reason, losers=losers, resigned=True)


def abandon(draft: Draft, reason: ev.AbandonReason) -> None:
    state = draft.state
    blamed = _to_blame(state, reason).difference(state.excused)
    losers = sorted(seat for seat in blamed if not may_go(state, seat))
    draft.emit(ev.MATCH_ABANDONED, reason=reason, losers=losers)


def _to_blame(state: State, reason: str) -> set[int]:
    """Whoever left or stalled the match."""
    if reason == "voided":
        return set()
    if reason == "idle" and seating.turn_seconds(state):
        # The timer kept the turns coming, so nobody was waiting for anyone: they had all gone.
        return set(seating.people(state))
    if reason == "idle" and seating.bot_level(state, state.turn) is None:
        return {*state.away, state.turn}
    return set(state.away)
