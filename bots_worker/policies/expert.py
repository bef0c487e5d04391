"""Expert: a tuned network scores every legal move, and the best is played."""

from functools import cache

from bots_worker.policies import network
from bots_worker.policies.features import WAIT, Appraisal
from bots_worker.policies.levels import Choice
from bots_worker.policies.sight import Sight
from finalcard.engine.commands import CALL, DRAW, Move
from finalcard.engine.state import PLAY

WEIGHTS = "expert-1"
# Left free, tuning learns to hoard cards between two seats, which makes rounds far too long.
MOST_CARDS_TO_DRAW_BY_CHOICE = 7


def expert(sight: Sight) -> Choice | None:
    moves = candidates(sight)
    if len(moves) == 1:
        return choice_of(moves[0])
    appraisal = Appraisal(sight)
    judge = _networks()[len(sight.view["seats"]) > 2]
    scores = judge.outputs(appraisal.of_table(), map(appraisal.of_move, moves))
    return choice_of(moves[scores.index(max(scores))])


def candidates(sight: Sight) -> list[Move]:
    """The moves worth weighing. Going out, or failing that a call, needs no thought."""
    if len(sight.hand) == 1 and sight.moves[0].card:
        return sight.moves[:1]
    if CALL in sight.moves:
        return [CALL]
    if len(sight.hand) > MOST_CARDS_TO_DRAW_BY_CHOICE and _may_draw_by_choice(sight):
        return [move for move in sight.moves if move != DRAW]
    return sight.moves if sight.view["turn"] == sight.seat else [*sight.moves, WAIT]


def _may_draw_by_choice(sight: Sight) -> bool:
    return sight.view["phase"] == PLAY and DRAW in sight.moves[1:]


def choice_of(move: Move) -> Choice | None:
    return None if move == WAIT else Choice(move)


@cache
def _networks() -> list[network.Network]:
    """One for two seats, where action cards keep the turn, and one for more."""
    return network.load(WEIGHTS)
