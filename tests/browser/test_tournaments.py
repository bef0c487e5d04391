"""A tournament from its form to its standings, by an organiser who also plays."""

from playwright.sync_api import expect

from tests.browser.sitting import Sitter
from tests.desk.cases import PASSWORD
from tests.support.client import ok

NAME = "<b>Cup</b> & more"


def test_a_person_makes_one_enters_it_is_taken_to_the_table_and_reads_the_standings(
    live, live_api, new_page, axe
):
    sitter = Sitter(page := new_page("phone"), live.url).open("tournaments/new")
    page.get_by_label("Name", exact=True).fill(NAME)
    page.get_by_label("Matches for each entrant").fill("1")
    sitter.choose("Rule set", "ONO")
    sitter.press("Make it")
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    expect(page.get_by_text("takes about 390 matches each")).to_be_visible()
    path = f"/tournaments/{page.get_by_label('Invite link').input_value().rsplit('/', 1)[1]}"
    sitter.press("Easy")
    sitter.press("Remove Easy bot")
    rival = live_api.guest("Rosalind")
    ok(rival.post("/accounts", json={"username": "Rosalind", "password": PASSWORD}), 201)
    ok(rival.post(f"{path}/join"))
    page.get_by_label("Your name").fill("Ada")
    sitter.press("Enter")
    expect(page.get_by_text("You are in.")).to_be_visible()
    sitter.press("Start the tournament")
    sitter.press("Start")
    sitter.press("I am ready")

    expect(sitter.hand.first).to_be_visible()
    sitter.press("Menu")
    sitter.press("Resign")
    expect(page.get_by_role("dialog")).to_contain_text("It counts as a forfeit in the tournament.")
    sitter.press("Cancel")
    ok(rival.post(f"/matches/{sitter.match_id}/resign"))
    sitter.press("Back to the tournament")

    expect(page.get_by_text("any of Ada and Rosalind may be the best")).to_be_visible()
    expect(page.locator(".entrant").first).to_contain_text("1 win of 1 · likely 21% to 100%")
    profile = page.locator(".entrant").get_by_role("link", name="Rosalind")
    expect(profile).to_have_attribute("href", f"/#/players/{rival.player['id']}")
    axe(page)
    sitter.press("Matches of Rosalind")
    expect(page.get_by_role("dialog")).to_contain_text("Rosalind (forfeit)")
    expect(page.get_by_role("link", name="Replay")).to_have_count(1)

    page.keyboard.press("Escape")
    page.evaluate("localStorage.clear()")  # whoever has the link needs no token
    with page.expect_download() as download:
        sitter.press("Download them")
    assert download.value.path().read_text().count("\n") == 1
