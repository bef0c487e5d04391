"""An admin acts on matches and players from the desk alone, against the whole service."""

import re
from base64 import b32decode
from datetime import timedelta
from uuid import uuid4

from django_otp.oath import totp
from playwright.sync_api import expect

from desk.cheating import planting
from finalcard.daily import days
from tests.browser.test_desk import fits_its_window
from tests.desk import cases
from tests.support.client import ok, problem
from tests.support.rooms import open_room, say, start


def unique(name):
    return f"{name} {uuid4().hex[:6]}"


def test_an_admin_voids_a_scouted_daily_match_that_nobody_disputed(live_api, admin_page, axe):
    day, name = days.today() - timedelta(days=5), unique("Scouter")
    [match] = planting.scouted_daily(day, name).matches

    def ranked():
        return [row["match"] for row in live_api.read(f"/daily/{day}")["results"]]

    before = ranked()
    assert str(match) in before
    page = admin_page("desktop")
    page.get_by_role("link", name="Standings").click()
    page.get_by_label("Day").fill(str(day))
    page.get_by_role("button", name="Show").click()
    flagged = page.locator("li.is-flagged", has_text=name)
    flagged.get_by_role("link", name="Match").click()
    expect(page.get_by_role("region", name="Evidence of cheating")).to_contain_text("same address")
    page.get_by_label("Reason for a new case").fill("It repeats a guest's attempt.")
    page.get_by_role("button", name="Open a case").click()

    page.get_by_label("Void the match").check()
    page.get_by_label("Reason").fill("The deal was scouted.")
    page.get_by_role("button", name="Earlier").click()
    page.wait_for_url(re.compile("at="))
    expect(page.get_by_label("Reason")).to_have_value("The deal was scouted.")
    expect(page.get_by_label("Void the match")).to_be_checked()
    axe(page)
    page.get_by_role("button", name="Record the ruling").click()
    expect(page.get_by_text("Your ruling is recorded: voided.")).to_be_visible()
    page.wait_for_load_state()
    expect(page.get_by_label("Reason")).to_have_value("")

    page.get_by_role("link", name="Standings", exact=True).click()
    page.get_by_label("Day").fill(str(day))
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("link", name=f"Guest of {name}")).to_be_visible()
    expect(page.get_by_role("link", name=name, exact=True)).to_have_count(0)
    assert ranked() == [other for other in before if other != str(match)]


def test_an_admin_takes_a_reported_message_to_a_ban_and_the_room_plays_on(
    live_api, admin_page, axe
):
    rude, bob = live_api.guest(name := unique("Rude")), live_api.guest("Bob")
    room = open_room(rude, bob, size=2, options={"target_score": 0})
    match = start(rude, room)
    say(bob, room, "Good luck")
    said = say(rude, room, "Get lost, idiot")
    made = cases.report(bob, room=room.removeprefix("/rooms/"), seq=said["seq"])

    page = admin_page("phone")
    page.get_by_role("link", name="Disputes and reports").click()
    page.get_by_role("link", name=f"Reported message by {name}").click()
    expect(page.locator(".chat-lines li")).to_contain_text(["Good luck", "Get lost, idiot"])
    acting = page.get_by_role("region", name="Act on")
    acting.get_by_role("radio", name="Ban").check()
    acting.get_by_label("For how long").select_option("7 days")
    acting.get_by_label("Reason").fill("Insults.")
    assert fits_its_window(page)
    axe(page)
    with (
        rude.listen(f"/matches/{match['id']}/stream") as of_match,
        rude.listen(f"{room}/stream") as of_room,
    ):
        acting.get_by_role("button", name="Act, and uphold the report").click()
        expect(page.get_by_text(f"{name}: banned until")).to_be_visible()
        assert list(of_match) and list(of_room)  # both have ended

    assert problem(rude.command(match, "draw"), 403, "banned")["reason"] == "Insults."
    assert bob.read(f"/reports/{made['id']}")["status"] == "upheld"
    assert bob.read(room)["host"] == bob.player["id"]
    with bob.listen(f"/matches/{match['id']}/stream") as stream:
        for view in (message["data"] for message in stream if message["event"] == "view"):
            if view["status"] == "playing" and view["turn"] == view["seat"]:
                assert bob.move(match, view).status_code in (200, 409)
    assert bob.view(match)["status"] == "finished"
    ok(bob.post(f"{room}/start"), 201)


def test_an_admin_finds_a_farmed_account_and_voids_its_matches(live_api, admin_page, axe):
    farm = planting.farmed_account(name := unique("Farmer"))

    def leaders():
        return [row["player"]["name"] for row in live_api.read("/leaderboard")["results"]]

    assert name in leaders()
    page = admin_page("desktop")
    page.get_by_role("link", name="Leaderboard").click()
    page.locator("li.is-flagged").get_by_role("link", name=name).click()
    expect(page.get_by_role("region", name="Evidence of cheating")).to_contain_text("Guest of")
    axe(page)
    page.get_by_role("button", name="Tick all on this page").click()
    page.get_by_role("button", name="See what voiding the ticked would change").click()
    expect(page.get_by_role("region", name="What will change")).to_contain_text("no line at all")
    assert name in leaders()
    axe(page)
    page.get_by_label("Reason").fill("Farmed from a guest.")
    page.get_by_role("button", name=f"Void {len(farm.matches)} matches").click()

    expect(page.get_by_text(f"Voided {len(farm.matches)} matches.")).to_be_visible()
    assert name not in leaders()
    page.get_by_role("link", name="Log", exact=True).click()
    expect(page.locator("li", has_text=name)).to_have_count(1 + len(farm.matches))


def test_a_draft_outlasts_a_look_and_an_app_guards_the_desk(live_api, admin_page, axe):
    ada = live_api.guest("Ada")
    dispute = cases.raise_dispute(ada, cases.two_cards_left(ada), 2)
    page = admin_page("phone")
    page.goto(f"{live_api.url}{cases.dispute_page(dispute)}")
    page.get_by_label("Reason").fill("Half written")
    page.get_by_role("button", name="Look at the secrets").click()
    expect(page.get_by_text("This look has been logged")).to_be_visible()
    expect(page.get_by_label("Reason")).to_have_value("Half written")
    expect(page.get_by_label("It tells a secret")).to_be_checked()

    page.get_by_role("link", name="Second factor").click()
    key = b32decode(page.locator("#key").inner_text())
    assert fits_its_window(page)
    axe(page)
    page.get_by_label("Code", exact=True).fill(f"{totp(key):06}")
    page.get_by_role("button", name="Use this app").click()
    recovery = page.locator(".codes code").first.inner_text()
    sign_out = page.get_by_role("button", name="Sign out")
    username = sign_out.inner_text().split()[-1]
    sign_out.click()

    page.get_by_role("link", name="Log in again").click()
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password").fill(cases.PASSWORD)
    page.get_by_role("button", name="Log in").click()
    page.get_by_label("Code", exact=True).fill(recovery)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("link", name="Disputes and reports")).to_be_visible()
