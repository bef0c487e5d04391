"""What a seat can work out about the other hands from the events it was shown.

Each hand is a list of sets: the cards that each of its cards could be. Some of this is habit
rather than proof (a person may draw although a card fits), so a surprise makes the seat forget
what it had assumed about that hand.
"""

from collections.abc import Sequence

from bots_worker.policies import cardsets
from bots_worker.policies.cardsets import ANY, COLOURED, COPIES, DEARER, SAME_SYMBOL, WILD, CardSet
from finalcard.engine import events as ev
from finalcard.engine.cards import WILD_DRAW_FOUR, WILDS, Card
from finalcard.engine.events import Event
from finalcard.engine.options import Options
from finalcard.engine.setup import Levels

# These levels are published rules: they play whenever they can, and two play their dearest card.
ALWAYS_PLAY = ("casual", "smart", "master")
DEAREST_FIRST = ("smart", "master")

_ONE_CARD = frozenset(COPIES.values())
_notes = ev.Handlers["Memory"]()
_NOTES = _notes.by_kind


class Memory:
    def __init__(self, counts: Sequence[int], levels: Levels, options: Options) -> None:
        self.hands: list[list[CardSet]] = [[ANY] * count for count in counts]
        self.unplayed = ANY  # every card not known to be among the discards
        self.top: Card | None = None
        self.colour = ""
        # The latest Wild Draw Four: who played it, on which colour, and holding what.
        self.draw_four: tuple[int, str, list[CardSet]] | None = None
        self._levels = levels
        self._options = options
        self._fits = 0
        self._owed = False
        self._holds_drawn: int | None = None

    def note(self, event: Event) -> None:
        """Takes in a redacted event of one of the `TELLING` types."""
        _NOTES[event.type](self, event.data)

    def _lacks(self, seat: int, absent: CardSet) -> None:
        # A card that was seen outranks any assumption.
        self.hands[seat] = [possible & ~absent or possible for possible in self.hands[seat]]

    def _lands(self, card: Card, colour: str) -> None:
        self.top, self.colour = card, colour
        self._fits = cardsets.fitting(card, colour)
        self.unplayed = cardsets.less(self.unplayed, (card,))

    def _show(self, hands: Sequence[Sequence[Card] | None]) -> None:
        for seat, hand in enumerate(hands):
            if hand is not None:
                self.hands[seat] = [COPIES[card] for card in hand]

    @_notes.on(ev.ROUND_DEALT)
    def _dealt(self, data: ev.RoundDealt) -> None:
        self.hands = [[ANY] * count for count in data["counts"]]
        self._show(data["hands"])
        self._lands(data["top"], data["colour"])

    @_notes.on(ev.CARD_PLAYED)
    def _played(self, data: ev.CardPlayed) -> None:
        seat, card = data["seat"], data["card"]
        was_drawn = self._holds_drawn == seat and not data["jump_in"]
        self._holds_drawn = None
        if was_drawn:
            self.hands[seat].pop()
        else:
            self._remove(seat, COPIES[card])
        if card == WILD_DRAW_FOUR:
            self.draw_four = (seat, self.colour, list(self.hands[seat]))
        level = self._levels[seat]
        if level in DEAREST_FIRST and not (was_drawn or data["jump_in"] or self._owed):
            if card not in WILDS:
                self._lacks(seat, self._fits & DEARER[card])
            elif all(len(hand) > 1 for hand in self.hands):  # or it may be Master's attack
                self._lacks(seat, self._fits & ~WILD)
        if card in WILDS and level != "casual":
            self._holds(seat, COLOURED[data["colour"]])
        self._lands(card, data["colour"])

    def _remove(self, seat: int, copies: CardSet) -> None:
        hand = self.hands[seat]
        if copies in hand:
            hand.remove(copies)
        elif candidates := [possible for possible in hand if possible & copies]:
            hand.remove(min(candidates, key=int.bit_count))
        else:
            seen = [possible for possible in hand if possible in _ONE_CARD]
            self.hands[seat] = (seen + [ANY] * len(hand))[: len(hand) - 1]

    def _holds(self, seat: int, colour: CardSet) -> None:
        hand = self.hands[seat]
        candidates = [possible for possible in hand if possible & colour]
        if candidates and all(possible & ~colour for possible in candidates):
            hand[hand.index(candidates[0])] &= colour

    @_notes.on(ev.CARDS_DRAWN)
    def _drew(self, data: ev.CardsDrawn) -> None:
        seat, possible = data["seat"], ANY
        if data["reason"] == "turn":
            self._could_not_play(seat)
            possible &= ~self._fits
        elif data["reason"] == "penalty" and self._options.stacking and self.top:
            self._lacks(seat, SAME_SYMBOL[self.top] if "command" in data else 0)
        if "cards" in data:
            self.hands[seat] += [COPIES[card] for card in data["cards"]]
        else:
            self.hands[seat] += [possible] * data["count"]

    def _could_not_play(self, seat: int) -> None:
        may_save_wilds = self._options.draw_when_able and self._levels[seat] not in ALWAYS_PLAY
        self._lacks(seat, self._fits & ~WILD if may_save_wilds else self._fits)

    @_notes.on(ev.DRAWN_CARD_FITTED)
    def _fitted(self, data: ev.DrawnCardFitted) -> None:
        seat = self._holds_drawn = data["seat"]
        self.hands[seat][-1] = COPIES[data["card"]] if "card" in data else self._fits or ANY

    @_notes.on(ev.TURN_PASSED)
    def _passed(self, data: ev.TurnPassed) -> None:
        if data["passes"]:
            self._could_not_play(data["seat"])
        self._holds_drawn = None

    @_notes.on(ev.PILE_RESHUFFLED)
    def _reshuffled(self, data: ev.PileReshuffled) -> None:
        self.unplayed = cardsets.less(ANY, [self.top] if self.top else [])

    @_notes.on(ev.DEBT_RAISED)
    def _debt_raised(self, data: ev.DebtRaised) -> None:
        self._owed = True

    @_notes.on(ev.DEBT_SETTLED)
    def _debt_settled(self, data: ev.DebtSettled) -> None:
        self._owed = False

    @_notes.on(ev.CHALLENGE_DECIDED)
    def _challenged(self, data: ev.ChallengeDecided) -> None:
        if not data["upheld"] and self.draw_four:
            self._lacks(data["accused"], COLOURED.get(self.draw_four[1], 0))

    @_notes.on(ev.HANDS_SWAPPED)
    def _swapped(self, data: ev.HandsSwapped) -> None:
        hands, seat, target = self.hands, data["seat"], data["target"]
        hands[seat], hands[target] = hands[target], hands[seat]
        self._show(data["hands"])

    @_notes.on(ev.HANDS_ROTATED)
    def _rotated(self, data: ev.HandsRotated) -> None:
        step = data["direction"]
        self.hands = self.hands[-step:] + self.hands[:-step]
        self._show(data["hands"])


TELLING = frozenset(_NOTES)


def counts_before(counts: Sequence[int], events: Sequence[Event]) -> list[int]:
    """The hand sizes before `events`, given those after them."""
    before = list(counts)
    for event in reversed(events):
        if played := ev.read(event, ev.CARD_PLAYED):
            before[played["seat"]] += 1
        elif drew := ev.read(event, ev.CARDS_DRAWN):
            before[drew["seat"]] -= drew["count"]
        elif swapped := ev.read(event, ev.HANDS_SWAPPED):
            seat, target = swapped["seat"], swapped["target"]
            before[seat], before[target] = before[target], before[seat]
        elif rotated := ev.read(event, ev.HANDS_ROTATED):
            before = before[rotated["direction"] :] + before[: rotated["direction"]]
    return before
