"""People who leave, come late and return: every screen follows the room, and has a next step."""

import re
from datetime import timedelta
from uuid import UUID

import pytest
from playwright.sync_api import expect

from finalcard.common import clock
from finalcard.matches import playing
from finalcard.matches.models import Seat
from finalcard.rooms.models import Member
from tests.browser.seating import holding
from tests.browser.sitting import HARMLESS, UNSTOPPABLE, Sitter
from tests.support.client import eventually, ok
from tests.support.rooms import open_room, remove, say, start

SMALL = {"width": 320, "height": 568}
LONG_NAME = "W" * 40
DECK = f"{UNSTOPPABLE} {HARMLESS} gold-9"


@pytest.fixture
def people(live_api):
    return [live_api.guest(name) for name in ("Ada", "Bo", "Cy")]


@pytest.fixture
def browse(new_page, live):
    """Opens an address in a browser of that player's own."""

    def open_as(player, path, size="phone", **options):
        state = holding(player and player.token, live.url)
        return Sitter(new_page(size, storage_state=state, **options), live.url).open(path)

    return open_as


def lobby(room):
    return f"room/{room[-5:]}"


def link(sitter, name):
    return sitter.page.get_by_role("link", name=name, exact=True)


def sees(sitter, words):
    expect(sitter.page.get_by_text(words)).to_be_visible()


def give_turn_to(player, others, match):
    def is_on_turn():
        for other in others:
            if (view := other.view(match))["turn"] == view["seat"]:
                ok(other.move(match, view))
        return (view := player.view(match))["turn"] == view["seat"]

    eventually(is_on_turn)


def test_the_result_follows_the_room_and_shows_what_is_said(browse, people, live_db, axe):
    ada, bo, cy = people
    room = open_room(ada, bo, cy, size=3)
    match = start(ada, room)
    heir = browse(bo, f"match/{match['id']}", viewport=SMALL)
    nuisance = browse(cy, f"match/{match['id']}", viewport=SMALL, expected="403 .*/invitation")
    playing.void(UUID(match["id"]))
    result = heir.page.get_by_role("dialog")
    expect(result).to_contain_text("Stay here for the host’s rematch.")
    sees(nuisance, "Stay here")

    say(cy, room, "Again?")
    expect(result.locator("#notices:popover-open")).to_contain_text("Cy: Again?")
    axe(heir.page)
    ok(ada.post(f"{room}/leave"))
    expect(heir.button("Rematch")).to_be_in_viewport(ratio=1)
    ok(remove(bo, room, cy))
    expect(nuisance.page.locator(".next-step")).to_contain_text("The host has removed you")
    expect(link(nuisance, "Home")).to_be_visible()

    heir.press("Close")
    expect(heir.button("See the result")).to_be_focused()


def test_the_replay_and_the_old_result_both_lead_to_the_rematch(browse, people, live_db):
    ada, bo, _cy = people
    room = open_room(ada, bo, size=2)
    first = start(ada, room)
    playing.void(UUID(first["id"]))
    watcher = browse(bo, f"match/{first['id']}")
    link(watcher, "Watch the replay").click()
    watcher.page.wait_for_url("**/replays/*")

    second = start(ada, room)
    expect(link(watcher, "Go to the table")).to_have_attribute("href", f"/#/match/{second['id']}")
    watcher.page.go_back()
    expect(watcher.page.get_by_role("dialog").get_by_role("link", name="Room")).to_be_visible()
    link(watcher, "Go to the table").click()

    expect(watcher.hand.first).to_be_visible()
    assert watcher.match_id == second["id"]


def test_other_screens_keep_the_seat_and_say_when_it_is_your_turn(browse, people, live_db):
    ada, bo, _cy = people
    room = open_room(ada, bo, size=2)
    match = start(ada, room)
    give_turn_to(bo, [ada], match)
    wanderer = browse(bo, f"match/{match['id']}")
    wanderer.press("Menu")
    link(wanderer, "Room").click()
    expect(wanderer.page.locator(".next-step")).to_contain_text("It is your turn.")
    expect(wanderer.page).to_have_title(re.compile("^Your turn"))

    wanderer.open("help")
    expect(wanderer.page.locator(".summons")).to_contain_text("It is your turn.")
    seat = Seat.objects.filter(match_id=match["id"], player_id=bo.player["id"])
    before = clock.now()
    seat.update(seen_at=before - timedelta(seconds=20))
    eventually(lambda: seat.get().seen_at >= before)


