"""The players' side of the desk: reporting, hearing back, sanctions, voids and unranked matches."""

import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from playwright.sync_api import expect

from desk.cases import rulings
from desk.cheating import planting
from desk.models import Report
from desk.shared.clearance import Staff
from finalcard.common import clock
from finalcard.daily import days
from finalcard.engine.commands import PLAYER
from finalcard.matches import playing
from finalcard.players.models import BAN, MUTE, Player, Sanction
from tests.browser import test_table_evening
from tests.browser.test_desk import fits_its_window
from tests.browser.test_table_evening import lobby
from tests.desk import cases
from tests.records.tables import id_of, order, play, table
from tests.support.client import ok
from tests.support.rooms import open_room, say, start

pytestmark = pytest.mark.usefixtures("live_db")
browse, people = test_table_evening.browse, test_table_evening.people
INSULT = "<b>You</b> are hopeless"


def report(sitter, opener, reason, about=None):
    sitter.page.get_by_role("button", name=opener, exact=True).first.click()
    if about:
        sitter.page.locator("dialog").get_by_label("About").select_option(label=about)
    sitter.page.get_by_label("What is wrong?").fill(reason)
    sitter.button("Send the report").dblclick()
    expect(sitter.page.get_by_label("What is wrong?")).to_have_count(0)
    expect(sitter.page.get_by_text("Your report is with the admins")).to_be_visible()


def reported(sitter):
    return [(one["kind"], one["name"]) for one in sitter.api("me/reports")["results"][::-1]]


def judge():
    return Staff(cases.staff_member(f"judge-{uuid4().hex[:6]}"))


def test_reports_from_a_room_are_answered_on_home_and_in_the_record(browse, people, axe):
    ada, bo, cy = people
    say(bo, room := open_room(ada, bo, cy), INSULT)
    say(ada, room, "Mind your manners")
    reporter = browse(ada, lobby(room))
    page = reporter.page

    expect(page.locator(".said .report")).to_have_count(1)
    report(reporter, "Report Bo’s message", "Rude")
    report(reporter, "Report Cy", "A bad name")
    match = start(ada, room)
    expect(reporter.hand).not_to_have_count(0)
    reporter.press("Menu")
    report(reporter, "Report", "Stalling", about="Bo")
    assert reported(reporter) == [("message", "Bo"), ("player", "Cy"), ("player", "Bo")]

    rude = Report.objects.get(player_id=id_of(ada), reason="Rude")
    rulings.rule(rude.case_id, judge(), "upheld", "We have <i>spoken</i> to them.")
    cases.raise_dispute(ada, match, 2)
    page.goto(f"{reporter.url}/#/")
    news = page.locator(".new-rulings")
    expect(news).to_contain_text("Your report was upheldWe have <i>spoken</i> to them.")
    axe(page)
    page.get_by_role("link", name="Dispute of event 2").click()
    expect(page.get_by_text("Report of a message from Bo Upheld")).to_be_visible()
    expect(page.get_by_text(cases.CLAIM)).to_be_visible()
    axe(page)
    assert fits_its_window(page)
    reporter.press("Got it")
    page.reload()
    expect(page.get_by_text("Your report was upheld")).to_be_visible()
    expect(news).to_have_count(0)


def test_a_visitor_reports_from_the_rankings_and_staff_see_the_flags(browse, admin_page, axe):
    name, day = "Cheat", days.today() - timedelta(days=5)  # the name seeds their play
    farm = planting.farmed_account(name, matches=9)
    scouted = planting.scouted_daily(day, f"{name} too")

    visitor = browse(None, "leaderboard")
    visitor.choose("Rank by", "Points")
    report(visitor, f"Report {name}", "Too good")
    visitor.open(f"daily/{day}")
    report(visitor, f"Report {name} too", "Scouted", about="Their match")
    assert fits_its_window(visitor.page)
    visitor.page.goto(f"{visitor.url}/replays/{farm.matches[0]}")
    report(visitor, "Report", "Thrown", about=farm.helper.name)
    assert reported(visitor) == [("player", name), ("match", None), ("player", farm.helper.name)]

    desk = admin_page("phone")
    for path, words in (
        ("cheating/leaderboard/", "Cards held back"),
        (f"cheating/standings/?day={day}", "New guests went first"),  # on any deal
        (f"desk/auditedplayer/{farm.cheat.id}/", "In their other matches it was"),
        (f"desk/auditedmatch/{scouted.matches[0]}/", "Opening moves in common"),
    ):
        desk.goto(f"{visitor.url}/admin/{path}")
        expect(desk.get_by_text(words).first).to_be_visible()
        assert fits_its_window(desk)
        axe(desk)


