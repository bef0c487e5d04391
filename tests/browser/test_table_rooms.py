"""Two browsers in one room: the lobby, house rules, chat, a refresh, a round and a rematch."""

from playwright.sync_api import expect

from tests.browser.sitting import Sitter, play_to_summary
from tests.support.client import eventually

MARKUP = "<img src=x onerror=alert(1)>"


def open_room(page, url, name="Ada"):
    host = Sitter(page, url).rig(creating="rooms").open()
    page.get_by_role("link", name="Friends").click()
    page.get_by_label("Your name").fill(name)
    host.press("Create a room")
    return host, page.get_by_label("Invite link").input_value()


def say(sitter, text):
    sitter.page.get_by_role("textbox", name="Message").fill(text)
    sitter.press("Send")


def test_a_phone_and_a_desktop_go_from_invitation_to_rematch(new_page, live, axe):
    ada, link = open_room(new_page("desktop"), live.url)
    sam = Sitter(new_page("phone"), live.url)
    sam.page.goto(link)
    sam.page.get_by_label("Your name").fill(MARKUP)
    axe(sam.page)
    sam.press("Join the room")
    expect(ada.page.locator(".rows strong")).to_have_text(["Ada", MARKUP, "2 open seats"])

    ada.choose("Play to", "One round")
    for rule in ("Stacking", "Force play", "Teams"):
        ada.page.get_by_role("switch", name=rule).check()
        expect(sam.page.get_by_role("switch", name=rule)).to_be_checked()
    expect(sam.page.get_by_role("switch", name="Stacking")).to_be_disabled()
    ada.press(f"Team B: move {MARKUP} to the other team")
    expect(sam.page.locator(".rows .chip")).to_have_text(["Team A", "Team A"])
    say(sam, f"{MARKUP} مرحبا 👋")
    expect(ada.page.locator(".said span")).to_have_text(f"{MARKUP} مرحبا 👋")
    expect(ada.page.locator("img")).to_have_count(0)
    axe(ada.page)

    ada.press("Start the match")
    for sitter in (ada, sam):
        expect(sitter.hand.first).to_be_visible()
        expect(sitter.page.locator(".seats .mini-hand")).to_have_count(1)  # the teammate's
    first = ada.match_id
    options = ada.api(f"matches/{first}")["options"]
    assert options["stacking"] and options["force_play"] and options["target_score"] == 0

    # Two moves are too few to end a round.
    assert not play_to_summary(ada, sam, most_moves=2)
    for sitter in (ada, sam):  # until no bot is on turn, and the table stands still
        expect(sitter.page.locator(".seat.on-turn .avatar .icon")).to_have_count(0)
    sam.page.reload()
    expect(sam.hand.first).to_be_visible()
    seen = sam.api(f"matches/{first}")
    expect(sam.hand).to_have_count(seen["seats"][seen["seat"]]["cards"])
    assert sorted(sam.cards()) == sorted(seen["seats"][seen["seat"]]["hand"])

    ada.press("Chat")
    say(ada, "Good luck")
    expect(sam.page.locator(".unread")).to_have_text("1")
    sam.press("Chat")
    expect(sam.page.locator(".said span")).to_have_text([f"{MARKUP} مرحبا 👋", "Good luck"])
    axe(sam.page)
    sam.press("Close chat")

    assert play_to_summary(ada, sam)
    ada.press("Rematch")
    for sitter in (ada, sam):
        sitter.page.wait_for_url(lambda url: first not in url)
        expect(sitter.hand.first).to_be_visible()
    assert ada.match_id == sam.match_id


def test_joining_by_code_and_being_removed(new_page, live, axe):
    ada, link = open_room(new_page("phone"), live.url)
    sam = Sitter(new_page("desktop", expected="status of 40[34]"), live.url).open("rooms")
    sam.page.get_by_label("Your name").fill("Sam")
    sam.page.get_by_label("Room code").fill("00000")
    sam.press("Join")
    expect(sam.page.get_by_text("There is no such room.")).to_be_visible()
    axe(sam.page)
    sam.page.get_by_label("Room code").fill(f" {link[-5:].lower()} ")
    sam.press("Join")
    expect(sam.page.get_by_text("Waiting for the host to start")).to_be_visible()

    ada.button("Remove Sam").click()
    ada.press("Remove")
    expect(sam.page.get_by_text("The host has removed you from this room.")).to_be_visible()
    expect(ada.page.locator(".rows strong")).to_have_text(["Ada", "3 open seats"])


def hold_changes(page):
    """Keeps back the page's changes to its room. Gives a function that lets the next one go."""
    held = []
    page.route(
        "**/api/v1/rooms/*",
        lambda route: held.append(route) if route.request.method == "PATCH" else route.fallback(),
    )

    def let_go(**instead):
        eventually(lambda: page.wait_for_timeout(1) or held)  # routes are heard only in a call
        held.pop(0).continue_(**instead)

    return let_go


def test_a_start_waits_for_the_hosts_changes_and_is_off_if_they_are_refused(new_page, live):
    ada, link = open_room(new_page(expected="status of 400"), live.url)
    page, room = ada.page, f"rooms/{link[-5:]}"
    let_go = hold_changes(page)

    ada.choose("Rule set", "ONO")
    page.get_by_role("switch", name="Lock the room").check()
    ada.button("Start the match").click()
    let_go(post_data={"size": 99})
    let_go()  # a later change is saved
    ada.ready()
    expect(page.get_by_role("radio", name="ONO", exact=True)).not_to_be_checked()
    assert ada.api(room)["match"] is None

    page.get_by_role("switch", name="Teams").check()
    let_go()
    page.get_by_role("button", name="Team A: move Ada").click()
    ada.button("Start the match").click()
    let_go()
    expect(ada.hand.first).to_be_visible()
    assert ada.api(f"matches/{ada.match_id}")["options"]["teams"]
    assert ada.api(room)["members"][0]["team"] == 1
