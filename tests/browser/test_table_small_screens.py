"""What must be read or tapped stays on the smallest screens, whoever is playing."""

import pytest
from playwright.sync_api import expect

from tests.browser.seating import seated
from tests.browser.sitting import HARMLESS, UNSTOPPABLE, Sitter
from tests.support.client import BOT, HUMAN, ok

SMALL = [(320, 568), (360, 640), (568, 320)]
LONG_NAME = "W" * 40
DOWN_TO_ONE = "gold-skip gold-skip gold-reverse gold-reverse gold-draw2 gold-4"

ALL_IN_SIGHT = """(selector) => {
    const inSight = (node) => {
        const { left, right, top, bottom } = node.getBoundingClientRect();
        const isCut = node.scrollWidth > node.clientWidth + 1;
        return !isCut && left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
    };
    const nodes = [...document.querySelectorAll(selector)].filter((node) => node.offsetWidth);
    const page = document.documentElement;
    const fits = page.scrollWidth <= innerWidth && page.scrollHeight <= innerHeight;
    return fits && nodes.length > 0 && nodes.every(inSight);
}"""


def stays_in_sight(page, selector):
    for width, height in SMALL:
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(ALL_IN_SIGHT, arg=selector)


@pytest.fixture
def owner(live_api):
    return live_api.guest(LONG_NAME)


@pytest.mark.parametrize(("seats", "teams"), [(4, True), (6, True), (10, False)])
def test_the_buttons_and_the_hand_fit_at_every_table(new_page, live, owner, seats, teams):
    match = owner.start(
        ruleset="scuffed",
        seats=[HUMAN] + [BOT] * (seats - 1),
        options={"teams": teams, "turn_seconds": 45},
        seed="13" * 32,
    )
    ada = seated(Sitter(new_page("phone"), live.url), owner, match)
    expect(ada.hand).to_have_count(7)
    stays_in_sight(ada.page, ".control-row .btn, .hand-card, .pile, .seat-count")


def test_a_late_call_and_the_reason_for_a_catch_can_be_read(new_page, live, owner):
    people = [HUMAN | {"name": LONG_NAME}, HUMAN | {"name": "M" * 40}]
    deck = f"{DOWN_TO_ONE} gold-5 {HARMLESS} gold-9 violet-1 violet-2".split()
    match = owner.start(seats=people, deck=deck)
    for card in DOWN_TO_ONE.split():
        ok(owner.command(match, "play", card=card, seat=0))
    both = Sitter(new_page("phone"), live.url)
    page = both.page
    page.clock.install()
    seated(both, owner, match)
    expect(page.locator(".late-call")).to_contain_text("Final Card!")
    stays_in_sight(page, ".late-call .call, .privacy .btn, .privacy h2")

    both.stop_time()
    ok(owner.command(match, "play", card="ocean-4", seat=1))
    reason = page.locator(".popup-caught")
    expect(reason).to_contain_text(f"2 cards for {'W' * 15}…: Final Card was not called before")
    for width, height in SMALL:
        page.set_viewport_size({"width": width, "height": height})
        expect(reason).to_be_in_viewport(ratio=1)
    page.clock.run_for(5000)
    assert reason.is_visible()
    page.clock.run_for(2000)
    expect(reason).to_be_hidden()


def test_a_screen_with_room_keeps_the_ornaments(new_page, live, size):
    page = Sitter(new_page(size), live.url).start(f"{UNSTOPPABLE} {HARMLESS} gold-9").page
    expect(page.locator(".seats .seat-backs .card").first).to_be_visible()
    assert page.locator(".table").get_attribute("data-squeeze") == ""
