"""What Expert weighs: whole numbers that describe the table, and each move it could make.

Their names, order and meaning belong to the shipped weights: a change needs `manage.py tune` and
a new bots version.
"""

from bots_worker.policies import cardsets
from bots_worker.policies.cardsets import COLOURED, SAME_SYMBOL, WILD, CardSet
from bots_worker.policies.hands import run_of, shape_of
from bots_worker.policies.levels import bluff_chance
from bots_worker.policies.network import Features
from bots_worker.policies.sight import Sight
from finalcard.engine import cards
from finalcard.engine.cards import COLOUR_OF, DRAW_TWO, POINTS, REVERSE, SKIP, SYMBOL_OF
from finalcard.engine.commands import Move
from finalcard.engine.options import Options
from finalcard.engine.state import DRAWN, PENALTY

WAIT = Move("wait")  # not jumping in; never sent
MANY = 12  # more cards than this are all alike
STOPPERS = (SKIP, DRAW_TWO, cards.WILD_DRAW_FOUR)


def rule_features(options: Options, seats: int) -> Features:
    return {
        "always": 1,
        "two_seats": seats == 2,
        "three_seats": seats == 3,
        "seats_over_four": max(0, seats - 4),
        "points_count": options.target_score > 0,
        "draw_when_able": options.draw_when_able,
        "challenge": options.challenge,
        "stacking": options.stacking,
        "jump_in": options.jump_in,
        "seven_zero": options.seven_zero,
        "force_play": options.force_play,
        "draw_to_play": options.draw_to_play,
        "teams": options.teams,
    }


