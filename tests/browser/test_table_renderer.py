"""The renderer against the engine's own output: every event told, every kind of view drawn."""

import random
from dataclasses import replace

from finalcard.engine import visibility
from finalcard.engine.commands import BOT, PLAYER, Command, Order
from finalcard.engine.decide import decide, start
from finalcard.engine.evolve import evolve
from finalcard.engine.legal import legal
from finalcard.engine.setup import Setup
from finalcard.engine.state import PLAYING, State

HOUSE_RULES = dict.fromkeys(("stacking", "jump_in", "seven_zero", "challenge"), True)
NAMES = ["Ada", "Nova", "Rex", "Ivy", "Juno", "Kit", "Milo", "Opal", "Pax", "<i>Zed</i>"]
SEED = bytes(32)

TELL = """async ([events, names]) => {
    const { EVENT_TYPES, tell } = await import("/static/shared/render/sentences.js");
    return [EVENT_TYPES, events.map((event) => tell(event, names))];
}"""
RESULT = """async ([view, events]) => {
    const { tell } = await import("/static/shared/render/sentences.js");
    const words = await import("/static/shared/render/outcomes.js");
    const told = events.map((event) => tell(event, view.seats, 1));
    const result = view.ending ? [words.headline(view, 1), words.explanation(view, 1)] : [];
    return [...told, ...result, words.whyPlayGoesOn(view)].join(" ");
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


def test_every_event_is_told_in_full_and_redacted(new_page, live):
    setup, events = random_match(10)
    seen = [
        {"type": event.type, "data": visibility.redact(event, setup, viewer)}
        for viewer in (None, 0, visibility.ALL)
        for event in events
    ]
    page = new_page()
    page.goto(live.url)
    known, sentences = page.evaluate(TELL, [seen, NAMES])
    assert set(known) == set(visibility.SHOWN)
    for sentence in sentences:
        assert sentence.endswith((".", "!"))
        assert not any(word in sentence for word in ("undefined", "null", "NaN", "[object"))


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
        resigning, state = decide(state, Order("leave", 0, "resigned", by=PLAYER))
        going_out, state = decide(state, Command(0, legal(state, 0)[0], by=BOT))
        view = visibility.table(state, 1)
        view["seats"] = [seat | {"name": NAMES[n]} for n, seat in enumerate(view["seats"])]
        events = [{"type": event.type, "data": event.data} for event in resigning + going_out]
        return page.evaluate(RESULT, [view, events])

    first, latest = told(1), told(2)
    for words in (first, latest):
        assert words.startswith("Ada resigned. A stand-in bot moved for Ada.")
        assert "Ada\u2019s stand-in won round 1" in words
    assert "Nobody wins the match" in first and "It is a loss for you." in first
    assert "play goes on" in latest and "play goes on" not in first
