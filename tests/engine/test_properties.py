"""What holds at every step of seeded random play, under every combination of options."""

import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from finalcard.engine.cards import CARDS, COLOURS, FRESH_DECK, WILDS
from finalcard.engine.commands import CALL, CHALLENGE, DRAW, PASS, Command, Move, stored_command
from finalcard.engine.decide import decide, start
from finalcard.engine.events import Event, by_command
from finalcard.engine.evolve import EVENT_TYPES, fold
from finalcard.engine.legal import legal
from finalcard.engine.refusals import REFUSAL_CODES, Refusal
from finalcard.engine.state import State
from finalcard.engine.visibility import redact, table
from tests.engine.position import every_card
from tests.engine.random_play import every_setup, long_runs, sender, short_runs


@pytest.fixture(scope="module")
def runs():
    return [*short_runs(), *(run for _opening, run in long_runs())]


@pytest.fixture(scope="module")
def steps(runs):
    return [step for run in runs for step in run]


def samples(runs, each):
    """A few steps from every run, so that each setup is covered."""
    random = Random(2)
    return [step for run in runs for step in random.sample(run, min(each, len(run)))]


def test_the_runs_reach_every_seat_count_and_every_event_of_play(steps):
    tables = {(state.seats, state.options.teams) for state, _, _ in steps}
    assert tables == {(seats, False) for seats in range(2, 11)} | {(4, True), (6, True)}
    happened = [event for _, _, decision in steps for event in decision.events]
    not_of_play = {"match_started", "match_abandoned", "seat_taken", "clock_restarted"}
    not_of_play.add("seat_hurried")
    assert {event.type for event in happened} == set(EVENT_TYPES) - not_of_play
    for flag in ("jump_in", "bluff", "upheld", "forgiven", "returned"):
        assert any(event.data.get(flag) for event in happened), flag


def test_the_108_cards_are_always_there(steps):
    deck = sorted(FRESH_DECK)
    for _, _, decision in steps:
        assert sorted(every_card(decision.state)) == deck


def test_the_seat_on_turn_always_has_a_move_and_the_phase_agrees_with_the_table(steps):
    for state, _, _ in steps:
        assert set(legal(state, state.turn)) - {CALL}
        assert (state.phase == "penalty") == (state.debt > 0)
        assert (state.phase == "drawn") == (state.drawn in state.hands[state.turn])
        assert state.uncalled is None or len(state.hands[state.uncalled]) == 1


def spellings(state, seat, card):
    """Every way to play `card` that carries nothing the play would ignore."""
    if card in WILDS:
        return [Move("play", card, colour) for colour in (*COLOURS, None)]
    if card.endswith("-7") and state.options.seven_zero and len(state.hands[seat]) > 1:
        return [Move("play", card, None, target) for target in (None, *range(state.seats + 1))]
    return [Move("play", card)]


def test_a_command_is_accepted_exactly_when_legal_offers_it(runs):
    random, codes = Random(3), set()
    for state, _, _ in samples(runs, 1):
        for seat in range(state.seats):
            tried = {*state.hands[seat], state.top, random.choice(CARDS)}
            moves = [DRAW, PASS, CALL, CHALLENGE]
            moves += [move for card in tried for move in spellings(state, seat, card)]
            accepted = []
            for move in moves:
                try:
                    decide(state, Command(seat, move, by=sender(state, seat)))
                    accepted.append(move)
                except Refusal as refusal:
                    codes.add(refusal.code)
            assert Counter(accepted) == Counter(legal(state, seat))
    assert codes == set(REFUSAL_CODES) - {"match_finished", "stale_turn"}


def test_the_folded_log_equals_the_live_state(runs):
    for run in runs:
        log = json.loads(json.dumps([event for _, _, decision in run for event in decision.events]))
        assert fold(run[0][0], [Event(*event) for event in log]) == run[-1][2].state


def test_a_log_folds_from_nothing_and_its_stored_commands_decide_the_same_again():
    for opening, run in long_runs():
        decisions = [opening, *(decision for _, _, decision in run)]
        log = [event for decision in decisions for event in decision.events]
        assert fold(State(opening.state.seed), log) == decisions[-1].state
        for before, events in zip(decisions, list(by_command(log))[1:], strict=False):
            assert decide(before.state, stored_command(events[0].data)).events == events


