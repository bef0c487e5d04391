"""An admin at the audit desk, in a real browser against the whole service."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from desk.matches.wording import span, time_of
from desk.models import Look
from finalcard.common import clock
from finalcard.matches.models import RefusedCommand
from tests.desk import cases
from tests.support.client import HUMAN, ok
from tests.support.matches import QUICK_DECK, QUICK_HAND, tampering


def fits_its_window(page):
    page.wait_for_load_state()  # a click returns before the next page has its style sheets
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_an_admin_answers_i_called_in_time_and_rules(live_api, admin_page, axe):
    ada = live_api.guest("Ada")
    match = cases.two_cards_left(ada)
    cases.go_down_to_one(ada, match)
    drew = cases.catch(ada, match)
    cases.call_in_vain(ada, match)
    dispute = cases.raise_dispute(ada, match, drew)
    caught_at = clock.parse(ada.events(match, after=drew - 1)[0]["at"])
    called_at = RefusedCommand.objects.get(match_id=match["id"]).received_at
    assert called_at - caught_at > timedelta()

    page = admin_page("desktop")
    page.get_by_role("link", name="Disputes").click()
    page.locator(f"a[href*='{dispute['id']}']").click()
    expect(page.get_by_text(cases.CLAIM)).to_be_visible()
    answer = f"Ada's call arrived {span(called_at - caught_at)} after the catch."
    expect(page.get_by_role("heading", name=answer)).to_be_in_viewport()
    expect(page.get_by_text("before another seat plays a card")).to_be_visible()
    expect(page.get_by_role("heading", name="The log verifies")).to_be_visible()
    story = [
        "Ada went down to one card without calling.",
        re.compile(f"{time_of(caught_at)}.*Ada was caught by Sam", re.DOTALL),
        "Ada drew 2 cards for the missed call.",
        re.compile(f"{time_of(called_at)}.*Ada tried “Call.*call_too_late", re.DOTALL),
    ]
    expect(page.locator(".timeline li")).to_contain_text(story)
    expect(page.locator("[data-card='gold-9']")).to_have_count(0)

    page.get_by_role("button", name="Look at the secrets").click()
    expect(page.locator("#before").get_by_label("Hand of Ada, 1 card")).to_be_visible()
    expect(page.locator("#before").get_by_text("Final Card!")).to_be_hidden()
    expect(page.locator("#after").get_by_label("Hand of Ada, 3 cards")).to_be_visible()
    expect(page.locator(".knowledge [data-seat='0']")).to_contain_text("Call Final Card")
    page.get_by_label("As known to").select_option("Sam")
    expect(page.locator("#after .card[data-card='crimson-7']")).to_have_count(1)
    expect(page.locator("#after [data-card='gold-9']")).to_have_count(0)
    assert Look.objects.filter(match_id=match["id"]).count() == 1
    axe(page)

    page.get_by_label("Dismiss").check()
    page.get_by_label("Reason").fill(answer)
    page.get_by_label("It tells a secret").uncheck()
    page.get_by_role("button", name="Record the ruling").click()
    expect(page.get_by_text("Your ruling is recorded")).to_be_visible()
    followed = ada.read(f"/disputes/{dispute['id']}")
    assert (followed["status"], followed["rulings"][0]["reason"]) == ("dismissed", answer)


def test_an_admin_shows_that_an_altered_log_fails_at_the_right_event(live_api, admin_page, axe):
    ada = live_api.guest("Ada")
    match = ada.start(seats=[HUMAN, HUMAN], deck=QUICK_DECK, options={"target_score": 0})
    plays = [ok(ada.command(match, "play", seat=0, card=card, call=True)) for card in QUICK_HAND]
    seq = plays[2]["events"][0]["seq"]

    page = admin_page("phone")
    page.get_by_role("link", name="Matches").click()
    page.get_by_label("Match id, player or room code").fill(match["id"])
    page.get_by_role("button", name="Find").click()
    page.wait_for_url(lambda url: match["id"] in url)
    assert fits_its_window(page)
    page.get_by_role("link", name="Ada, Player 2").click()
    expect(page.get_by_role("heading", name="The log verifies")).to_be_visible()

    def replace(old, new):
        with tampering() as cursor:
            cursor.execute(
                "UPDATE matches_event SET body = replace(body, %s, %s)"
                " WHERE match_id = %s AND seq = %s",
                [old, new, match["id"], seq],
            )

    replace("violet-skip", "crimson-skip")
    try:
        page.reload()
        verdict = page.get_by_role("region", name=f"Verification fails at event {seq}", exact=True)
        expect(verdict).to_contain_text("the log has been altered")
        verdict.get_by_text(f"Event {seq} as it is stored").click()
        expect(verdict.get_by_text("crimson-skip")).to_be_visible()
        expect(page.locator(".timeline button").last).to_have_text(str(seq - 1))
        assert fits_its_window(page)
        axe(page)
    finally:
        replace("crimson-skip", "violet-skip")  # other tests share this database
