"""The streak, and copying a day's result with and without the clipboard API."""

import re

import pytest
from playwright.sync_api import expect

from finalcard.daily import attempts, days
from tests.browser.sitting import Sitter
from tests.conftest import database_of
from tests.records.tables import id_of, play
from tests.support.client import Api, eventually

NO_API = "delete Navigator.prototype.clipboard"  # as on plain HTTP
REFUSED = (
    "Clipboard.prototype.writeText = () => Promise.reject(); document.execCommand = () => false"
)


@pytest.fixture(scope="module")
def played(live, django_db_blocker):
    """A player who has finished today's match, and its id."""
    with Api(live.url) as api, database_of(live, django_db_blocker):
        player = api.guest("Sharer")
        match = attempts.start(id_of(player), days.today(), 0).match
        play(match)
    return player, match.id


def visit(page, live, player, path, script=""):
    page.add_init_script(f"localStorage.setItem('finalcard.token', '{player.token}'); {script}")
    return Sitter(page, live.url).open(path)


def pasted(page):
    page.evaluate("""() => {
        const box = Object.assign(document.createElement("textarea"), { id: "pasted" });
        ([...document.querySelectorAll("dialog")].at(-1) ?? document.body).append(box);
        box.focus();
    }""")
    page.keyboard.press("Control+V")
    return page.input_value("#pasted")


def test_a_phone_on_plain_http_copies_the_result_as_the_match_ends(live, new_page, played):
    player, match = played
    page = new_page("phone", timezone_id="Asia/Kolkata", viewport={"width": 320, "height": 568})
    sitter = visit(page, live, player, f"match/{match}", NO_API)
    told = r"\d+\w\w of \d+ so far1-day streakThe next deal comes at 05:30 your time"
    expect(page.locator(".daily-result")).to_contain_text(re.compile(told))
    expect(page.locator(".score.is-mine")).to_be_in_viewport(ratio=1)
    sitter.press("Share result")
    sitter.press("Copy")

    expect(page.get_by_text("Result copied.")).to_be_visible()
    assert pasted(page) == player.read("/daily/today/share")["text"]
    sitter.open()
    expect(page.get_by_role("link", name="Daily Match")).to_contain_text("Done for today")


def test_the_days_page_copies_it_too(live, new_page, played, axe):
    player, _match = played
    visit(page := new_page("desktop"), live, player, "daily").press("Copy")

    expect(page.get_by_text("Result copied.")).to_be_visible()
    expect(page.get_by_text("Today counts.")).to_be_visible()
    axe(page)
    assert pasted(page) == player.read("/daily/today/share")["text"]


def test_it_never_says_copied_when_it_was_not(live, new_page, played):
    visit(page := new_page("phone"), live, played[0], "daily", REFUSED).press("Copy")

    expect(page.get_by_text("It is selected: copy it from there.")).to_be_visible()
    expect(page.get_by_text("copied")).to_have_count(0)


def test_an_empty_list_names_its_filter(live, new_page, played):
    page = new_page("phone")
    nobody = {"results": [], "me": None}  # other tests' accounts may have played today
    page.route(
        "**/daily/today?*accounts=true*",
        lambda route: route.fulfill(json=route.fetch().json() | nobody),
    )
    eventually(lambda: played[0].read("/daily/today")["me"])
    visit(page, live, played[0], "daily")
    page.get_by_role("switch", name="Accounts only").check()

    expect(page.get_by_text("Nobody with an account is ranked yet.")).to_be_visible()