def test_ten_tabs_all_follow_their_matches_and_hold_up_no_request(browse, people):
    ada, bo, _cy = people
    rooms = [open_room(ada, bo, size=2) for _ in range(4)]
    matches = [start(ada, room) for room in rooms]
    tabs = [browse(bo, f"match/{matches[0]['id']}")]
    context, url = tabs[0].page.context, tabs[0].url
    for number in range(1, 10):
        tabs.append(Sitter(context.new_page(), url).open(f"match/{matches[number % 4]['id']}"))
        expect(tabs[-1].hand.first).to_be_visible()

    for room, match in zip(rooms, matches, strict=True):
        say(ada, room, "Back soon")
        ok(ada.post(f"/matches/{match['id']}/leave"))

    for tab in tabs:
        expect(tab.page.locator(".unread")).to_have_text("1")
        expect(tab.page.locator(".seats-across")).to_contain_text("Away")
    tabs[0].press("Menu")
    tabs[0].button("Leave match").click()
    tabs[0].press("Leave")
    sees(tabs[4], "A bot is playing your seat.")


def test_a_tab_keeps_the_seat_in_a_room_that_another_tab_joined(browse, people):
    ada, bo, _cy = people
    room = open_room(ada, size=2)
    idle = browse(bo, "help")
    brief = Sitter(idle.page.context.new_page(), idle.url).open(lobby(room))
    brief.press("Join the room")
    sees(brief, "Waiting for the host")
    brief.page.close()

    start(ada, room)

    expect(link(idle, "Go to the table")).to_be_visible()


def test_the_lobby_rides_out_a_service_that_is_busy(browse, people):
    ada, bo, _cy = people
    room = open_room(ada, bo, size=2)
    waiter, refused = browse(bo, "help", expected="status of 503"), set()

    def refuse_each_once(route):
        path = route.request.url.split("?")[0]
        if path in refused:
            return route.fallback()
        refused.add(path)
        return route.fulfill(status=503, headers={"Retry-After": "1"}, json={"code": "unavailable"})

    waiter.page.route(re.compile("/api/v1/(rooms|me)"), refuse_each_once)
    sees(waiter.open(lobby(room)), "Waiting for the host")
    start(ada, room)

    expect(waiter.hand.first).to_be_visible()
    assert any(path.endswith("/stream") for path in refused)
    expect(waiter.page.locator("#connection")).to_be_empty()


def test_a_member_takes_over_from_a_host_who_has_gone_and_can_hand_back(browse, people, live_db):
    ada, bo, _cy = people
    room = open_room(ada, bo)
    Member.objects.filter(player_id=ada.player["id"]).update(seen_at=clock.now() - timedelta(1))
    heir = browse(bo, lobby(room))
    expect(heir.page.locator(".member small")).to_have_text(["Host · Away", "You"])

    heir.press("Take over as host")
    expect(heir.button("Start the match")).to_be_visible()
    say(ada, room, "Sorry, I’m back")
    expect(heir.page.locator(".member small")).to_have_text(["Here", "Host · You"])
    heir.press("Make Ada host")
    heir.press("Make host")
    sees(heir, "Waiting for the host to start")


def test_a_removal_can_lock_the_door_and_be_undone(browse, people, axe):
    ada, bo, _cy = people
    room = open_room(ada, bo)
    host = browse(ada, lobby(room), "desktop")
    host.press("Remove Bo")
    host.press("Remove and lock")
    lock = host.page.get_by_role("switch", name="Lock the room")
    expect(lock).to_be_checked()
    stranger, removed = browse(None, lobby(room)), browse(bo, lobby(room), expected="status of 403")
    sees(stranger, "The room is locked.")
    expect(stranger.page.get_by_label("Your name")).to_be_hidden()
    sees(removed, "The host has removed you")
    axe(host.page)

    host.press("Let Bo back in")
    sees(removed, "The host has let you back in.")
    removed.press("Join the room")
    expect(host.page.locator(".member strong")).to_have_text(["Ada", "Bo"])
    expect(host.button("Let Bo back in")).to_be_hidden()
    expect(lock).to_be_checked()


def test_someone_late_can_watch_a_full_room_and_join_when_a_seat_opens(browse, people):
    ada, bo, _cy = people
    room = open_room(ada, bo, size=2)
    start(ada, room)
    late = browse(None, lobby(room))
    for words in ("With Ada (host) and Bo.", "The room is full.", "A match is under way."):
        sees(late, words)
    link(late, "Watch the match").click()
    sees(late, "You are watching.")
    late.press("Menu")
    link(late, "Room").click()

    ok(remove(ada, room, bo))
    late.press("Join the room")
    sees(late, "You play in the next one.")
    expect(link(late, "Watch")).to_be_visible()