def test_a_mute_and_a_ban_give_their_reason_and_end(browse, people, axe):
    ada, bo, _cy = people
    room = open_room(ada, bo)
    sitter = browse(bo, lobby(room), "desktop", expected="status of 403")
    page = sitter.page
    box = page.get_by_label("Message", exact=True)
    expect(box).to_be_visible()
    terms = {"player_id": id_of(bo), "reason": INSULT, "until": clock.now() + timedelta(days=2)}

    Sanction.objects.create(kind=MUTE, **terms)
    box.fill("Hello?")
    box.press("Enter")
    expect(page.get_by_text(re.compile(f"You are muted until .*{INSULT}"))).to_be_visible()
    expect(box).to_have_value("Hello?")

    ban = Sanction.objects.create(kind=BAN, **terms)
    expect(page.get_by_role("heading", name="You are banned")).to_be_visible()
    expect(page.get_by_text(re.compile("banned you until .*20"))).to_be_visible()
    expect(page.get_by_text(INSULT)).to_be_visible()
    axe(page)
    sitter.open("record")
    expect(page).to_have_url(re.compile("#/banned"))
    ban.delete()
    sitter.press("Check again")
    expect(sitter.button("Play now")).to_be_visible()

    play(match := table(ada, None))
    Sanction.objects.create(kind=BAN, **terms | {"until": None})
    page.goto(f"{sitter.url}/replays/{match['id']}")
    expect(page.get_by_role("button", name="Verified")).to_be_visible()
    sitter.open("")
    expect(page.get_by_text("banned you for good")).to_be_visible()
    sitter.button("Erase my data").click()
    sitter.button("Erase for good").click()
    expect(sitter.button("Play now")).to_be_visible()
    assert not Player.objects.filter(id=id_of(bo)).exists()


def test_an_unranked_match_says_why_and_a_void_shows_in_the_viewer(browse, people, tmp_path):
    ada, bo, _cy = people
    with transaction.atomic():  # so that no worker moves meanwhile
        order(match := table(ada, bo), "leave", 0, "left", by=PLAYER)
        end = play(match).version
    why = re.compile(r"Not ranked\. A stand-in or the timer made (\d+) of your \1 moves")

    sitter = browse(ada, f"match/{match['id']}")
    page = sitter.page
    expect(page.locator(".dialog-summary")).to_contain_text(why)
    sitter.open("record")
    expect(page.get_by_role("listitem").filter(has_text=why)).to_be_visible()

    replay, winner = f"{sitter.url}/replays/{match['id']}?at={end}", page.locator(".seat-flag")
    page.goto(replay)
    expect(page.get_by_role("button", name="Verified")).to_be_visible()
    expect(winner).to_have_text("Winner")
    (file := tmp_path / "match.json").write_bytes(ada.get(f"/matches/{match['id']}/export").content)
    playing.void(id_of(match))
    page.reload()
    expect(page.get_by_text("An admin has since voided the match.").first).to_be_visible()
    expect(page.get_by_role("button", name="Voided", exact=True)).to_be_visible()
    expect(winner).to_have_count(0)
    page.get_by_role("tab", name="Match").click()
    report(sitter, "Make a report", "Unfair")
    assert fits_its_window(page)

    page.goto(f"{sitter.url}/replays/")
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_role("button", name="Voided", exact=True).click()
    expect(page.get_by_role("heading", name="the result does not stand")).to_be_visible()
    assert ok(ada.get(f"/me/matches/{match['id']}"))["unranked"]["code"] == "voided"