class Appraisal:
    """One decision, with what its moves have in common worked out once."""

    def __init__(self, sight: Sight) -> None:
        memory, view = sight.recall(), sight.view
        self._sight = sight
        self._hand = tuple(sight.hand)
        self._hands = memory.hands
        self._counts: list[int] = [shown["cards"] for shown in view["seats"]]
        self._teammates = shape_of(tuple(sight.teammates_cards()))
        self._pool = cardsets.less(memory.unplayed, sight.hand + sight.teammates_cards())
        self._pool_size = max(1, self._pool.bit_count())
        self._leader = min(sight.rivals, key=self._counts.__getitem__)
        self._lacking: dict[tuple[int, CardSet], int] = {}

    def lacks(self, seat: int, wanted: CardSet) -> int:
        """The chance, in hundredths, that `seat` holds none of `wanted`."""
        chance = self._lacking.get((seat, wanted))
        if chance is None:
            chance = round(100 * cardsets.chance_of_none(self._hands[seat], wanted, self._pool))
            self._lacking[seat, wanted] = chance
        return chance

    def of_table(self) -> Features:
        sight, counts, view = self._sight, self._counts, self._sight.view
        own, shape = len(self._hand), shape_of(self._hand)
        following, fewest = counts[sight.seat_ahead(1)], counts[self._leader]
        previous = counts[sight.seat_ahead(-1)]
        return rule_features(sight.options, len(counts)) | {
            "has_drawn": view["phase"] == DRAWN and view["turn"] == sight.seat,
            "off_turn": view["turn"] != sight.seat,
            "debt": min(view["debt"], MANY),
            "own_cards": min(own, MANY),
            "own_two": own == 2,
            "own_three": own == 3,
            "own_wilds": shape.wilds,
            "own_points": shape.points,
            "own_actions": len(shape.actions),
            "next_cards": min(following, MANY),
            "next_one": following == 1,
            "next_two": following == 2,
            "previous_cards": min(previous, MANY),
            "previous_one": previous == 1,
            "previous_two": previous == 2,
            "leader_cards": min(fewest, MANY),
            "leader_one": fewest == 1,
            "leader_two": fewest == 2,
            "leader_three": fewest == 3,
            "leader_lacks_wild": self.lacks(self._leader, WILD),
            "rivals_mean_cards": sum([counts[seat] for seat in sight.rivals]) // len(sight.rivals),
        }

    def of_move(self, move: Move) -> Features:
        sight, counts, view = self._sight, self._counts, self._sight.view
        card, duel = move.card, len(counts) == 2
        in_play = view["colour"] or ""
        top = card or view["top"] or ""
        colour = move.colour or (card and COLOUR_OF[card]) or in_play
        symbol = SYMBOL_OF[card] if card else ""
        fits = cardsets.fitting(top, colour)

        step = -1 if symbol == REVERSE else 1
        stops = symbol in STOPPERS or (duel and symbol == REVERSE)
        neighbour, last = sight.seat_ahead(step), sight.seat_ahead(-step)
        again = stops and duel
        facing = sight.seat_ahead(2) if stops and not duel else neighbour
        swaps = sight.options.seven_zero and symbol in ("7", "0")
        gained = counts[last if move.target is None else move.target] if swaps else 0

        kept = () if swaps else cards.without(self._hand, card) if card else self._hand
        shape = shape_of(kept)
        in_colour = shape.by_colour[colour]
        run, runs_out = run_of(kept, colour, SYMBOL_OF[top]) if duel and kept else (0, False)
        linked = shape.by_symbol.get(SYMBOL_OF[top], 0)
        stuck = 0 if again or swaps else self.lacks(facing, fits)
        leader_stuck = 0 if again or swaps else self.lacks(self._leader, fits)
        danger = counts[self._leader]
        owing = view["phase"] == PENALTY
        return {
            "draws": move.type == "draw" and not owing,
            "passes": move.type == "pass",
            "pays": move.type == "draw" and owing,
            "waits": move.type == "wait",
            "challenges": move.type == "challenge",
            "bluff_chance": round(100 * bluff_chance(sight)) if move.type == "challenge" else 0,
            "bluffs": symbol == cards.WILD_DRAW_FOUR
            and sight.options.challenge
            and shape.by_colour[in_play] > 0,
            "skip": symbol == SKIP,
            "reverse": symbol == REVERSE,
            "draw_two": symbol == DRAW_TWO,
            "wild": symbol == cards.WILD,
            "draw_four": symbol == cards.WILD_DRAW_FOUR,
            "spends_last_wild": card in cards.WILDS and not shape.wilds,
            "wild_with_cards_left": min(len(kept), 8) if card in cards.WILDS else 0,
            "holds_back_nearly_out": 0 if card else 12 // len(kept),
            "holds_back_in_danger": 0 if card else 12 // danger,
            "face": POINTS[card] if card and symbol.isdigit() else 0,
            "points_shed_in_danger": POINTS[card] // danger if card and danger < 4 else 0,
            "changes_colour": colour != in_play,
            "keeps_in_colour": min(in_colour, 6),
            "keeps_none_in_colour": not in_colour,
            "keeps_actions_in_colour": [COLOUR_OF[held] for held in shape.actions].count(colour),
            "keeps_colours": shape.colours,
            "keeps_longest_colour": min(shape.longest_colour, 6),
            "keeps_symbols": len(shape.by_symbol),
            "keeps_same_symbol": linked,
            "keeps_twin": card in kept,
            "keeps_only_wilds": bool(kept) and shape.wilds == len(kept),
            "keeps_one_coloured": len(kept) - shape.wilds == 1,
            "keeps_wild_for_each_colour": bool(kept)
            and shape.wilds >= shape.colours - (in_colour > 0),
            "keeps_answers": (self._pool & shape.follows).bit_count() * 20 // self._pool_size,
            "last_leaves_no_answer": self.lacks(last, shape.follows),
            "teammates_in_colour": self._teammates.by_colour[colour],
            "moves_again": again,
            "moves_again_with_a_fit": again and in_colour + linked > 0,
            "run_now": run if again else 0,
            "runs_out_now": again and runs_out,
            "run_later": 0 if again else run,
            "runs_out_later": runs_out and not again,
            "stops_threat": 12 // counts[neighbour] if stops else 0,
            "facing_threat": 0 if again else 12 // counts[facing],
            "facing_cards": 0 if again else min(counts[facing], MANY),
            "facing_stuck": stuck,
            "facing_lacks_colour": self.lacks(facing, COLOURED[colour]),
            "facing_goes_out": 100 - stuck if counts[facing] == 1 and not again else 0,
            "leader_stuck": leader_stuck // danger,
            "leader_lacks_colour": self.lacks(self._leader, COLOURED[colour]),
            "rivals_lack_colour": sum(
                [self.lacks(seat, COLOURED[colour]) // counts[seat] for seat in sight.rivals]
            ),
            "last_lacks_colour": self.lacks(last, COLOURED[colour]),
            "last_threat": 12 // counts[last],
            "unseen_in_colour": (self._pool & COLOURED[colour]).bit_count(),
            "unseen_same_symbol": (self._pool & SAME_SYMBOL[top] & ~WILD).bit_count(),
            "swaps": swaps,
            "swap_sheds": max(-MANY, min(len(self._hand) - 1 - gained, MANY)) if swaps else 0,
            "swap_gains_threat": 12 // gained if swaps else 0,
            "swap_gives_threat": 12 // max(1, len(self._hand) - 1) if swaps else 0,
            "swap_gives_wilds": shape_of(self._hand).wilds if swaps else 0,
            "swaps_with_teammate": move.target is not None and move.target not in sight.rivals,
        }
