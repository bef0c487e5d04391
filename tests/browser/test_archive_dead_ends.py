"""Places where a regular player of the Daily Match, or a reader of replays, could be left stuck."""

import json
import re
from datetime import timedelta

from playwright.sync_api import expect

from finalcard.daily import days
from lab.bench.scripts import ended
from tests.browser.sitting import Sitter
from tests.browser.test_viewer import Watcher
from tests.records.tables import finish, table
from tests.support.client import HUMAN, eventually, ok
from tests.support.matches import QUICK_DECK


def test_an_attempt_is_resumed_and_says_when_it_can_no_longer_rank(live_api, new_page):
    ada = live_api.guest("Ada")
    past = days.today() - timedelta(days=40)
    old, new = (ok(ada.post(f"/daily/{day}/matches"), 201) for day in (past, "today"))
    sitter = Sitter(Watcher(new_page("phone"), live_api.url, ada).page, live_api.url)
    page = sitter.page

    sitter.open(f"daily/{past}").press("Resume your attempt")
    expect(page.locator(".fact-practice")).to_be_visible()
    assert sitter.match_id == old["id"]

    ok(ada.post(f"/matches/{new['id']}/leave"))
    card = sitter.open("daily").page.locator(".daily-card")
    expect(card).to_contain_text("Your attempt is not ranked. The seat was left to a bot")
    expect(card).not_to_contain_text("is ranked if")
    sitter.press("Resume your attempt")
    expect(page.locator("#toast")).to_contain_text("This attempt is not ranked.")

    # The log stands still only once Ada is back and the bots have moved.
    eventually(lambda: (view := ada.view(new))["turn"] == 0 and not view["seats"][0]["away"])
    sitter.press("Menu")
    page.get_by_role("link", name="Replay").click()
    Watcher(page, live_api.url).is_at(ada.view(new)["version"])


def test_a_branch_keeps_the_pace_and_is_compared_by_the_seat_that_it_took(
    live_db, live_api, new_page
):
    ada, sam = live_api.guest("Ada"), live_api.guest("Sam")
    finish(match := table(sam, ada))
    watcher = Watcher(new_page(), live_db.url, ada)
    page = watcher.page
    page.add_init_script("if (location.host) localStorage['finalcard.pace'] = 1600")

    watcher.open(match["id"]).button("Play on from here").click()
    watcher.button("Take the seat").click()
    page.wait_for_url(re.compile("#/match/"))
    branch = {"id": page.url.split("/match/")[1]}
    assert ada.events(branch)[0]["data"]["bot_delay_ms"] == 1600

    watcher.open(f"compare?a={branch['id']}&b={match['id']}")
    parent = page.get_by_role("region", name="Attempt B")
    expect(parent).to_contain_text(re.compile("Ada.*Yours"))
    sams = ok(ada.post(f"/matches/{match['id']}/branches", json={"at": 3, "seat": 0}), 201)
    watcher.open(f"compare?a={sams['id']}&b={match['id']}")
    expect(parent.get_by_role("heading")).to_have_text("Sam")
    expect(parent).not_to_contain_text("Yours")


def test_a_compared_wild_shows_its_colour(live_api, new_page):
    ada, deck = live_api.guest("Ada"), ["wild", "gold-1", "gold-2", *QUICK_DECK[3:]]
    seats, ids = [HUMAN, HUMAN], []
    for reply in ({"kind": "play", "card": "crimson-1"}, {"kind": "draw"}):
        match = ada.start(seats=seats, deck=deck, seed="11" * 32)
        ok(ada.command(match, "play", seat=0, card="wild", colour="crimson"))
        ok(ada.command(match, seat=1, **reply))
        ids.append(match["id"])

    page = Watcher(new_page(), live_api.url, ada).open("compare?a={}&b={}".format(*ids)).page

    expect(page.locator(".position .top-card")).to_contain_text("Crimson")
    expect(page.locator('.move-pair .token .shape[data-colour="crimson"]')).to_have_count(2)


def test_ten_hands_a_damaged_link_and_a_failing_file_on_a_phone(live_db, live_api, new_page):
    match = ended(60)
    watcher = Watcher(new_page("phone", expected="404"), live_db.url).open(f"{match.id}).")
    page = watcher.page

    watcher.sees_hands(10)
    for card in (page.locator(".stage .card").first, page.locator(".stage .card").last):
        expect(card).to_be_in_viewport(ratio=1)
        assert card.bounding_box()["width"] > 12
    expect(page.locator(".place")).to_be_in_viewport()
    assert watcher.button("Report").locator("span").bounding_box()["width"] > 30

    before = int(watcher.slider.input_value())
    watcher.viewpoint.focus()
    watcher.viewpoint.select_option(label="Spectator")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    expect(watcher.viewpoint).to_have_value("none")
    assert int(watcher.slider.input_value()) > before

    watcher.open(str(match.id)[:20])
    expect(page.get_by_role("heading")).to_have_text("There is no such match")
    page.goto(f"{live_db.url}/#/record")
    page.get_by_role("link", name="Open an exported match").click()
    export = live_api.read(f"/matches/{match.id}/export")
    export["events"][9]["data"]["v"] = 2
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": json.dumps(export).encode()}
    page.get_by_label("Choose a file").set_input_files(file)
    expect(page.locator(".check-failure")).to_contain_text("Event 10 fails the check.")
