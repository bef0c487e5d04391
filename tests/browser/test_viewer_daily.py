"""Looking back at a past Daily Match: comparing attempts, the review, and playing on."""

import re
from datetime import datetime, time, timedelta
from types import SimpleNamespace

import pytest
import time_machine
from django.db import transaction
from playwright.sync_api import expect

from finalcard.common import clock
from finalcard.daily import attempts, days
from finalcard.engine.commands import DRAW, Command
from finalcard.engine.setup import Setup
from finalcard.matches import log
from finalcard.matches.writing import writing
from replays import review
from replays.models import Review
from tests.browser.sitting import CARD_CORNER, Sitter, ready
from tests.browser.test_viewer import Watcher
from tests.conftest import database_of
from tests.records.tables import id_of, play, seed_won_by
from tests.support.client import Api
from tests.support.matches import work

SHORT_TARGET = 100


def throws_away_the_win(match):
    """Plays well until the last card would win the round, and draws instead."""

    def could_go_out(state):
        [*others, last] = state.hands[0] or [None]
        return (state.turn, state.phase, others) == (0, "play", []) and last in state.fitting

    version = play(match, until=could_go_out).version
    with writing(match.id) as writer:
        writer.submit(Command(0, DRAW))
    play(match)
    return version


@pytest.fixture(scope="module")
def past(live, django_db_blocker):
    """A short day, in which Kim wins and Ada plays just as Kim did but for one blunder."""
    day = days.today() - timedelta(days=9)
    noon = datetime.combine(day, time(12), clock.now().tzinfo)
    setup = Setup.of(days.RULESET, days.LEVELS, {"target_score": SHORT_TARGET})
    with (
        Api(live.url) as api,
        database_of(live, django_db_blocker),
        pytest.MonkeyPatch.context() as patch,
    ):
        ada, kim = api.guest("Ada"), api.guest("Kim")
        patch.setattr(days, "TARGET_SCORE", SHORT_TARGET)
        patch.setattr(days, "new_seed", lambda: seed_won_by(0, setup).to_bytes(32))
        # One transaction, or the service's own worker would find the matches nine days idle.
        with time_machine.travel(noon), transaction.atomic():
            best, own = (attempts.start(id_of(player), day, 0).match for player in (kim, ada))
            play(best)
            blunder_at = throws_away_the_win(own)
            work(best.id)
            work(own.id)
        # Made here from few deals, since a worker's full review would take most of the tests' time.
        patch.setattr(review, "MAX_DEALS", review.MIN_DEALS)
        made = review.review(log.entries(own.id), own.state.seed, 0)
        Review.objects.create(match_id=own.id, seat=0, version=review.REVIEW_VERSION, result=made)
    return SimpleNamespace(day=day, ada=ada, own=own.id, best=best.id, blunder_at=blunder_at)


@pytest.mark.parametrize("size", ["phone"])
def test_a_player_finds_a_past_day_and_compares_with_its_winner(live, new_page, size, axe, past):
    watcher = Watcher(new_page(size), live.url, past.ada)
    page = watcher.page
    page.goto(f"{live.url}/#/daily")
    if past.day.month != days.today().month:
        watcher.button("Earlier month").click()
    page.get_by_role("link", name=re.compile(rf" {past.day.day} {past.day:%B %Y}")).click()
    winner = page.get_by_role("listitem").filter(has_text="Kim")
    winner.get_by_role("link", name="Compare with mine").click()

    expect(page.get_by_role("region", name="Attempt A")).to_contain_text(re.compile("Ada.*Yours"))
    expect(page.get_by_role("region", name="Attempt B")).to_contain_text(re.compile("Kim.*Won"))
    choices = page.locator(".choice")
    expect(choices).to_contain_text(["Ada drew", "Kim played"])
    expect(choices.last).to_contain_text("Kim won round")
    expect(page.locator(".position .card")).to_have_count(2)  # the top card, and the last in hand
    expect(page.locator(".by-round tbody tr").first).to_be_visible()
    axe(page)

    watcher.button("Step through both from here").click()
    hands = [page.locator(f'.board[data-side="{side}"] .hand-card') for side in (0, 1)]
    for key, counts in ((None, (2, 0)), ("ArrowLeft", (1, 1))):
        if key:
            page.keyboard.press(key)
        for hand, count in zip(hands, counts, strict=True):
            expect(hand).to_have_count(count)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    choices.first.get_by_role("link").click()
    watcher.button("Previous move").click()
    watcher.is_at(past.blunder_at)


