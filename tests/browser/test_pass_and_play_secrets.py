"""Whoever holds a shared device sees their own cards, and nobody else's on any page."""

import pytest
from playwright.sync_api import expect

from tests.browser.seating import seated, signed_in
from tests.browser.sitting import HARMLESS, UNSTOPPABLE, Sitter
from tests.browser.test_table_pass_and_play import cards_in
from tests.browser.test_viewer import Watcher
from tests.support.client import HUMAN, ok

PEOPLE = [HUMAN | {"name": "Ada"}, HUMAN | {"name": "Cy"}]


@pytest.fixture
def owner(live_api):
    return live_api.guest("Robin")


def test_a_running_replay_and_comparison_show_no_hand_until_the_end(new_page, live, owner):
    deck = f"{UNSTOPPABLE} {HARMLESS} gold-9".split()
    match = owner.start(seats=PEOPLE, deck=deck, options={"target_score": 0})
    viewer = Watcher(new_page(), live.url, owner)
    page = viewer.page
    viewer.open(f"compare?a={match['id']}&b={match['id']}")
    expect(page.locator(".board .discards")).to_have_count(2)
    assert cards_in(page) == {"gold-9"}

    viewer.open(f"{match['id']}?seat=1&review=1")
    expect(page.get_by_role("alert")).to_contain_text("hands stay hidden until the match ends")
    expect(viewer.viewpoint.locator("option")).to_have_text(["Spectator"])
    page.keyboard.press("v")
    expect(page.locator(".stage .discards .card")).to_be_visible()
    assert cards_in(page) == {"gold-9"}

    viewer.button("Dispute").click()
    page.get_by_label("Raised by").select_option(label="Cy")
    page.get_by_label("What went wrong?").fill("The deal")
    viewer.button("Raise the dispute").click()
    expect(viewer.dialog).to_be_hidden()
    assert owner.read(f"/matches/{match['id']}/disputes")["results"][0]["seat"] == 1

    for card in UNSTOPPABLE.split():
        ok(owner.command(match, "play", card=card, seat=0, call=card == "gold-draw2"))
    viewer.viewpoint.select_option(label="As Cy")
    expect(page.locator('.stage [data-card="ocean-4"]').first).to_be_visible()


def test_a_drawn_card_is_seen_before_the_device_moves_on(new_page, live, owner):
    deck = f"{HARMLESS} {UNSTOPPABLE} gold-9 violet-8".split()
    both = Sitter(new_page("phone"), live.url)
    page = both.page
    page.clock.install()
    seated(both, owner, owner.start(seats=PEOPLE, deck=deck)).press("Ready")
    expect(both.button("Draw")).to_be_enabled()
    both.stop_time()
    page.keyboard.press("d")
    expect(page.get_by_role("heading", name="Your card does not fit")).to_be_visible()
    expect(page.get_by_role("img", name="Violet 8")).to_be_visible()
    assert cards_in(page) == {"gold-9", "violet-8"}

    both.button("Hide and pass on").click()
    expect(page.get_by_role("heading", name="Pass to Cy")).to_be_visible()
    assert cards_in(page) == {"gold-9"}
    page.clock.resume()

    both.press("Ready")
    expect(both.hand).to_have_count(7)
    page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    expect(page.get_by_role("heading", name="Pass to Cy")).to_be_visible()
    assert cards_in(page) == {"gold-9"}


def test_the_set_up_says_whose_record_counts(new_page, live, owner):
    page = Sitter(signed_in(new_page("phone"), owner), live.url).open("pass").page
    expect(page.get_by_text("Player 1’s result counts for Robin’s record")).to_be_visible()
