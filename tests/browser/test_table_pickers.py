"""Choosing a colour or a target, by the keyboard and while others move."""

from playwright.sync_api import expect

from tests.browser.seating import seated
from tests.browser.sitting import HARMLESS, Sitter
from tests.support.client import ok
from tests.support.matches import seat_together


def run_of(colour):
    return " ".join(f"{colour}-{number}" for number in range(1, 7))


def test_arrow_keys_move_among_the_colours(new_page, live):
    ada = Sitter(new_page(), live.url).start(f"wild {run_of('violet')} {HARMLESS} gold-9")
    ada.play("wild")
    steps = {
        "ArrowDown": "gold",
        "ArrowRight": "ocean",
        "ArrowUp": "crimson",
        "ArrowLeft": "violet",
    }
    for key, colour in [*steps.items(), ("ArrowLeft", "ocean")]:
        ada.page.keyboard.press(key)
        expect(ada.page.locator(".colour-choice:focus")).to_have_attribute("data-colour", colour)
    ada.page.keyboard.press("Enter")
    expect(ada.hand).to_have_count(6)
    assert ada.commands() == [{"type": "play", "card": "wild", "colour": "ocean", "seat": 0}]


def test_a_jump_in_waits_while_its_twin_is_on_top_and_says_when_it_is_too_late(
    new_page, live_db, live_api
):
    sam, cy, di, ada = players = [live_api.guest(name) for name in ("Sam", "Cy", "Di", "Ada")]
    hands = [
        f"gold-7 {run_of('crimson')}",
        f"gold-1 {run_of('ocean')}",
        f"gold-2 {run_of('crimson')}",
        f"gold-7 {run_of('violet')}",
    ]
    deck = f"{' '.join(hands)} gold-9 ocean-8".split()
    sitter = Sitter(new_page("phone"), live_db.url)
    page = sitter.page

    def until_cy_has_drawn():
        rules = {"jump_in": True, "seven_zero": True, "draw_when_able": True, "draw_to_play": False}
        match = seat_together(*players, deck=deck, **rules)
        ok(sam.command(match, "play", card="gold-7", target=1))
        seated(sitter, ada, match).play("gold-7")
        picker = page.get_by_role("dialog", name="Swap hands with")
        expect(picker.get_by_role("button", name="Cy")).to_contain_text("6 cards")
        ok(cy.command(match, "draw"))
        expect(picker.get_by_role("button", name="Cy")).to_contain_text("7 cards")
        return match, picker

    _, picker = until_cy_has_drawn()
    sitter.tap(picker.get_by_role("button", name="Di"))
    expect(page.get_by_role("log")).to_contain_text("You jumped in with Gold 7.")

    match, picker = until_cy_has_drawn()
    ok(di.command(match, "play", card="gold-2"))
    expect(page.get_by_role("alert")).to_contain_text("Too late to jump in")
    expect(picker).to_be_hidden()
    expect(sitter.card("gold-7")).to_be_visible()