def test_a_past_day_is_reviewed_and_played_on_from_its_costliest_move(
    live_api, new_page, axe, past
):
    watcher = Watcher(new_page(), live_api.url)  # a passer-by, for whom the button makes a guest
    page = watcher.open(past.own).page
    page.get_by_role("tab", name="Review").click()
    costliest = page.locator(".costly").first
    expect(costliest).to_contain_text(re.compile("Draw.*mistake"))
    expect(page.locator(".marks .mark-mistake")).not_to_have_count(0)
    expect(page.get_by_role("img", name="The chance of winning the round")).to_be_visible()

    costliest.click()
    watcher.is_at(past.blunder_at)
    watcher.sees_hands(1)
    expect(page.locator(".decision")).to_contain_text("would have won the round")
    expect(page.locator(".alternatives li").first).to_contain_text("100%")
    axe(page)

    watcher.button("Play on from this decision").click()
    watcher.button("Take the seat").click()
    sitter = Sitter(page, live_api.url)
    expect(sitter.hand).to_have_count(1)
    while sitter.step() != ".dialog-summary":
        assert len(sitter.commands()) < 200
    branch = sitter.api(f"matches/{sitter.match_id}")
    assert branch["parent"] == {"match": str(past.own), "at": past.blunder_at}
    assert (branch["practice"], branch["last_round"]["winner"]) == (True, 0)

    watcher.open(branch["id"]).page.get_by_role("tab", name="Match").click()
    page.get_by_role("link", name="Compare with the original").click()
    expect(page.locator(".choice")).to_contain_text(["won round", "Ada drew"])


def swipe(page, across):
    """The finger rests before it lifts, since the browser spends the next tap on ending a fling."""
    touch, middle = page.context.new_cdp_session(page), page.viewport_size["width"] / 2
    now = clock.now().timestamp()
    for kind, xs, ago in (
        ("Start", [middle], 0.8),
        ("Move", [middle + across], 0.4),
        ("End", [], 0),
    ):
        points = [{"x": x, "y": 200} for x in xs]
        sent = {"type": f"touch{kind}", "touchPoints": points, "timestamp": now - ago}
        touch.send("Input.dispatchTouchEvent", sent)


@pytest.mark.parametrize(("width", "height"), [(320, 568), (390, 844)])
def test_on_a_phone_a_shared_mistake_is_seen_tried_and_retried_without_scrolling(
    live, new_page, axe, past, width, height
):
    page = new_page("phone", viewport={"width": width, "height": height})
    page.add_init_script("if (location.host) localStorage['finalcard.pace'] = 0")
    watcher = Watcher(page, live.url, past.ada).open(f"{past.own}?review=0")
    note, ribbon = page.locator(".caption-note"), page.locator(".ribbon")
    words, card = page.locator(".retry-words"), page.locator("button.hand-card.fits")

    def in_sight(*others):
        table = (page.locator(f".stage {part}").last for part in (".discards", ".hand-card"))
        for part in (*table, page.locator(".stage .seat").first, *others):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("[scrollY, document.body.scrollWidth]") == [0, width]

    def tap(target, **options):
        target.tap(**options)
        ready(page)

    expect(note).to_contain_text(re.compile("Ada chose Draw.*would have won"))
    watcher.is_at(past.blunder_at)
    in_sight(note, watcher.button("Next move"), page.get_by_role("tab", name="Review"))
    swipe(page, -80)
    expect(watcher.caption).to_contain_text("Ada drew")
    swipe(page, 80)
    watcher.is_at(past.blunder_at)

    tap(card, position=CARD_CORNER)
    expect(ribbon).to_have_text("What if? This did not happen.")
    expect(watcher.caption).to_contain_text(re.compile("Ada won round.*In the real match"))
    expect(page).to_have_url(re.compile(rf"at={past.blunder_at}&seat=0&line=\w+-"))
    shared = page.url
    tap(watcher.button("Take back"))
    tap(watcher.button("Draw"))
    expect(ribbon).to_contain_text("as it really went")
    in_sight(ribbon, watcher.caption, watcher.button("Back to the match"))
    axe(page)
    page.go_back()
    expect(ribbon).to_be_hidden()
    expect(note).to_be_visible()

    tap(page.get_by_role("tab", name="Review"))
    expect(page.locator(".review-lead")).to_contain_text("You won")
    tap(page.get_by_role("link", name="Retry my mistakes"))
    expect(words).to_contain_text("What is the best move?")
    expect(page.locator("main")).not_to_contain_text(re.compile("would have|%|chose"))
    expect(page.locator(".mini-hand")).to_have_count(0)
    in_sight(words, watcher.button("Draw"))
    tap(card, position=CARD_CORNER)
    expect(words).to_contain_text(
        re.compile("Right: .*In the match you chose Draw.*would have won")
    )
    in_sight(words)
    axe(page)
    tap(page.get_by_role("link", name="Play it out"))
    expect(page).to_have_url(shared)
    expect(watcher.caption).to_contain_text("Ada won round")
    tap(watcher.button("Back to the match"))
    expect(ribbon).to_be_hidden()
    watcher.is_at(past.blunder_at)
    tap(page.get_by_role("link", name="Back"))
    expect(words).to_contain_text("Right: ")

    watcher.open(f"retry?day={past.day}")
    tap(watcher.button("Draw"))
    expect(words).to_contain_text(re.compile("Not the best: Draw.*1 of 2 players chose as you did"))
    tap(watcher.button("Finish"))
    expect(page.get_by_role("heading")).to_have_text("You got 0 of 1 right")