def test_the_lobby_explains_itself_and_loses_nothing_on_a_small_phone(browse, people, live_api):
    ada, bo, _cy = people
    room = open_room(ada, bo, live_api.guest(LONG_NAME), options={"teams": True})
    host = browse(ada, lobby(room), viewport=SMALL)
    page = host.page
    sees(host, "Final Card seats up to 4 players, ONO 6 and Scuffed 10.")
    host.choose("Rule set", "ONO")
    host.choose("Players", "5")
    sees(host, "Teams is now off")
    host.press("Change name")
    page.get_by_label("Your name").fill("Augusta")
    host.press("Save")
    expect(page.locator(".member strong")).to_have_text(["Augusta", "Bo", LONG_NAME])
    expect(page.get_by_role("log")).to_contain_text("Ada is now Augusta")
    assert page.evaluate("document.documentElement.scrollWidth") == 320

    page.evaluate("scrollTo(0, 0)")
    say(bo, room, "Ready?")
    host.press("New messages 1")
    expect(page.locator(".said")).to_be_in_viewport()
    expect(page.locator(".chat-news")).to_be_hidden()

    box = page.get_by_role("textbox", name="Message")
    box.fill("One moment, I")
    assert ada.read(room)["size"] == 5
    start(ada, room)
    expect(host.hand.first).to_be_visible()
    expect(box).to_have_value("One moment, I")
    expect(box).to_be_focused()


def test_a_summary_shows_the_clock_and_makes_way_for_the_turn(new_page, live):
    ada = Sitter(new_page("phone"), live.url)
    ada.start(DECK, options={"turn_seconds": 45}, seed="12" * 32)
    page = ada.page
    ada.play(*UNSTOPPABLE.split()[:5])
    ada.press("Final Card!")
    ada.play("gold-draw2", "gold-5")
    summary = page.get_by_role("dialog", name="You win round 1")
    expect(summary.get_by_role("timer")).to_have_text(re.compile(r"\d+ s left"))
    page.clock.set_system_time(clock.now() + timedelta(seconds=41))
    expect(summary).to_be_hidden(timeout=10_000)  # long before the clock itself would close it
    expect(page.locator(".prompt")).to_be_focused()

    ada.press("Menu")
    expect(page.get_by_role("dialog").get_by_role("timer")).to_contain_text("Your turn")
    ada.press("Last round")
    expect(summary.get_by_role("timer")).to_contain_text("s left")
    ada.press("Next round")
    expect(page.locator(".prompt")).to_be_focused()


def test_leaving_says_whether_the_match_will_pause(browse, people):
    ada, bo, _cy = people
    match = start(ada, open_room(ada, bo, size=2))
    leaver = browse(bo, f"match/{match['id']}")
    leaver.press("Menu")
    leaver.press("Leave match")
    sees(leaver, "A bot plays your cards while the others play on.")

    ok(ada.post(f"/matches/{match['id']}/leave"))

    sees(leaver, re.compile("The match pauses.* After 1 day it is abandoned and counts as a loss."))


def test_a_latecomer_need_not_wait_for_a_match_that_everyone_has_left(browse, people):
    ada, bo, _cy = people
    room = open_room(ada)
    match = start(ada, room)
    ok(bo.post(f"{room}/join"))
    late = browse(bo, f"match/{match['id']}", viewport=SMALL)
    sees(late, "you play in the next match")

    ok(ada.post(f"{room}/leave"))

    sees(late, "The match has paused.")
    link(late, "Go to the room").click()
    late.press("Start a new match")
    late.press("Start anyway")
    expect(late.hand.first).to_be_visible()
    assert late.match_id != match["id"]


def test_a_spoilt_link_is_mended_or_explained_in_a_players_words(browse, people):
    ada, _bo, _cy = people
    room = open_room(ada)
    match = ada.start()
    lost = browse(ada, "", expected="status of 404")

    for path, words in (
        ("match/nope", "There is no such match."),
        ("room/no", "There is no such room."),
        (f"match/{match['id'][:-3]}", "There is no such match."),
        ("daily/nope", "Check the link"),
        ("room/ZZZZZ", "There is no such room."),
        ("match/", "Check the link"),
        (f"room/{room[-5:].lower()}.", "Start the match"),
        (f"match/{match['id'].upper()}).", re.compile(r"^Round 1\s*to")),
    ):
        sees(lost.open(path), words)
    lost.page.goto(f"{lost.url}/replays/nope")
    link(lost, "Back to the table").click()
    expect(lost.hand.first).to_be_visible()
