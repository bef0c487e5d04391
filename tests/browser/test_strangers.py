"""Two strangers, on two phones, go from Home to a rated match, a rematch and their profiles."""

import re
from datetime import timedelta
from uuid import uuid4

from playwright.sync_api import expect

from finalcard.common import clock
from finalcard.rooms.models import Member
from tests.browser.sitting import Sitter, play_to_summary
from tests.support.client import Api, eventually, ok


def signed_in(page, live_api):
    account = {"username": f"s{uuid4().hex[:10]}", "password": "a long and unusual password"}
    made = ok(live_api.post("/accounts", json=account), 201)
    page.context.add_init_script(f"localStorage.setItem('finalcard.token', '{made['token']}')")
    sitter = Sitter(page, live_api.url).open()
    sitter.name, sitter.client = account["username"], Api(live_api.url, **made)
    return sitter


def play_out(match, *clients):
    """Over the API, since a whole match is some eighty taps."""
    seats = {client.view(match)["seat"]: client for client in clients}
    view = clients[0].view(match)
    while view["status"] == "playing":
        client = seats[view["turn"]]
        view = view if view["seat"] == view["turn"] else client.view(match)
        view = ok(client.move(match, view))["view"]


def test_from_home_to_a_rated_match_a_rematch_and_each_others_profiles(new_page, live_api):
    ada, bo = (signed_in(new_page("phone"), live_api) for _ in range(2))
    for sitter in (ada, bo):
        sitter.tap(sitter.page.get_by_role("link", name="Play a stranger"))
    for sitter in (ada, bo):
        expect(sitter.hand.first).to_be_visible()
    first = ada.match_id
    assert bo.match_id == first
    expect(ada.button("Chat")).to_have_count(0)
    assert not play_to_summary(ada, bo, most_moves=2)
    play_out({"id": first}, ada.client, bo.client)

    for sitter in (ada, bo):
        expect(sitter.page.locator(".rating-change")).to_contain_text(re.compile(r"rating \d+"))
    expect(ada.page.locator(".fairness")).to_contain_text("This device helped to shuffle.")
    ada.press("Rematch")
    expect(ada.page.get_by_text(f"{bo.name} has yet to agree")).to_be_visible()
    expect(bo.page.get_by_text(f"{ada.name} wants a rematch.")).to_be_visible()
    assert ada.match_id == first
    bo.press("Rematch")
    for sitter in (ada, bo):
        expect(sitter.page).not_to_have_url(re.compile(first))
        expect(sitter.hand.first).to_be_visible()
    assert ada.match_id == bo.match_id
    ok(ada.client.post(f"/matches/{ada.match_id}/resign"))

    for sitter, rival in ((ada, bo), (bo, ada)):
        sitter.tap(sitter.page.get_by_role("dialog").get_by_role("link", name=f"@{rival.name}"))
        expect(sitter.page.get_by_role("heading", level=1)).to_have_text(rival.name)
        expect(sitter.page.locator(f'a[href="/replays/{first}"]')).to_be_visible()


def test_a_closed_page_is_not_waited_for_and_whoever_stays_is_offered_bots(new_page, live_db, axe):
    began = clock.now()
    goes, stays = (Sitter(new_page("phone"), live_db.url).open("pool/four") for _ in range(2))
    expect(stays.page.get_by_text("Looking for 2 more players…")).to_be_visible()
    expect(stays.button("Play with bots")).to_have_count(0)
    axe(stays.page)
    theirs = Member.objects.filter(player=goes.api("me")["id"])

    expect(goes.page.get_by_role("timer")).not_to_have_text(re.compile("Waited [01] s"))
    goes.page.close()
    eventually(theirs.filter(seen_at__lt=began).exists)  # and not merely after the grace period
    expect(stays.page.get_by_text("Looking for 3 more players…")).to_be_visible()
    stays.page.clock.set_system_time(clock.now() + timedelta(seconds=10))
    expect(stays.page.get_by_text("3 bots would take the empty seats.")).to_be_visible()
    stays.press("Play with bots")

    expect(stays.hand.first).to_be_visible()
    seats = stays.api(f"matches/{stays.match_id}")["seats"]
    assert [seat["kind"] for seat in seats].count("bot") == 3
