"""A slow table across several visits, and what a table says of hurrying and giving up."""

import re
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

from playwright.sync_api import expect

from finalcard.common import clock
from finalcard.matches import uptime
from finalcard.rooms.models import Room, RoomMatch
from tests.browser.seating import seated, signed_in
from tests.browser.sitting import Sitter
from tests.support import rooms
from tests.support.client import eventually, ok
from tests.support.matches import seat_together, work

SET_HIDDEN = """(value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def run_out(match, player):
    """Does now what a worker would do when the running clock ends."""
    moment = clock.parse(player.view(match)["deadline"]) + timedelta(seconds=1)
    always_up = uptime.Reach(datetime.min.replace(tzinfo=UTC), moment)
    with (
        clock.stopped_at(moment),
        patch.object(uptime, "reach", return_value=always_up),
        patch.object(uptime, "lost_between", return_value=timedelta()),
    ):
        work(match)


def take_turn(player, match):
    while (view := player.view(match))["turn"] == view["seat"]:
        ok(player.move(match, view))


def in_a_room(host, friend, **options):
    """A room's match with a known deal, in which the friend moves first."""
    room = rooms.open_room(host, friend, size=2)
    match, code = seat_together(host, friend, **options), room[-5:]
    RoomMatch.objects.create(code=code, match_id=match["id"])
    Room.objects.filter(code=code).update(match_id=match["id"])
    return room, match


def listed(page, title):
    return page.locator(".running", has=page.get_by_role("heading", name=title))


def test_a_slow_table_says_on_each_visit_what_was_missed(live_db, live_api, new_page, axe):
    ada, bo = live_api.guest("Ada"), live_api.guest("Bo")
    room, match = in_a_room(ada, bo, turn_hours=8)
    phone = Sitter(signed_in(new_page("phone"), ada), live_db.url)
    # The room takes her entropy from one device only.
    desktop = Sitter(signed_in(new_page(expected="409.*/entropy"), ada), live_db.url)
    table, page = f"match/{match['id']}", phone.page
    recap, fresh = page.locator(".drawer .recap"), page.locator(".hand-card.fresh")

    phone.open()
    expect(listed(page, "Still playing")).to_contain_text("Waiting for Bo until")
    phone.open(table)
    expect(recap).to_have_count(0)
    held = phone.cards()
    phone.open()

    # A penalty and a message.
    ok(bo.command(match, "play", card="ocean-draw2"))
    take_turn(bo, match)
    rooms.say(bo, room, "Sorry about that")
    expect(listed(page, "Your turn")).to_contain_text(re.compile("1 new message.*for you until"))
    phone.open(table)
    expect(recap).to_contain_text(re.compile("You drew 2 penalty cards.*Bo played Ocean Draw Two"))
    drawn = fresh.evaluate_all("cards => cards.map(card => card.dataset.card)")
    assert sorted(held + drawn) == sorted(phone.cards()) and len(drawn) == 2
    expect(page.locator(".unread")).to_have_text("1")
    axe(page)
    phone.press("Chat")
    expect(page.locator(".chat-new + .said")).to_contain_text("Sorry about that")
    eventually(lambda: ada.read("/me/places")["results"][0]["unread"] == 0)
    phone.open()

    # A missed deadline. Another device is told that, and not what the phone has shown.
    run_out(match, ada)
    take_turn(bo, match)
    other = desktop.open(table).page
    expect(other.locator(".highlights")).to_contain_text("You missed 1 turn, which a bot played")
    expect(other.locator(".recap")).not_to_contain_text("Ocean Draw Two")
    expect(other.locator(".situation")).to_contain_text("Miss another, and a bot takes your seat")
    expect(other.locator(".unread")).to_be_empty()
    desktop.step()
    expect(other.locator(".drawer")).to_be_hidden()
    expect(other.locator(".hand-card.fresh")).to_have_count(0)
    other.close()

    # Bo never returns.
    for _ in range(2):
        take_turn(ada, match)
        run_out(match, ada)
    phone.open(table)
    expect(recap).to_contain_text("Bo was gone too long, and a bot took the seat.")
    expect(page.locator(".situation")).to_have_text("A bot plays for Bo until they return.")
    phone.open()

    def has_ended():
        take_turn(ada, match)
        return ada.view(match)["ending"]

    eventually(has_ended)
    outcome = {"win": "Won", "loss": "Lost"}[ada.view(match)["seats"][0]["outcome"]]
    ended = listed(page, "Ended while you were away")
    expect(ended).to_contain_text(re.compile(f"{outcome}.*Against Bo.*by a stand-in"))
    ended.get_by_role("link", name="Result").click()
    expect(page.locator(".score", has_text="Bo")).to_contain_text("moves by a stand-in")
    phone.ready().open()
    expect(ended).to_have_count(0)


def test_a_win_by_forfeit_waits_at_home_until_it_is_cleared(live_db, live_api, new_page):
    ada, bo = live_api.guest("Ada"), live_api.guest("Bo")
    match = seat_together(ada, bo, turn_hours=8, forfeit_after=1)
    home = seated(Sitter(new_page("phone"), live_db.url), ada, match)

    # A page that is open in the background has shown nothing to anyone.
    home.page.evaluate(SET_HIDDEN, True)
    ok(bo.command(match, "play", card="ocean-draw2"))
    expect(home.hand).to_have_count(11)
    home.page.evaluate(SET_HIDDEN, False)
    expect(home.page.locator(".recap .highlights")).to_have_text("You drew 2 penalty cards.")
    home.open()
    run_out(match, ada)
    home.page.evaluate(SET_HIDDEN, False)
    ended = listed(home.page, "Ended while you were away")

    expect(ended).to_contain_text(re.compile("Won.*By forfeit"))
    home.press("Clear")
    expect(ended).to_have_count(0)
    home.open(f"match/{match['id']}")
    result = home.page.get_by_role("dialog", name="You win by forfeit!")
    expect(result).to_contain_text("Bo missed too many turns")


def test_both_see_the_countdown_and_whoever_stays_may_go(live_db, live_api, new_page, axe):
    ada, bo = live_api.guest("Ada"), live_api.guest("Bo")
    match = seat_together(bo, ada, bots=1, deck=["gold-1", *["wild"] * 4])
    waiting = Sitter(new_page("phone"), live_db.url)
    waiting.page.clock.install()
    slow = seated(Sitter(new_page("phone"), live_db.url), bo, match)
    page = seated(waiting, ada, match).page
    assert ada.view(match)["turn"] == 0

    page.clock.fast_forward(15_000)
    waiting.press("Hurry")
    for sitter, words in ((waiting, "If Bo does not move"), (slow, "Hurry! Move before")):
        expect(sitter.page.locator(".situation")).to_contain_text(words)
        expect(sitter.page.get_by_role("timer").first).to_have_text(re.compile(r"^\d+ (s|min)$"))
    expect(waiting.button("Hurry")).to_be_hidden()
    axe(slow.page)
    slow.page.close()

    run_out(match, ada)
    expect(page.locator('.seat[data-seat="0"]')).to_contain_text("Away")
    ok(bo.post(f"/matches/{match['id']}/resign"))
    expect(page.locator(".situation")).to_contain_text("Bo resigned. Only bots are left")
    waiting.press("Leave")
    asking = page.get_by_role("dialog")
    expect(asking).to_contain_text("The match ends now.")
    waiting.tap(asking.get_by_role("button", name="Leave"))
    expect(page.get_by_role("heading", name="You left with a draw")).to_be_visible()