def test_deciding_never_changes_its_input(runs):
    for state, command, decision in samples(runs, 1):
        before = repr(state)
        assert decide(state, command) == decision
        assert repr(state) == before


def with_other_secrets(state, seen, kept, random):
    """`state` with another seed, and the pile and hands not `seen` dealt anew, bar cards `kept`."""
    kept = {seat: cards for seat, cards in kept.items() if seat not in seen}
    hidden = Counter(state.pile)
    for seat, hand in enumerate(state.hands):
        hidden.update(() if seat in seen else hand)
    hidden.subtract(card for cards in kept.values() for card in cards)
    loose = list(hidden.elements())
    random.shuffle(loose)

    def redealt(seat, hand):
        stay = kept.get(seat, ())
        return (*stay, *(loose.pop() for _card in hand[len(stay) :]))

    hands = tuple(
        hand if seat in seen else redealt(seat, hand) for seat, hand in enumerate(state.hands)
    )
    drawn = state.drawn if state.turn in seen or not state.drawn else hands[state.turn][0]
    secrets = {"seed": random.randbytes(32), "bluff": not state.bluff, "drawn": drawn}
    return replace(state, hands=hands, pile=tuple(loose), **secrets)


def any_viewer(state, random):
    """A seat or a spectator, and the hands that it may see."""
    viewer = random.choice([None, *range(state.seats)])
    if viewer is None:
        return None, ()
    return viewer, range(viewer % 2, state.seats, 2) if state.options.teams else (viewer,)


def view(state, viewer):
    return table(state, viewer) | {"seed_hash": None}


def test_changing_hidden_cards_changes_no_view(runs):
    random = Random(4)
    for state, _, _ in samples(runs, 1):
        viewer, seen = any_viewer(state, random)
        assert view(with_other_secrets(state, seen, {}, random), viewer) == view(state, viewer)


def shows_a_secret(event, seen):
    """Whether the rules themselves show the viewer something that was hidden."""
    if event.type == "cards_drawn":
        return event.data["seat"] in seen
    return event.type == "round_ended" or (event.type.startswith("hands_") and bool(seen))


def test_changing_hidden_cards_changes_no_event_but_for_what_the_rules_show(runs):
    random, compared = Random(5), Counter()
    for state, command, decision in samples(runs, 3):
        viewer, seen = any_viewer(state, random)
        if not isinstance(command, Command) or any(
            shows_a_secret(e, seen) for e in decision.events
        ):
            continue
        kept = {command.seat: (command.move.card,)} if command.move.card else {}
        other = with_other_secrets(state, seen, kept, random)
        other.bluff = state.bluff if command.move == CHALLENGE else other.bluff  # the verdict
        if command.move not in legal(other, command.seat):
            continue
        twin = decide(other, command)
        if command.move == DRAW and state.phase == "play" and not drew_alike(decision, twin):
            continue
        received = [
            ([(e.type, redact(e, state.setup, viewer)) for e in events], view(after, viewer))
            for events, after in (decision, twin)
        ]
        assert received[0] == received[1]
        compared.update(a.type for a, b in zip(decision.events, twin.events, strict=True) if a != b)
    differed_in_secret = {"card_played", "cards_drawn", "drawn_card_fitted", "pile_reshuffled"}
    assert set(compared) == differed_in_secret | {"hands_swapped", "hands_rotated"}


def drew_alike(one, other):
    """How many cards a seat drew, and whether the last one fitted, is seen at any table."""
    counts = [[len(hand) for hand in decision.state.hands] for decision in (one, other)]
    return counts[0] == counts[1] and one.state.phase == other.state.phase


def test_a_deal_shows_nothing_but_the_viewers_own_side_and_the_starter():
    random = Random(6)
    for setup in list(every_setup())[::13]:
        first = start(replace(setup, practice=True), random.randbytes(32))
        deal = first.events[1].data
        if deal["returned"] or deal["top"].endswith("draw2"):
            continue
        viewer, seen = any_viewer(first.state, random)
        other = with_other_secrets(first.state, seen, {}, random)
        deck = (*(card for hand in other.hands for card in hand), other.top)
        second = start(replace(setup, practice=True, deck=deck), other.seed)
        assert first.events != second.events
        for one, two in zip(first.events, second.events, strict=True):
            blank = {"seed_hash": None}
            assert redact(one, setup, viewer) | blank == redact(two, setup, viewer) | blank
