"""No tap or key that was meant for something else moves, reveals or destroys anything."""

import pytest
from playwright.sync_api import expect

from desk.cheating import planting
from tests.browser.seating import holding
from tests.browser.sitting import CARD_CORNER, HARMLESS, UNSTOPPABLE, Sitter
from tests.records.tables import credentials
from tests.support.client import BOT, HUMAN, ok
from tests.support.rooms import open_room

DECK = f"{UNSTOPPABLE} {HARMLESS} gold-9"
GAPS_MS = (50, 200, 360, 450, 700, 1000)
AT_LEISURE_MS = 1200

# Wherever the layout has put a control, it is now under the finger. Gives the way to put it back.
UNDER_THE_FINGER = """(control, { x, y }) => {
    const style = control.style.cssText;
    control.popover = "manual";
    control.showPopover();
    const place = `position: fixed; inset: ${y - 20}px auto auto ${x - 20}px; width: 40px`;
    control.style.cssText = `margin: 0; transform: none; transition: none; ${place}`;
    if (!control.contains(document.elementFromPoint(x, y))) throw Error("It is not there.");
    window.putBack = () => {
        control.popover = null;
        control.style.cssText = style;
    };
}"""


class Finger(Sitter):
    """Taps without waiting for the page, whose time moves only when it is told to."""

    def __init__(self, page, url):
        super().__init__(page, url)
        self.spot = None
        page.clock.install()
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 1)
        page.add_init_script("heard = 0; document.addEventListener('click', () => heard++, true)")

    def wait(self, ms=AT_LEISURE_MS):
        self.ready().page.clock.run_for(ms)

    def counts(self, act):
        """Whether the click that `act` makes gets past the guard."""
        before = self.page.evaluate("heard")
        act()
        return self.page.evaluate("heard") != before

    def touch(self, target):
        box = target.bounding_box()
        is_card = target.get_attribute("data-card")
        part = CARD_CORNER if is_card else {"x": box["width"] / 2, "y": box["height"] / 2}
        self.spot = {axis: box[axis] + part[axis] for axis in "xy"}
        return self.touch_again()

    def touch_again(self):
        return self.counts(lambda: self.page.mouse.click(**self.spot))

    def double_tap(self, target, *then_under):
        """The first tap counts. At no gap does a second, on any of what could then be there."""
        self.wait()
        target.scroll_into_view_if_needed()
        assert self.touch(target)
        self.taps_in_vain(*then_under)

    def taps_in_vain(self, *controls):
        for before, gap in zip((0, *GAPS_MS), GAPS_MS, strict=False):
            self.wait(gap - before)
            for control in controls:
                control.evaluate(UNDER_THE_FINGER, self.spot)
                assert not self.touch_again(), f"{control} took a second tap after {gap} ms."
                self.page.evaluate("putBack()")


@pytest.fixture
def player(live_api):
    return live_api.guest()


@pytest.fixture
def ada(new_page, live, player):
    state = holding(player.token, live.url)
    return Finger(new_page("phone", holds=True, storage_state=state), live.url)


def sit(ada, player, deck, seats=(HUMAN, BOT), **table):
    ada.open(f"match/{player.start(seats=seats, deck=deck.split(), **table)['id']}")


def kinds(sitter):
    return [command.get("card", command["type"]) for command in sitter.commands()]


def test_no_second_tap_makes_a_move_from_the_deal_to_the_next_round(ada):
    hand = "gold-skip gold-skip gold-reverse gold-reverse gold-draw2 wild-draw4 ocean-9"
    ada.rig(f"{hand} {HARMLESS} gold-8 gold-draw2 violet-1", seats=[HUMAN, BOT]).open()
    page, card = ada.page, ada.hand.last
    draw, pass_, pile = ada.button("Draw"), ada.button("Pass"), page.locator(".pile")
    ocean = page.get_by_role("dialog").get_by_role("button", name="Ocean")

    ada.double_tap(ada.button("Play now"), card, draw, pile)
    ada.double_tap(draw, draw, pass_, ada.card("gold-draw2"))
    ada.double_tap(pass_, draw, pile)
    ada.double_tap(ada.card("gold-skip"), ada.card("gold-skip"))
    for name in ("gold-skip", "gold-reverse", "gold-reverse", "gold-draw2", "gold-draw2"):
        ada.wait()
        assert ada.touch(ada.card(name))
    ada.double_tap(call := ada.button("Final Card!"), call)
    expect(call).to_have_attribute("aria-pressed", "true")
    ada.double_tap(ada.card("wild-draw4"), ocean)
    ada.double_tap(ocean, card)
    ada.double_tap(card, ada.button("Next round"))
    ada.double_tap(ada.button("Next round"), card, draw)
    assert kinds(ada)[:3] == ["draw", "pass", "gold-skip"] and len(kinds(ada)) == 10

    ada.double_tap(ada.button("Menu"), resign := ada.button("Resign"), ada.button("Leave match"))
    ada.double_tap(resign, resign)
    ada.double_tap(resign, ada.button("Play a match that counts"))


