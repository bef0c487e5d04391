"""The words for the engine's own output, under every option."""

import re
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from random import Random
from uuid import UUID

import pytest
from babel.messages.extract import extract_from_dir
from django.utils import translation

from finalcard import words
from finalcard.engine import events as ev
from finalcard.engine.cards import CARDS, spoken
from finalcard.engine.commands import BOT, PLAYER, TIMER, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.visibility import ALL
from finalcard.matches import viewing
from finalcard.matches.chain import Entry
from finalcard.matches.position import Position
from finalcard.matches.stored import StoredMatch
from finalcard.words import terms
from tests.bots_worker import twins
from tests.engine.position import dealt, given
from tests.engine.random_play import every_setup, long_runs, play_on, skip_ahead
from tests.engine.test_properties import any_viewer, with_other_secrets

NAMES = ["Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ivy", "Jo"]
AT = "2031-03-05T12:00:00.000Z"
KEYWORDS = {"_": None, "gettext_noop": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def stored(state, names=NAMES):
    position = replace(Position(state), at=AT)
    return StoredMatch(UUID(int=1), position, [None] * state.seats, names[: state.seats])


def told(before, events, after, viewer=None, voice="names", names=NAMES):
    blank = dict.fromkeys(Entry._fields, "")
    entries = [Entry(**blank | {"type": kind, "data": data}) for kind, data in events]
    return viewing.events(stored(after, names), entries, viewer, voice, before)


def shown(state, viewer, voice="names", names=NAMES):
    view = viewing.view(stored(state, names), viewer, None, voice=voice)
    return {name: view[name] for name in ("labels", "text", "hand_text")}


def said(game, viewer=None, voice="names", names=NAMES):
    """The last command, as a commentary has it."""
    events = told(game.state, game.events, game.state, viewer, voice, names)
    return " ".join(event["text"] for event in events if not event["minor"])


def rare_steps():
    """What random play does not reach."""
    people, timed = given("g1 g2 | c3 | o4"), given("g1 g2 | c3", turn_hours=1, forfeit_after=1)
    branch = dealt()
    branch.state.setup = replace(branch.setup, parent={"match": "", "at": 3})
    hurried = decide(people.state, Order("hurry", 1, by=PLAYER, seconds=30)).state
    for state, order in (
        (people.state, Order("hurry", 1, by=PLAYER, seconds=30)),
        (hurried, Order("leave", 0, "hurried", by=TIMER)),
        (people.state, Order("leave", 0, "absent")),
        (people.state, Order("leave", 0, "erased")),
        (people.state, Order("abandon", reason="idle")),
        (people.state, Order("abandon", reason="voided")),
        (people.state, Order("abandon", reason="resigned", by=PLAYER)),
        (timed.state, Order("leave", 0, "timeouts", by=TIMER)),
        (timed.state, Order("restart_clock", reason="resumed")),
        (timed.state, Order("restart_clock", reason="outage")),
        (timed.state, Order("restart_clock", reason="outage", seconds=90)),
        (branch.state, Order("take_seat", 1, by=PLAYER)),
    ):
        yield state, *decide(state, order)


@pytest.fixture(scope="module")
def steps():
    """Each is a state, one command's events and the state after them."""
    found = list(rare_steps())
    for opening, run in long_runs(moves=20, one_in=211):
        found += [(opening.state, *opening), *((before, *made) for before, _command, made in run)]
    for number, setup in enumerate(islice(every_setup(), 0, None, 7)):
        random = Random(number)
        state = skip_ahead(start(setup, random.randbytes(32)).state, random)
        found += [(before, *made) for before, _command, made in play_on(state, random, 6)]
    return found


def everything_said(steps):
    random = Random(1)
    for before, events, after in steps:
        viewer = random.choice([None, ALL, before.turn, after.turn, random.randrange(after.seats)])
        voice = random.choice(viewing.VOICES)
        view = shown(after, viewer, voice)
        sentences = [event["text"] for event in told(before, events, after, viewer, voice)]
        yield [*sentences, *view["text"].split("\n"), *view["hand_text"].splitlines()], view


def test_every_event_and_position_is_told_in_whole_sentences(steps):
    assert {event.type for _before, events, _after in steps for event in events} == set(ev.SHAPES)
    for sentences, _view in everything_said(steps):
        for sentence in sentences:
            assert re.fullmatch(r"[A-Z][^{}]*[.!]", sentence), sentence
            assert not re.search(r"None| [ .,]|\b1 (cards|points)", sentence), sentence


def test_every_legal_move_has_a_label_of_its_own_even_among_namesakes(steps):
    kinds = set()
    for _before, _events, state in steps:
        for seat in range(state.seats):
            if moves := legal(state, seat):
                labels = shown(state, seat, names=["Al", "Al (seat 0)", *["Al"] * 8])["labels"]
                assert len(set(labels)) == len(moves) or seat in state.resigned
                kinds |= {(label.split()[0], "swap" in label) for label in labels}
    plain = {
        (word, False) for word in ("Play", "Jump", "Draw", "Pass", "Keep", "Call", "Challenge")
    }
    assert kinds == plain | {("Play", True), ("Jump", True)}


def test_gettext_can_extract_and_replace_every_word(steps, monkeypatch):
    found = extract_from_dir(Path(words.__file__).parent, keywords=KEYWORDS)
    messages = {text for *_at, message, _notes, _context in found for text in flat(message)}
    asked = set()

    def translated(message):
        asked.add(message)
        return re.sub(r"(\{\w+\})|[A-Za-z]", lambda part: part[1] or "#", message)

    for name, function in {
        "gettext": translated,
        "pgettext": lambda _context, message: translated(message),
        "ngettext": lambda one, many, count: translated(one if count == 1 else many),
    }.items():
        monkeypatch.setattr(translation._trans, name, function)
    proper = "|".join([*NAMES, "Final Card", "ONO", "Scuffed"])
    for sentences, view in everything_said(steps[:12] + steps[12::5]):
        assert not re.search("[A-Za-z]", re.sub(proper, "", "".join(sentences + view["labels"])))
    assert len(asked) > 150 and asked <= messages
    assert not [text for text in messages if re.search(r"\{\d*\}|%", text)]


def flat(message):
    return [message] if isinstance(message, str) else message


def test_two_logs_that_look_the_same_get_the_same_words():
    differed = Counter()
    for number in range(6):
        setup = Setup.of("ono", ["smart"] * 3, twins.HOUSE_RULES if number % 2 else {})
        log, state = twins.opening(setup, bytes([number]) * 32, 12)
        seat = number % 3
        twin, other = twins.twin_of(log, state, seat)
        for viewer, voice in ((seat, "you"), (seat, "names"), (None, "names"), (ALL, "names")):
            heard = [
                ([e["text"] for e in told(end, events[1:], end, viewer, voice)], shown(end, viewer))
                for events, end in ((log, state), (twin, other))
            ]
            differed[viewer] += heard[0] != heard[1]
    assert +differed == {ALL: 6}


def test_hidden_cards_change_no_words_of_a_view_and_nobodys_change_its_text(steps):
    random = Random(3)
    for _before, _events, state in steps[::3]:
        viewer, seen = any_viewer(state, random)
        own = shown(state, viewer)
        assert shown(with_other_secrets(state, seen, {}, random), viewer) == own
        assert shown(state, None)["text"] == own["text"]


def test_the_public_voice_says_what_a_spectator_is_told(steps):
    for step in steps[::3]:
        texts = [
            [event["text"] for event in told(*step, viewer, voice)]
            for viewer, voice in ((ALL, "public"), (None, "names"))
        ]
        assert texts[0] == texts[1]


def test_a_bluff_is_told_only_where_every_hand_is_shown():
    game = given("W+4 g1 g2 | c3", challenge=True).when(0, "W+4:ocean")
    assert said(game, 0) == "Ada played Wild Draw Four and named Ocean."
    assert said(game, ALL) == "Ada played Wild Draw Four and named Ocean. It was a bluff."


def test_a_penalty_is_said_once():
    game = given("g+2 g1 g2 | c3").when(0, "g+2")
    assert said(game) == "Ada played Gold Draw Two. Bo drew 2 cards as a penalty. Bo was skipped."
    assert said(game, 1, "you") == (
        "Ada played Gold Draw Two. You drew 2 cards as a penalty: Violet 1 and Violet 2."
        " You were skipped."
    )
    stacked = given("g+2 g1 g2 | c+2 c3 c4", stacking=True, pile="v1").when(0, "g+2").when(1, "c+2")
    assert said(stacked).endswith("Draw Two. The penalty grew to 4 cards and moved to Ada.")
    assert said(stacked.when(0, "draw")).endswith("so Ada was forgiven 1 card.")


def test_a_position_and_its_moves():
    game = given("W o1 g7 | c3 | o4 o5", seven_zero=True, target_score=500, scores=(0, 1, 0))
    assert shown(game.state, 0, "you") == {
        "text": "This is round 1 of a match to 500 points.\nYou have 3 cards.\n"
        "Bo has 1 card. Their score is 1.\nCy has 2 cards.\nThe top card is Gold 5.\n"
        "It is your turn.",
        "hand_text": "You hold Gold 7, Ocean 1 and Wild.",
        "labels": [
            *(f"Play Wild and name {colour}" for colour in ("Violet", "Crimson", "Gold", "Ocean")),
            "Play Gold 7 and swap hands with Bo",
            "Play Gold 7 and swap hands with Cy",
            "Draw a card",
        ],
    }
    assert shown(given("o1 | c3", draw_to_play=True).state, 0)["labels"] == [
        "Draw until a card fits"
    ]


@pytest.mark.parametrize("rules_version", [1, 2])
def test_a_seat_that_was_given_up_wins_nothing(rules_version):
    game = given("g1 | c3 | o4", rules_version=rules_version)
    assert said(game.order("leave", 0, "resigned", by=PLAYER)) == "Ada resigned."
    assert said(game.when(0, "g1", by=BOT), 0, "you").startswith(
        "A stand-in bot moved for you. You played Gold 1. Ada’s stand-in won round 1"
    )


@pytest.mark.parametrize(
    ("name", "written"),
    [
        *((name, name) for name in ("{name}", "{0.__class__}", "}{", "%s %(card)s", "<b>&amp;")),
        ("שרה", "\u2068שרה\u2069"),
        ("a\u2069\u202eb", "ab"),
        ("Violet", "\u2068Violet\u2069"),
    ],
)
def test_a_name_stays_text(name, written):
    game, names = given("g7 g1 g2 | c3", seven_zero=True), ["Ada", name]
    assert shown(game.state, 0, names=names)["labels"][0].endswith(f"hands with {written}")
    assert said(game.when(0, "g7>1"), names=names).endswith(f"swapped hands with {written}.")
    assert shown(game.state, 0, names=names)["text"].endswith(f"It is {written}’s turn.")


def test_cards_are_named_as_in_refusals():
    assert [terms.card_name(card) for card in CARDS] == [spoken(card) for card in CARDS]


def test_lengths_of_time():
    lengths = [terms.duration(seconds) for seconds in (1, 60, 725, 3659, 183_900)]
    assert lengths == ["1 s", "1 min", "12 min 5 s", "1 h", "2 d 3 h"]
