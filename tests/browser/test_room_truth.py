"""What a room's pages say is so, and nothing on them is covered or cut off."""

from uuid import UUID

import pytest
from playwright.sync_api import expect

from finalcard.accounts.moderation import rename_everywhere
from finalcard.matches import playing
from tests.browser import test_table_evening
from tests.browser.test_table_evening import DECK, SMALL, link, lobby, sees
from tests.records.tables import id_of
from tests.support.client import BOT, HUMAN, ok
from tests.support.rooms import open_room, remove, say, start

pytestmark = pytest.mark.usefixtures("live_db")
browse, people = test_table_evening.browse, test_table_evening.people
SIZES = (SMALL, {"width": 390, "height": 844}, {"width": 1280, "height": 844})


def overlap(one, other):
    first, second = one.bounding_box(), other.bounding_box()
    return all(
        first[at] < second[at] + second[size] and second[at] < first[at] + first[size]
        for at, size in (("x", "width"), ("y", "height"))
    )


def is_whole(locator):
    return locator.evaluate("node => node.scrollHeight <= node.clientHeight + 2")


def test_a_line_keeps_its_name_until_that_is_reset_or_erased(browse, people):
    ada, bo, cy = people
    room = open_room(ada, bo, cy)
    say(bo, room, "You are hopeless")
    say(cy, room, "My secret")
    page = browse(ada, lobby(room)).page
    ok(cy.post(f"{room}/leave"))

    ok(bo.patch("/me", json={"name": "Rudeword"}))
    expect(page.get_by_role("log")).to_contain_text("Bo is now Rudeword")
    expect(page.locator(".said strong")).to_have_text(["Bo", "Cy"])

    page.get_by_role("textbox", name="Message").fill("Half a thought")
    assert cy.delete("/me").status_code == 204
    expect(page.locator(".said")).to_have_text(["BoYou are hopeless"])
    expect(page.get_by_role("log")).not_to_contain_text("Cy")
    expect(page.get_by_role("textbox", name="Message")).to_have_value("Half a thought")

    start(ada, room)
    expect(page.locator(".table")).to_contain_text("Rudeword")
    rename_everywhere(id_of(bo), "Player 7", hide_username=False)
    expect(page.locator(".table")).to_contain_text("Player 7")
    page.get_by_role("button", name="Chat").first.click()
    expect(page.locator(".said strong")).to_have_text(["Player 7"])
    assert "Rudeword" not in page.content()


def test_nobody_starts_a_match_that_is_not_what_they_think(browse, people):
    ada, bo, cy = people
    room = open_room(ada, cy, size=3, options={"turn_hours": 24})
    friend = browse(bo, lobby(room), viewport=SMALL)
    sees(friend, "each turn may take 1 day")
    friend.open("rooms")
    friend.page.get_by_label("Room code").fill(f"Join me! {friend.url}/#/{lobby(room)} see you")
    friend.press("Join")

    ok(ada.patch(room, json={"options": {"stacking": True, "turn_hours": 0}}))
    told = "The host changed the rules: Stacking on, No timer"
    expect(friend.page.locator("#toast")).to_have_text(told)
    expect(friend.page.get_by_role("log")).to_contain_text(told)

    playing.void(UUID((first := start(ada, room))["id"]))
    ok(ada.post(f"{room}/host", json={"player": bo.player["id"]}))
    ok(cy.post(f"{room}/leave"))
    friend.page.goto("about:blank")
    friend.open(f"match/{first['id']}").press("Rematch")
    sees(friend, "Cy is no longer in the room, so 1 bot will play.")
    friend.press("Cancel")
    assert bo.read(room)["match"] == first["id"]
    friend.press("Rematch")
    friend.press("Start anyway")
    assert friend.match_id == bo.read(room)["match"] != first["id"]


def test_someone_removed_before_their_stream_opens_hears_why_and_of_its_undoing(browse, people):
    ada, bo, _cy = people
    room = open_room(ada, bo, size=2)
    playing.void(UUID((match := start(ada, room))["id"]))
    out = browse(bo, "help", expected="status of 403")

    def remove_first(route):
        ok(remove(ada, room, bo))
        route.continue_()

    out.page.route("**/rooms/*/tickets", remove_first, times=1)
    step = out.open(f"match/{match['id']}").page.locator(".next-step")
    expect(step).to_have_text("The host has removed you from the room.")

    ok(ada.patch(room, json={"locked": True}))
    ok(ada.delete(f"{room}/removed/{bo.player['id']}"))
    expect(step).to_contain_text("The host has let you back in.")
    link(out, "Join again").click()
    out.press("Join the room")
    sees(out, "Waiting for the host")


def test_nothing_that_a_player_needs_is_covered_or_cut_off(browse, people, axe):
    ada, bo, _cy = people
    room = open_room(ada, bo)
    host = browse(ada, lobby(room))
    page = host.page
    for size in SIZES:
        page.set_viewport_size(size)
        expect(host.button("Start the match")).to_be_in_viewport(ratio=1)
        assert not overlap(page.locator(".lobby-action"), page.locator(".chat form"))

    host.press("Start the match")
    for size in SIZES:
        page.set_viewport_size(size)
        say(bo, room, f"At {size['width']}, " + "a long message " * 9)
        expect(preview := page.locator(".toast-chat")).to_contain_text(str(size["width"]))
        covered = [*page.locator(".seat").all(), host.button("Chat"), host.button("Menu")]
        assert not any(overlap(preview, each) for each in covered)

    page.set_viewport_size(SMALL)
    for player in (bo, ada):
        player.post(f"/matches/{host.match_id}/resign")
    expect(page.locator(".score")).to_have_count(4)
    host.ready()
    assert is_whole(page.locator(".scores"))
    axe(page)
    page.get_by_role("dialog").get_by_role("button", name="Chat").click()
    expect(page.get_by_role("textbox", name="Message")).to_be_in_viewport()

    seats = [HUMAN, BOT]
    host.open(f"match/{ada.start(seats=seats, deck=DECK.split())['id']}").play("gold-draw2")
    expect(page.locator(".latest")).to_contain_text("Draw Two")
    assert is_whole(page.locator(".latest"))