def test_no_second_tap_shows_the_next_players_hand(ada, player):
    sit(ada, player, f"{UNSTOPPABLE} {HARMLESS} gold-9 violet-8", [HUMAN, HUMAN])
    ready, hide = ada.button("Ready"), ada.button("Hide and pass on")

    ada.double_tap(ready, ada.hand.first, ada.button("Draw"))
    ada.double_tap(ada.card("gold-5"), ready)
    ada.double_tap(ready, ada.hand.first)
    ada.double_tap(ada.button("Draw"), hide)
    ada.double_tap(hide, ready)
    expect(ada.hand).to_have_count(0)

    ada.wait()
    assert ada.counts(enter := lambda: ada.page.keyboard.press("Enter"))
    ada.wait(1000)
    expect(ada.page.locator(".hand-card:focus")).to_have_count(1)
    assert not ada.counts(enter)
    assert kinds(ada) == ["gold-5", "draw"]


def test_no_second_tap_removes_signs_out_or_erases(ada, player, live_api):
    room = open_room(player, live_api.guest("Bo"), live_api.guest("Cy"))
    ada.open(f"room/{room[-5:]}")
    remove, make_host = ada.button("Remove"), ada.button("Make host")
    ada.double_tap(ada.button("Remove Bo"), remove, ada.button("Remove and lock"))
    ada.double_tap(remove, ada.button("Let Bo back in"), ada.button("Start the match"))
    ada.double_tap(ada.button("Make Cy host"), make_host)
    ada.double_tap(make_host, ada.button("Leave"))

    ok(player.post("/accounts", json=credentials(f"ada{player.player['id'][:8]}")), 201)
    ok(player.post("/me/tokens", json={"name": "Bot", "scope": "read"}), 201)
    ada.open("account")
    ada.double_tap(ada.button("Revoke Bot"), revoke := ada.button("Revoke"))
    ada.double_tap(revoke, ada.button("Sign out"), ada.button("Sign out everywhere else"))
    ada.double_tap(ada.button("Sign out everywhere else"), ada.button("Sign them out"))
    ada.double_tap(ada.button("Cancel"), ada.button("Erase my data"))
    ada.double_tap(ada.button("Erase my data"), ada.button("Erase for good"))
    ok(player.get("/me"))
    ada.double_tap(ada.button("Erase for good"), ada.button("Play now"))
    assert player.get("/me").status_code == 401


def test_no_second_tap_lands_on_the_desks_next_page(admin_page, live):
    farm = planting.farmed_account("Double Tapper", matches=1)
    page = admin_page("desktop", holds=True)
    judge = Finger(page, live.url)
    judge.ready = lambda: judge  # the desk's pages come whole
    page.goto(f"{live.url}/admin/desk/auditedmatch/{farm.matches[0]}/")
    page.get_by_label("Reason for a new case").fill("It was thrown.")
    judge.wait()

    with page.expect_navigation():
        judge.button("Open a case").scroll_into_view_if_needed()
        box = judge.button("Open a case").bounding_box()
        page.mouse.click(**(spot := {"x": box["x"] + 20, "y": box["y"] + 20}))

    judge.spot = spot
    judge.taps_in_vain(judge.button("Record the ruling"))


def test_a_quick_run_of_cards_and_the_call_are_not_slowed(ada, player):
    sit(ada, player, DECK, options={"target_score": 0})
    ada.wait()
    places = [ada.hand.nth(place).bounding_box() for place in range(7)]
    run = [(card, box) for card, box in zip(ada.cards(), places, strict=True) if card != "gold-5"]

    for _card, box in run:  # each where it was seen before the first was played
        ada.spot = {axis: box[axis] + CARD_CORNER[axis] for axis in "xy"}
        assert ada.touch_again()
        ada.wait(50)
    assert ada.touch(ada.button("Final Card!"))
    ada.wait(50)

    assert kinds(ada) == [card for card, _box in run] + ["call"]


def test_a_tap_that_was_on_its_way_misses_what_has_just_come(ada, player):
    sit(ada, player, DECK)
    ada.wait()
    ada.touch(ada.button("Menu"))
    ada.wait()
    ada.page.keyboard.press("Escape")
    ada.wait(450)
    assert not ada.touch(ada.card("gold-skip"))

    ada.wait()
    ok(player.command({"id": ada.match_id}, "play", card="gold-reverse"))  # as the timer might
    expect(ada.hand).to_have_count(6)
    ada.wait(450)
    ada.page.mouse.move(**ada.spot)
    ada.page.mouse.down()
    ada.wait(100)
    assert not ada.counts(ada.page.mouse.up)
    assert ada.touch(ada.card("gold-skip"))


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
