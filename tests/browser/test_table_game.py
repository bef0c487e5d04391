"""Playing against bots: whole rounds, each control, the keyboard and what fits on a phone."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.sitting import CARD_CORNER, HARMLESS, UNSTOPPABLE, Sitter, play_to_summary

SHORT_ROUND = "12" * 32

# Pop-ups and sounds are over in a second, so the page notes them as they happen.
WATCH_EFFECTS = """
    window.effects = { popups: [], pitches: [], flights: 0 };
    const spy = (owner, method, note) => {
        const real = owner[method];
        owner[method] = function (...given) { note(...given); return real.apply(this, given); };
    };
    spy(AudioParam.prototype, "setValueAtTime", (value) => effects.pitches.push(value));
    spy(Element.prototype, "animate", () => (effects.flights += 1));
    spy(Element.prototype, "replaceChildren", (child) => {
        if (child?.matches?.(".popup")) effects.popups.push(child.lastChild.firstChild.innerText);
    });
"""


@pytest.fixture
def sit(new_page, live):
    return lambda size="desktop", **options: Sitter(new_page(size, **options), live.url)


def test_one_tap_deals_and_a_round_against_bots_is_played_by_clicking(sit, size, axe):
    motion = {"phone": "no-preference", "desktop": "reduce"}[size]
    ada = sit(size, reduced_motion=motion).rig(seed=SHORT_ROUND).open()
    page = ada.page
    ada.press("Play now")
    expect(page.locator(".seats .seat-name")).to_have_text(["Nova", "Rex", "Ivy"])
    expect(ada.hand).to_have_count(7)
    axe(page)

    assert play_to_summary(ada)
    ended = ada.api(f"matches/{ada.match_id}")["last_round"]
    summary = page.get_by_role("dialog", name=re.compile("round 1"))
    expect(summary).to_contain_text(f"+{ended['points']}")
    expect(summary.locator(".card")).to_have_count(sum(map(len, ended["hands"])))
    axe(page)
    ada.press("Next round")
    expect(page.locator(".facts")).to_contain_text("Round 2")


def test_an_armed_call_goes_with_the_card_and_the_end_links_to_the_replay(sit):
    ada = sit("phone")
    ada.start(f"{UNSTOPPABLE} {HARMLESS} gold-9", options={"target_score": 0})
    page = ada.page
    ada.play("gold-skip")
    expect(page.get_by_role("log")).to_contain_text("You played Gold Skip.Nova was skipped.")
    ada.play("gold-skip", "gold-reverse", "gold-reverse", "gold-draw2")
    ada.press("Final Card!")
    expect(ada.button("Final Card!")).to_have_attribute("aria-pressed", "true")
    ada.play("gold-draw2")
    assert ada.commands()[-1] == {"type": "play", "card": "gold-draw2", "seat": 0, "call": True}

    ada.play("gold-5")
    result = page.get_by_role("dialog", name="You win the match!")
    finished = ada.match_id
    replay = result.get_by_role("link", name="Watch the replay")
    expect(replay).to_have_attribute("href", f"/replays/{finished}")
    ada.press("Play a match that counts")
    expect(ada.hand).to_have_count(7)
    assert ada.match_id != finished


def test_each_special_card_has_its_own_pop_up_and_sound_until_muted(sit):
    hand = "gold-skip gold-reverse gold-draw2 wild-draw4 gold-skip wild gold-1"
    ada = sit("phone", reduced_motion="no-preference")
    ada.page.add_init_script(WATCH_EFFECTS)
    ada.start(f"{hand} {HARMLESS} gold-9", bot_delay_ms=5000)

    def effects_of(card):
        ada.page.evaluate("effects = { popups: [], pitches: [], flights: 0 }")
        ada.play(card)
        if card.startswith("wild"):
            ada.tap(ada.page.get_by_role("dialog").get_by_role("button", name="Gold"))
            ada.ready()
        return ada.page.evaluate("effects")

    heard = [effects_of(card) for card in hand.split()[:4]]
    titles = [["Skip!"], ["Reverse!"], ["Draw Two!"], ["Draw Four!"]]
    assert [effects["popups"] for effects in heard] == titles
    assert len({tuple(effects["pitches"]) for effects in heard}) == 4
    assert all(effects["flights"] for effects in heard)
    ada.press("Mute")
    ada.page.emulate_media(reduced_motion="reduce")
    assert effects_of("wild") == {"popups": ["Wild!"], "pitches": [], "flights": 0}


def test_the_keyboard_alone_draws_passes_plays_picks_a_colour_and_calls(sit, axe):
    hand = "gold-skip gold-skip gold-reverse gold-reverse gold-draw2 wild-draw4 ocean-9"
    ada = sit().start(f"{hand} {HARMLESS} gold-8 gold-draw2 violet-1")
    page = ada.page

    def key(name, cards_left):
        page.keyboard.press(name)
        ada.ready()
        expect(ada.hand).to_have_count(cards_left)

    key("d", 8)
    expect(page.locator(".hand-card.drawn")).to_have_attribute("data-card", "gold-draw2")
    expect(page.locator(".hand-card.fits")).to_have_count(1)
    key("p", 8)
    expect(page.locator(".prompt")).to_contain_text("Your turn: play a glowing card")
    key("ArrowRight", 8)
    for cards_left in range(7, 1, -1):
        key("Enter", cards_left)
    expect(ada.card("wild-draw4")).to_be_focused()
    key("Enter", 2)
    axe(page)
    for _ in range(3):
        page.keyboard.press("Tab")
    key("Enter", 1)
    key("f", 1)
    assert ada.commands()[-2:] == [
        {"type": "play", "card": "wild-draw4", "colour": "ocean", "seat": 0},
        {"type": "call", "seat": 0},
    ]


def test_a_refusal_is_explained_in_the_theme_s_own_colour_names(sit):
    ada = sit(expected="status of 409").start(f"{HARMLESS} {UNSTOPPABLE} gold-9")
    page = ada.page
    ada.play("ocean-1")
    expect(page.get_by_role("alert")).to_contain_text("Ocean 1 does not fit on Gold 9")

    ada.press("Menu")
    page.get_by_role("switch", name="Classic colours").check()
    ada.press("Close")
    ada.play("ocean-4")
    expect(page.get_by_role("alert")).to_contain_text("Blue 4 does not fit on Yellow 9")
    expect(ada.card("ocean-4")).to_have_accessible_name("Blue 4")
    assert ada.commands() == []


def test_a_seven_asks_whom_to_swap_with(sit):
    mine = "gold-7 violet-1 violet-2 violet-3 violet-4 violet-5 violet-6"
    novas = "crimson-1 crimson-2 crimson-3 crimson-4 crimson-5 crimson-6 crimson-8"
    deck = f"{mine} {novas} {HARMLESS} gold-9"
    ada = sit("phone").start(deck, seats=3, options={"seven_zero": True}, bot_delay_ms=5000)
    ada.play("gold-7")
    ada.tap(ada.page.get_by_role("dialog").get_by_role("button", name="Rex"))
    expect(ada.card("ocean-4")).to_be_visible()
    assert ada.cards() == HARMLESS.split()


def test_a_wild_draw_four_can_be_challenged(sit):
    mine = "gold-1 violet-1 violet-2 violet-3 violet-4 violet-5 violet-6"
    novas = "wild-draw4 ocean-2 ocean-2 ocean-3 ocean-3 ocean-4 ocean-4"
    ada = sit("phone").start(f"{mine} {novas} gold-9", ruleset="ono")
    ada.play("gold-1")
    expect(ada.page.locator(".facts")).to_contain_text("4 owed")
    expect(ada.button("Draw 4")).to_be_enabled()
    expect(ada.button("Final Card!")).to_be_hidden()
    ada.press("Challenge")
    expect(ada.page.get_by_role("log")).to_contain_text("the Wild Draw Four was honest")


def test_a_twin_of_the_top_card_jumps_in(sit):
    mine = "gold-1 gold-1 violet-2 violet-3 violet-4 violet-5 violet-6"
    ada = sit().start(f"{mine} {HARMLESS} gold-9", options={"jump_in": True}, bot_delay_ms=5000)
    ada.play("gold-1")
    expect(ada.page.locator(".prompt")).to_contain_text("Jump in!")
    ada.play("gold-1")
    expect(ada.page.get_by_role("log")).to_contain_text("You jumped in with Gold 1.")


def test_ten_seats_and_thirty_cards_fit_on_a_phone_and_each_can_be_tapped(sit):
    colours = ("violet", "crimson", "ocean")
    misfits = [f"{colour}-{number}" for colour in colours for number in range(1, 9)] * 2
    fitting = [f"gold-{symbol}" for symbol in [*range(1, 9), "skip", "reverse", "draw2"]] * 2
    rest = [f"{c}-{symbol}" for c in colours for symbol in (9, "skip", "reverse", "draw2")] * 2
    rivals = [*misfits[29:], *fitting, *rest][:63]
    deck = [*misfits[:7], *rivals, "gold-9", *misfits[7:29], "wild"]
    options = {"draw_to_play": True, "turn_seconds": 45}
    ada = sit("phone").start(" ".join(deck), seats=10, ruleset="scuffed", options=options)
    page = ada.page
    ada.press("Draw")
    expect(ada.hand).to_have_count(30)

    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+ s"))
    size = "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    assert page.evaluate(size) == [390, 844]
    uncovered = """(nodes, { x, y }) => nodes.filter((node) => {
        const box = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(box.x + x, box.y + y));
    }).length"""
    assert ada.hand.evaluate_all(uncovered, CARD_CORNER) == 30
    assert page.locator(".seat-name").evaluate_all(uncovered, {"x": 20, "y": 9}) == 10
