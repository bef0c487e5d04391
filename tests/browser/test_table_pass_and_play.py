"""Several people at one device, with a privacy screen between them."""

from playwright.sync_api import expect

from tests.browser.sitting import HARMLESS, Sitter, play_to_summary

ADAS = "gold-skip gold-skip gold-reverse gold-reverse gold-draw2 gold-4 gold-5"
# Ada's Draw Two gives Sam the two violets. Sam then draws the crimson, which does not fit.
DECK = f"{ADAS} {HARMLESS} gold-9 violet-1 violet-2 crimson-8"


def cards_in(page):
    return set(page.locator("[data-card]").evaluate_all("all => all.map(c => c.dataset.card)"))


def test_a_round_is_played_with_each_hand_out_of_the_page_until_ready(new_page, live, size, axe):
    both = Sitter(new_page(size), live.url).rig(DECK).open()
    page = both.page
    page.get_by_role("link", name="Pass and Play").click()
    page.get_by_label("Player 1").fill("Ada")
    page.get_by_label("Player 2").fill("<b>Sam</b>")
    both.choose("Play to", "One round")
    axe(page)
    both.press("Deal")

    expect(page.get_by_role("heading", name="Pass to Ada")).to_be_visible()
    assert cards_in(page) == {"gold-9"}
    both.press("Ready")
    assert sorted(both.cards()) == sorted(ADAS.split())
    both.play("gold-skip", "gold-skip", "gold-reverse", "gold-reverse", "gold-draw2", "gold-5")

    expect(page.get_by_role("heading", name="Pass to <b>Sam</b>")).to_be_visible()
    assert cards_in(page) <= {"gold-skip", "gold-reverse", "gold-draw2", "gold-5"}
    axe(page)
    both.press("Ada: Final Card!")
    assert both.commands()[-1] == {"type": "call", "seat": 0}

    both.press("Ready")
    expect(both.hand).to_have_count(9)
    both.press("Draw")
    expect(page.get_by_role("heading", name="Pass to Ada")).to_be_visible()
    expect(page.get_by_role("log")).to_contain_text("<b>Sam</b> drew a card.")
    markup = page.content().lower()
    for secret in ("crimson-8", "crimson 8", "violet-1", "violet 1", "ocean-4", "gold-4"):
        assert secret not in markup

    page.reload()
    expect(page.get_by_role("heading", name="Pass to Ada")).to_be_visible()
    assert cards_in(page) <= {"gold-skip", "gold-reverse", "gold-draw2", "gold-5", "gold-9"}
    assert play_to_summary(both)
    expect(page.get_by_role("dialog", name="Ada wins the match")).to_be_visible()
