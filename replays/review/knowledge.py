"""What one seat knew at a moment, and deals made up to agree with it.

Only redacted events and the seat's view come in, so no made-up deal can depend on a hidden card.
"""

from collections import Counter
from dataclasses import replace
from random import Random

from bots_worker.policies import cardsets
from bots_worker.policies.cardsets import COLOURED, COPIES, CardSet
from bots_worker.policies.levels import bluff_chance
from bots_worker.policies.memory import TELLING, Memory
from bots_worker.policies.sight import Sight
from finalcard.engine import events as ev
from finalcard.engine.cards import CARDS, FRESH_DECK, Card
from finalcard.engine.commands import CHALLENGE
from finalcard.engine.events import Event
from finalcard.engine.options import MAX_TARGET_SCORE
from finalcard.engine.seating import STAND_IN_LEVEL
from finalcard.engine.setup import Setup
from finalcard.engine.shuffle import SEED_BYTES
from finalcard.engine.state import DRAWN, PLAY, State


class Knowledge:
    """One round as a seat has seen it so far. Unlike a bot, it forgets nothing."""

    def __init__(self, setup: Setup) -> None:
        self.memory = Memory((), setup.levels, setup.options)
        self.events: list[Event] = []
        self.discards: list[Card] = []
        self.first = self.last_player = self.passes = 0

    def note(self, event: Event) -> None:
        self.events.append(event)
        if dealt := ev.read(event, ev.ROUND_DEALT):
            self.discards, self.first = [dealt["top"]], dealt["first"]
        elif played := ev.read(event, ev.CARD_PLAYED):
            self.discards.append(played["card"])
            self.last_player, self.passes = played["seat"], 0
        elif passed := ev.read(event, ev.TURN_PASSED):
            self.passes = passed["passes"]
        elif event.type == ev.PILE_RESHUFFLED:
            self._note_empty_pile()
        if event.type in TELLING:
            self.memory.note(event)

    def _note_empty_pile(self) -> None:
        """The discards come back into play, but not into the places already filled in a hand."""
        held = cardsets.of(card for card in CARDS if self.memory.unplayed & COPIES[card])
        self.memory.hands = [[can & held or can for can in hand] for hand in self.memory.hands]
        del self.discards[:-1]


class Dealer:
    """Makes up whole states, with a bot in every seat, that the seat could not tell apart."""

    def __init__(self, sight: Sight, knowledge: Knowledge, ruleset: str) -> None:
        view, memory = sight.view, knowledge.memory
        self.events = list(knowledge.events)
        self._seen = [shown["hand"] for shown in view["seats"]]
        self._hands = [list(hand) for hand in memory.hands]
        visible = Counter(knowledge.discards + sight.hand + sight.teammates_cards())
        self._unseen = list((Counter(FRESH_DECK) - visible).elements())
        self._bluff_chance = bluff_chance(sight) if CHALLENGE in sight.moves else None
        self._draw_four = memory.draw_four
        levels = tuple(shown.get("level", STAND_IN_LEVEL) for shown in view["seats"])
        self._public = State(
            seed=b"",
            setup=Setup(ruleset, sight.options, levels),
            version=len(self.events),
            # Whoever wins the round ends the match, so that no time goes on dealing another.
            scores=(MAX_TARGET_SCORE,) * len(levels),
            moves=(0,) * len(levels),
            moved_for=(0,) * len(levels),
            missed=(0,) * len(levels),
            round=1,
            round_seq=1,
            first=knowledge.first,
            discards=tuple(knowledge.discards),
            last_player=knowledge.last_player,
            passes=knowledge.passes,
            colour=view["colour"] or "",
            direction=view["direction"],
            turn=view["turn"] or 0,
            phase=view["phase"] or PLAY,
            debt=view["debt"],
            uncalled=view["uncalled"],
        )

    def deal(self, chance: Random) -> State:
        possible, bluff = list(self._hands), False
        if self._bluff_chance is not None and self._draw_four:
            accused, colour, _hand = self._draw_four
            bluff = chance.random() < self._bluff_chance
            possible[accused] = _with_verdict(possible[accused], COLOURED[colour], bluff)
        hands = [
            list(seen or [""] * len(can)) for seen, can in zip(self._seen, possible, strict=True)
        ]
        pile = list(self._unseen)
        hidden = [
            (can.bit_count(), seat, place, can)
            for seat, hand in enumerate(possible)
            if self._seen[seat] is None
            for place, can in enumerate(hand)
        ]
        # The best-known cards go first, so that a vaguer place cannot take them.
        for _choices, seat, place, can in sorted(hidden):
            hands[seat][place] = pile.pop(_pick(pile, can, chance))
        chance.shuffle(pile)
        public = self._public
        return replace(
            public,
            seed=chance.randbytes(SEED_BYTES),
            hands=tuple(map(tuple, hands)),
            pile=tuple(pile),
            drawn=hands[public.turn][-1] if public.phase == DRAWN else None,
            bluff=bluff,
        )


def _with_verdict(hand: list[CardSet], colour: CardSet, bluff: bool) -> list[CardSet]:
    if not bluff:
        return [can & ~colour or can for can in hand]
    place = max(range(len(hand)), key=lambda each: (hand[each] & colour).bit_count())
    return [can & colour or can if each == place else can for each, can in enumerate(hand)]


def _pick(pile: list[Card], wanted: CardSet, chance: Random) -> int:
    """The place of a random wanted card, or of any card if an assumption has left none."""
    place = chance.randrange(len(pile))
    if COPIES[pile[place]] & wanted:
        return place
    return chance.choice([at for at, card in enumerate(pile) if COPIES[card] & wanted] or [place])
