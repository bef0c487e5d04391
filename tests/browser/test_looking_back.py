"""A Daily Match and the day after it, on a service whose clock the test moves."""

import re
import time
from datetime import timedelta
from email.utils import format_datetime
from random import Random

import pytest
from django.db import transaction
from playwright.sync_api import expect

from desk.cheating import acting, planting
from desk.cheating.acting import Manner
from finalcard.common import clock
from finalcard.daily import attempts, days
from finalcard.daily.models import Day
from finalcard.players.models import Player
from lab.faults.wrong_clock import WrongClock
from tests.browser.sitting import Sitter, play_to_summary
from tests.conftest import database_of
from tests.support.client import Api, eventually
from tests.support.servers import temporary_stack

# Seat 0 starts, with two cards that fit, and a bot goes out within five turns.
SEED = (2056).to_bytes(32)
FIELD = {"Kim": Manner(), "Lee": Manner(), "Max": Manner(declines=1), "Noor": Manner(declines=1)}


class Service:
    def __init__(self, stack, wrong_clock):
        self.stack, self._clock, self._ahead = stack, wrong_clock, 0

    def now(self):
        return clock.now() + timedelta(seconds=self._ahead)

    def move_to(self, moment):
        self._ahead = int(moment.timestamp() - time.time())
        self._clock.put_ahead(self._ahead)
        with Api(self.stack.url) as api:
            eventually(lambda: api.read("/daily/today")["date"] == str(moment.date()))

    def dated(self, route):
        """The web server writes `Date` outside Python, by the true clock."""
        response = route.fetch()
        date = format_datetime(self.now(), usegmt=True)
        route.fulfill(response=response, headers=response.headers | {"date": date})


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    wrong_clock = WrongClock(tmp_path_factory.mktemp("clock"))
    with temporary_stack(wrong_clock.given_to({})) as stack:
        yield Service(stack, wrong_clock)


@pytest.fixture
def day(service, django_db_blocker, monkeypatch):
    """A day of one round, late in its evening. Kim was the first of four to finish it."""
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    date = service.now().date() + timedelta(days=2)
    at, setup = days.end_of(date) - timedelta(hours=12), days.new_setup(date)
    with database_of(service.stack, django_db_blocker), transaction.atomic():
        Day.objects.create(date=date, seed=SEED, setup=setup.as_data())
        for name, manner in FIELD.items():
            acted = acting.play(setup, SEED, {0: manner}, Random(0), at := at + timedelta(hours=1))
            with clock.stopped_at(at):
                match = attempts.start(Player.objects.create(name=name).id, date).match
            planting.store(match.id, acted)
    service.move_to(days.end_of(date) - timedelta(minutes=30))
    return date


def test_a_day_is_played_analysed_after_midnight_practised_and_compared(
    service, day, new_page, size, axe
):
    ada = Sitter(new_page(size), service.stack.url)
    page = ada.page
    page.add_init_script("if (location.host) localStorage['finalcard.pace'] = 0")

    def link(name, within=page):
        return within.get_by_role("link", name=name).first

    def fits():
        axe(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.route(requests := re.compile(r"/api/v1/(?!.*stream)"), service.dated)
    ada.open("daily")
    expect(page.get_by_text("still counts for your streak")).to_be_visible()
    page.unroute(requests)
    ada.press("Play today’s match")
    expect(ada.hand).to_have_count(7)
    ranked = ada.match_id
    expect(page.locator(".fact-practice")).to_have_count(0)
    ada.play("ocean-6")
    play_to_summary(ada)
    eventually(lambda: ada.api("daily/today")["me"])

    # The page is left open across midnight.
    page.goto("about:blank")  # or a late answer could still bring the true date
    page.route(requests, service.dated)
    page.clock.set_system_time(service.now())
    ada.open("daily")
    expect(page.locator(".daily-card")).to_contain_text(re.compile(r"your time, in \d\d\smin"))
    expect(link("analysis")).to_have_count(0)
    service.move_to(days.end_of(day) + timedelta(minutes=1))
    page.clock.set_system_time(service.now())
    expect(ada.button("Play today’s match")).to_be_visible()
    page.unroute(requests)

    # A friend's link to the day that has just ended.
    page.goto(f"{service.stack.url}/daily/{day}")
    expect(ada.button("Play today’s match")).to_be_visible()
    link("The day’s analysis").click()
    expect(page.get_by_text("You came 5th of 5")).to_be_visible()
    expect(page.locator(".band.is-mine")).to_contain_text("5 players. You are here.")
    expect(page.get_by_text("You lost the round: the cards")).to_be_visible()
    biggest = page.get_by_role("article").first
    expect(biggest).to_contain_text("Round 1: 5 players had this choice")
    expect(biggest.get_by_role("link")).to_contain_text(
        [
            re.compile(r"Ocean 7.*2 of 5"),
            re.compile(r"Draw.*2 of 5"),
            re.compile(r"Ocean 6 You.*0 of 1 won"),
        ]
    )
    fits()

    link("Kim, the day’s winner", biggest).click()
    expect(page.locator(".subtitle")).to_contain_text("Kim")
    beside = page.get_by_role("group", name="What other players did here")
    expect(beside.locator(".is-played")).to_have_accessible_name(re.compile("Ocean 7: 2 of 5"))
    expect(beside).to_be_in_viewport()
    ada.press("Next move")
    expect(page.locator(".caption-words")).to_contain_text("Kim played Ocean 7")
    expect(link("Ocean 6: 1 of 5", beside)).to_have_attribute("href", re.compile(ranked))
    fits()

    link("Back").click()
    expect(page).to_have_url(re.compile(f"daily/{day}/analysis"))
    ada.open(f"daily/{day}").press("Play as practice")
    expect(page.locator(".fact-practice")).to_have_text("Practice")
    practice = ada.match_id
    page.go_back()
    ada.press("Resume your practice")
    expect(ada.hand).to_have_count(7)
    assert ada.match_id == practice
    ada.play("ocean-7")
    play_to_summary(ada)

    link("Compare").click()
    link("Choose", page.get_by_role("listitem").filter(has_text="Your ranked attempt")).click()
    expect(page).to_have_url(re.compile(f"a={practice}&b={ranked}"))
    expect(page.get_by_role("region", name="Attempt A")).to_contain_text("PracticeYours")
    expect(page.locator(".choice")).to_contain_text(["played Ocean 7", "played Ocean 6"])

    ada.press("Change B")
    link("Choose", page.get_by_role("region", name="Par")).click()
    expect(page.get_by_role("region", name="Attempt B")).to_contain_text("Expert bot")
