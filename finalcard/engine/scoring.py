"""The end of a round and of the match. Home of `target_score`."""

from finalcard.engine import dealing, giving_up, teams
from finalcard.engine import events as ev
from finalcard.engine.cards import points
from finalcard.engine.draft import Draft


def end_blocked_round(draft: Draft) -> None:
    state = draft.state
    clockwise = [(state.first + step) % state.seats for step in range(state.seats)]
    winner = min(clockwise, key=lambda seat: (points(state.hands[seat]), len(state.hands[seat])))
    end_round(draft, winner, blocked=True)


def end_round(draft: Draft, winner: int, blocked: bool = False) -> None:
    state = draft.state
    side = teams.side(state.setup, winner)
    rivals_hold = sum(points(state.hands[seat]) for seat in teams.rivals(state.setup, winner))
    won = rivals_hold - points(state.hands[winner])
    scores = [score + won * (seat in side) for seat, score in enumerate(state.scores)]
    draft.emit(
        ev.ROUND_ENDED,
        round=state.round,
        winner=winner,
        winners=list(side),
        blocked=blocked,
        points=won,
        hands=list(map(list, state.hands)),
        scores=scores,
    )
    winners = giving_up.may_win(state, side)
    if winners and scores[winner] >= state.options.target_score:
        draft.emit(ev.MATCH_FINISHED, winners=winners, scores=scores)
    else:
        dealing.deal(draft, first=winner)
