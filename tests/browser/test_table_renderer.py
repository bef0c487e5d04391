"""The renderer against the engine's own output: every kind of view drawn, and its words."""

import random
from dataclasses import replace

from finalcard.engine import visibility
from finalcard.engine.commands import BOT, PLAYER, Command, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.evolve import evolve
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING, State
from finalcard.words.cast import Cast
from finalcard.words.events import text

HOUSE_RULES = dict.fromkeys(("stacking", "jump_in", "seven_zero", "challenge"), True)
NAMES = ["Ada", "Nova", "Rex", "Ivy", "Juno", "Kit", "Milo", "Opal", "Pax", "<i>Zed</i>"]
SEED = bytes(32)

RESULT = """async (view) => {
    const words = await import("/static/shared/render/outcomes.js");
    const result = view.ending ? [words.headline(view, 1), words.explanation(view, 1)] : [];
    return [...result, words.whyPlayGoesOn(view)].join(" ");
}"""
CLASSIC = """async (event) => {
    const { tell } = await import("/static/shared/render/sentences.js");
    document.documentElement.dataset.cards = "classic";
    return tell(event);
}"""
DRAW = """async (views) => {
    const { createTable } = await import("/static/shared/render/table.js");
    const host = document.body.appendChild(document.createElement("div"));
    const table = createTable(host);
    const cards = (selector) => [...host.querySelectorAll(selector)].map((c) => c.dataset.card);
    return views.map((view) => {
        table.draw(view);
        return [cards(":is(.seat, .hand) .card[data-card]").sort(), cards(".discards .card")];
    });
}"""


def random_match(seats):
    setup, chance = Setup.of("scuffed", [None] * seats, HOUSE_RULES), random.Random(seats)
    events, state = start(setup, SEED)
    while state.status == PLAYING:
        offered = [Command(seat, move) for seat in range(seats) for move in legal(state, seat)]
        more, state = decide(state, chance.choice(offered))
        events += more
    return setup, events


def test_a_theme_renames_the_cards_in_a_sentence_but_not_the_players(new_page, live):
    played = {"seat": 0, "card": "violet-3", "colour": "violet", "jump_in": False}
    page = new_page()
    page.goto(live.url)
    told = page.evaluate(CLASSIC, {"text": text("card_played", played, Cast.of(["Violet"]))})
    assert told == "\u2068Violet\u2069 played Green 3."


def test_every_view_shows_exactly_the_cards_it_holds(new_page, live):
    views = []
    for seats in (2, 5, 10):
        state, states = State(SEED), []
        for event in random_match(seats)[1]:
            states.append(state := evolve(state, event))
        for viewer in (None, 1, visibility.ALL):
            frames = states[:12] + states[-3:]
            views += [visibility.table(state, viewer, mid_command=True) for state in frames]
    page = new_page()
    page.goto(live.url)
    for view, (hands, top) in zip(views, page.evaluate(DRAW, views), strict=True):
        assert hands == sorted(card for seat in view["seats"] for card in seat["hand"] or ())
        assert top == ([view["top"]] if view["top"] else [])


def test_a_resigned_seat_that_goes_out_is_told_by_the_rules_of_its_match(new_page, live):
    page = new_page()
    page.goto(live.url)

    def told(rules_version):
        setup = replace(Setup.of("scuffed", [None] * 3, {}), rules_version=rules_version)
        state = replace(start(setup, SEED)[1], turn=0, discards=("gold-9",), colour="gold")
        state = replace(state, hands=(("gold-1",), *state.hands[1:]))
        state = decide(state, Order("leave", 0, "resigned", by=PLAYER)).state
        state = decide(state, Command(0, legal(state, 0)[0], by=BOT)).state
        view = visibility.table(state, 1)
        view["seats"] = [seat | {"name": NAMES[n]} for n, seat in enumerate(view["seats"])]
        return page.evaluate(RESULT, view)

    first, latest = told(1), told(2)
    assert "Ada resigned." in first
    assert "Nobody wins the match" in first and "It is a loss for you." in first
    assert "play goes on" in latest and "play goes on" not in first
