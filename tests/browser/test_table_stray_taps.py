"""No tap or key that was meant for something else makes a move."""

import pytest
from playwright.sync_api import expect

from tests.browser.seating import seated
from tests.browser.sitting import CARD_CORNER, HARMLESS, UNSTOPPABLE, Sitter
from tests.support.client import BOT, HUMAN

DECK = f"{UNSTOPPABLE} {HARMLESS} gold-9"


class Stopped(Sitter):
    """The page's timers move only when told to, so a tap is as early as the test says."""

    def __init__(self, page, url):
        super().__init__(page, url)
        page.clock.install()
        self.sent = []
        page.on("request", lambda request: "/commands" in request.url and self.sent.append(request))

    def touch(self, target, spot=CARD_CORNER):
        """A finger that does not wait for the page to be ready, as Playwright would."""
        box = target.bounding_box()
        self.page.mouse.click(box["x"] + spot["x"], box["y"] + spot["y"])

    def has_sent_nothing(self):
        assert self.page.locator(".control-row[aria-busy=true], .dialog-picker").count() == 0
        assert self.sent == []


@pytest.fixture
def ada(new_page, live):
    return Stopped(new_page("phone"), live.url)


def test_a_second_tap_on_play_now_is_not_a_move(ada):
    ada.rig(DECK, seats=[HUMAN, BOT]).open()
    box = ada.button("Play now").bounding_box()
    ada.stop_time()
    ada.touch(ada.button("Play now"))
    expect(ada.hand).to_have_count(7)
    # Wherever the layout puts it, Draw is now under the finger.
    ada.page.locator(".control").first.evaluate(
        """(draw, { x, y, width, height }) => {
            document.body.append(draw);
            const place = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
            draw.style.cssText = `position: fixed; max-width: none; ${place}`;
        }""",
        box,
    )
    ada.touch(ada.button("Draw"), {"x": box["width"] - 20, "y": 20})
    ada.has_sent_nothing()


def test_the_table_ignores_taps_just_after_a_summary_or_any_dialog_closes(ada):
    ada.start(DECK, options={"call": "automatic"})
    ada.press("Menu")
    ada.stop_time()
    ada.page.keyboard.press("Escape")
    ada.touch(ada.card("gold-skip"))
    ada.has_sent_nothing()

    ada.page.clock.resume()
    ada.play(*UNSTOPPABLE.split())
    expect(ada.button("Next round")).to_be_visible()
    ada.stop_time()
    ada.sent.clear()
    ada.tap(ada.button("Next round"))
    for target in (ada.hand.first, ada.page.locator(".pile"), ada.page.locator(".control").first):
        ada.touch(target)
    ada.has_sent_nothing()


def test_ready_pressed_twice_shows_the_hand_and_plays_nothing(ada, live_api):
    owner = live_api.guest()
    seated(ada, owner, owner.start(seats=[HUMAN, HUMAN], deck=DECK.split()))
    expect(ada.button("Ready")).to_be_enabled()
    ada.stop_time()
    ada.page.keyboard.press("Enter")
    expect(ada.page.locator(".hand-card:focus")).to_have_count(1)
    ada.page.keyboard.press("Enter")
    ada.touch(ada.card("gold-skip"))
    ada.has_sent_nothing()

    ada.page.clock.resume()
    ada.play("gold-5")
    assert len(ada.commands()) == 1


def test_the_rest_of_a_typed_message_does_not_draw(new_page, live):
    ada = Sitter(new_page(), live.url).start(DECK)
    page = ada.page
    page.evaluate("document.body.appendChild(document.createElement('input')).focus()")
    keys = page.context.new_cdp_session(page)
    began = page.evaluate("performance.timeOrigin / 1000")

    def type_at(key, seconds):
        keys.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "timestamp": seconds})

    type_at("o", began + 1)
    page.evaluate("document.activeElement.remove()")
    type_at("d", began + 1.3)
    type_at("d", began + 1.6)
    ada.ready()
    assert ada.commands() == []
    type_at("d", began + 4)
    expect(ada.hand).to_have_count(8)
