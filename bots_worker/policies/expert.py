"""Expert: a tuned network scores every legal move, and the best is played."""

from functools import cache

from bots_worker.policies import network
from bots_worker.policies.features import WAIT, Appraisal
from bots_worker.policies.levels import Choice
from bots_worker.policies.sight import Sight
from finalcard.engine.commands import CALL, Move

WEIGHTS = "expert-1"


def expert(sight: Sight) -> Choice | None:
    moves = candidates(sight)
    if len(moves) == 1:
        return choice_of(moves[0])
    appraisal = Appraisal(sight)
    scores = _network().outputs(appraisal.of_table(), map(appraisal.of_move, moves))
    return choice_of(moves[scores.index(max(scores))])


def candidates(sight: Sight) -> list[Move]:
    """The moves worth weighing. Going out, or failing that a call, needs no thought."""
    if len(sight.hand) == 1 and sight.moves[0].card:
        return sight.moves[:1]
    if CALL in sight.moves:
        return [CALL]
    return sight.moves if sight.view["turn"] == sight.seat else [*sight.moves, WAIT]


def choice_of(move: Move) -> Choice | None:
    return None if move == WAIT else Choice(move)


@cache
def _network() -> network.Network:
    return network.load(WEIGHTS)[0]
