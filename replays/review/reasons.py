"""A plain sentence on a decision, from the ways in which the better move differs."""

from bots_worker.policies.features import Appraisal
from bots_worker.policies.network import Features
from bots_worker.policies.sight import Sight
from finalcard.engine.cards import spoken
from finalcard.engine.commands import Move

NOTABLE = 20  # a difference between two chances, in hundredths


def reason(sight: Sight, played: Move, best: Move, loss: float, marked: bool) -> str:
    if not loss:
        return "No other move was found to be better."
    if not marked:
        return "The review cannot tell this move from the best: any gap is too small to count."
    if best.card and len(sight.hand) == 1:
        return f"{_phrase(best)} would have won the round."
    appraisal = Appraisal(sight)
    why = _why(appraisal.of_move(best), appraisal.of_move(played))
    return f"{_phrase(best)} was better: {why}."


def _phrase(move: Move) -> str:
    if move.card is None:
        return {"draw": "Drawing", "pass": "Passing", "challenge": "Challenging"}[move.type]
    naming = f" and naming {move.colour}" if move.colour else ""
    swapping = "" if move.target is None else f" and swapping with seat {move.target}"
    return f"Playing the {spoken(move.card)}{naming}{swapping}"


def _why(best: Features, played: Features) -> str:
    def gain(*names: str) -> int:
        return sum(best[name] - played[name] for name in names)

    causes = (
        (gain("runs_out_now") > 0, "it starts a run of cards that can empty the hand"),
        (best["challenges"], "from what had been seen, a bluff was likely enough"),
        (played["challenges"], "from what had been seen, a bluff was too unlikely"),
        (played["pays"], "it passes the debt on"),
        (gain("swap_sheds") > 0, "it ends with a smaller hand"),
        (gain("swap_gives_wilds") < 0, "it does not give a wild away"),
        (gain("stops_threat") >= 6, "it stops a seat that is nearly out"),
        (gain("facing_goes_out") <= -NOTABLE, "it is less likely to let the next seat go out"),
        (gain("bluffs") < 0, "it does not risk a challenge"),
        (gain("wild", "draw_four") < 0, "it saves a wild for a turn when nothing else fits"),
        (gain("draws", "passes", "pays") < 0, "it gets rid of a card"),
        (gain("moves_again_with_a_fit") > 0, "it keeps the turn, with a card to follow"),
        (gain("keeps_only_wilds") > 0, "it leaves only wilds, which always fit"),
        (gain("keeps_in_colour") > 0, "it leaves more cards of the colour in play to follow with"),
        (gain("facing_stuck") >= NOTABLE, "the next seat is less likely to have a card that fits"),
        (gain("keeps_colours") > 0, "it keeps more colours in hand"),
        (gain("draw_two", "draw_four") > 0, "it makes the next seat draw"),
        (gain("skip", "reverse", "draw_two", "draw_four") < 0, "it saves an action card"),
    )
    return next((why for holds, why in causes if holds), "it did better on the deals tried")
