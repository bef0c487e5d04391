"""The replay viewer, used as a person would use it."""

import json
import re
import uuid

import pytest
from playwright.sync_api import expect

from bots_worker import offline
from desk.cases.rulings import rule
from desk.models import Dispute
from desk.shared.clearance import Staff
from tests.browser.sitting import ready
from tests.conftest import database_of
from tests.desk.cases import staff_member
from tests.support.client import BOT, HUMAN, Api, ok
from tests.support.matches import QUICK_DECK
from tests.support.replays import eventful_match, every_event

RIVALS_NAME = "<b>Sam</b>"


class Watcher:
    def __init__(self, page, url, player=None):
        self.page, self.url = page, url
        self.slider = page.get_by_role("slider", name="Event")
        self.caption = page.locator(".caption-words")
        self.dialog = page.get_by_role("dialog")
        self.viewpoint = page.get_by_role("combobox", name="Viewpoint")
        if player:
            page.add_init_script(
                f"if (location.host) localStorage['finalcard.token'] = '{player.token}'"
            )

    def open(self, path):
        self.page.goto(f"{self.url}/replays/{path}")
        ready(self.page)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def is_at(self, seq):
        expect(self.slider).to_have_value(str(seq))

    def sees_hands(self, count):
        hands = self.page.locator(".stage .mini-hand, .stage .hand:has([data-card])")
        expect(hands).to_have_count(count)


@pytest.fixture(scope="module")
def played(live, django_db_blocker):
    """An ended match, its first player and all its events."""
    with Api(live.url) as api, database_of(live, django_db_blocker):
        ada = api.guest("Ada")
        match = eventful_match(ada, api.guest(RIVALS_NAME))
        return match["id"], ada, every_event(api, match, seat="all")


def seqs(events, *types):
    return [event["seq"] for event in events if event["type"] in types]


def test_a_match_is_stepped_through_from_any_viewpoint(live, new_page, size, axe, played):
    match, _ada, events = played
    watcher = Watcher(new_page(size), live.url).open(match)
    page = watcher.page
    move_ends = [event["seq"] - 1 for event in events[1:] if "command" in event["data"]]
    second_deal = seqs(events, "round_dealt")[1]
    expect(watcher.button("Verified")).to_be_visible()
    expect(watcher.caption).to_contain_text("Round 1 was dealt")
    expect(watcher.button("Dispute")).to_have_count(0)
    watcher.sees_hands(3)
    axe(page)

    requests = []
    page.on("request", lambda sent: sent.url.startswith("data:") or requests.append(sent.url))
    watcher.button("Next move").click()
    expect(watcher.caption).to_have_text(f"{RIVALS_NAME} left, and a bot took the seat.")
    for press, seq in (
        ("Next round", min(end for end in move_ends if end >= second_deal)),
        ("Previous move", second_deal - 1),
        ("Previous round", move_ends[0]),
    ):
        watcher.button(press).click()
        watcher.is_at(seq)
    for key, seq in (("End", len(events)), ("Home", 1), (".", 2), ("ArrowRight", move_ends[0])):
        page.keyboard.press(key)
        watcher.is_at(seq)

    page.get_by_role("tab", name="Moves").click()
    for label, found in {
        "Catches": seqs(events, "seat_caught"),
        "Challenges": seqs(events, "challenge_decided"),
        "Takeovers": seqs(events, "seat_left", "seat_returned"),
        "Reshuffles": seqs(events, "pile_reshuffled"),
        "Timeouts": [event["seq"] for event in events if event["data"].get("by") == "timer"],
    }.items():
        page.keyboard.press("Home")
        watcher.button(f"{label} {len(found)}").click()
        watcher.is_at(found[0])
    expect(watcher.caption).to_contain_text("Time ran out")
    watcher.button("Next in this list").click()
    watcher.is_at(found[1])
    page.locator(".log-row").first.click()
    watcher.is_at(found[0])

    if size == "phone":
        watcher.button("Chart").click()
    watcher.button("Scores").click()
    chart = page.get_by_role("img", name="Each seat’s score, over the match")
    chart.click(position={"x": chart.bounding_box()["width"] * 0.75, "y": 20})
    assert int(watcher.slider.input_value()) == pytest.approx(len(events) * 0.75, abs=5)

    watcher.slider.fill("2")
    page.get_by_role("combobox", name="Speed").select_option("16")
    watcher.button("Play").click()
    expect(watcher.slider).to_have_value(re.compile(r"\d\d"))
    watcher.button("Pause").click()
    assert requests == []

    watcher.slider.fill("2")
    watcher.viewpoint.select_option(label="Spectator")
    watcher.sees_hands(0)
    watcher.viewpoint.select_option(label=f"As {RIVALS_NAME}")
    watcher.sees_hands(1)
    expect(page.locator(".stage .hand-card").last).to_be_in_viewport(ratio=1)
    expect(page).to_have_url(f"{live.url}/replays/{match}?at=2&seat=1")
    page.reload()
    watcher.button("Raw event").click()
    raw = json.loads(watcher.dialog.locator("pre").inner_text())
    assert raw["data"]["hands"] == [None, events[1]["data"]["hands"][1], None]
    watcher.button("Close").click()

    watcher.button("Verified").click()
    expect(watcher.dialog).to_contain_text(f"All {len(events):,} events follow one another")
    expect(watcher.dialog).to_contain_text("does not prove that the service chose the seed blindly")
    for width in (page.viewport_size["width"], 320):
        page.set_viewport_size({"width": width, "height": 640})
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")


def test_an_export_opens_again_and_an_altered_one_stops_where_it_fails(
    live, new_page, axe, played, tmp_path
):
    match, _ada, events = played
    watcher = Watcher(new_page("phone", expected="400"), live.url).open(match)
    page, file = watcher.page, tmp_path / "match.json"
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    download.value.save_as(file)

    picker = watcher.open("").page.get_by_label("Choose a file")
    picker.set_input_files({"name": "notes.json", "mimeType": "text/plain", "buffer": b"hello"})
    expect(page.locator(".error")).to_contain_text("notes.json cannot be replayed. The file is not")
    axe(page)
    picker.set_input_files(file)
    expect(watcher.button("Verified")).to_be_visible()
    expect(watcher.slider).to_have_attribute("max", str(len(events)))
    export = json.loads(file.read_text())
    export["events"][39]["data"]["v"] = 2
    file.write_text(json.dumps(export))
    watcher.viewpoint.select_option(label="As Seat 2")  # of the file as it was when opened
    watcher.sees_hands(1)
    expect(watcher.slider).to_have_attribute("max", str(len(events)))

    page.get_by_role("link", name="Open another file").click()
    picker.set_input_files(file)
    watcher.button("Check failed").click()
    expect(watcher.dialog).to_contain_text("Event 40: It does not match its hash")
    watcher.button("Go to the last sound event").click()
    watcher.is_at(39)

    end = offline.play([lambda view: view["legal"][0], "smart"], "ono", seed="07" * 32, save=file)
    page.get_by_role("link", name="Open another file").click()
    picker.set_input_files(file)
    expect(watcher.slider).to_have_attribute("max", str(end["version"]))
    expect(watcher.button("Unsigned")).to_be_visible()
    expect(page.locator(".check-failure")).to_be_hidden()
    watcher.button("Unsigned").click()
    expect(watcher.dialog).to_contain_text("it is no proof that the match was played")


def test_a_running_match_is_followed_until_it_opens(live_api, new_page):
    ada = live_api.guest("Ada")
    match = ada.start(seats=[HUMAN, BOT], deck=QUICK_DECK, options={"target_score": 0})
    watcher = Watcher(new_page(), live_api.url, ada).open(f"{match['id']}?seat=all")
    expect(watcher.button("Running")).to_be_visible()
    expect(watcher.page.get_by_role("alert")).to_contain_text("cannot see this match from the seat")
    expect(watcher.viewpoint.locator("option")).to_have_text(["As Ada", "Spectator"])
    expect(watcher.button("Play on from here")).to_have_count(0)
    watcher.sees_hands(1)

    while match["status"] == "playing":
        match = ok(ada.move(match, match))["view"]

    expect(watcher.button("Verified")).to_be_visible()
    watcher.page.keyboard.press("End")
    expect(watcher.caption).to_contain_text("Ada won the match")
    watcher.viewpoint.select_option(label="All hands")
    expect(watcher.page.locator(".stage .mini-hand .card")).to_have_count(7)


def test_a_sealed_match_and_a_missing_one_say_so(live_api, new_page):
    daily = ok(live_api.guest("Ada").post("/daily/today/matches"), 201)
    watcher = Watcher(new_page("phone", expected="40[34]"), live_api.url)
    for path, heading in (
        (daily["id"], "Sealed until the day ends"),
        (f"compare?a={daily['id']}&b={daily['id']}", "Sealed until the day ends"),
        (uuid.uuid4(), "There is no such match"),
        ("compare?a=1", "Choose two attempts"),
    ):
        expect(watcher.open(path).page.get_by_role("heading")).to_have_text(heading)


@pytest.mark.parametrize("size", ["phone"])
def test_a_player_raises_a_dispute_and_reads_the_ruling(live_db, new_page, size, axe, played):
    match, ada, events = played
    caught, reason = seqs(events, "seat_caught")[0], f"I called <i>in time</i> on my {size}."
    watcher = Watcher(new_page(size), live_db.url, ada).open(f"{match}?at={caught}")
    watcher.button("Dispute").click()
    watcher.dialog.get_by_label("What went wrong?").press_sequentially("r ?")  # not shortcuts here
    watcher.dialog.get_by_label("What went wrong?").fill(reason)
    watcher.button("Raise the dispute").click()
    row = watcher.page.get_by_role("listitem").filter(has_text=reason)
    expect(row).to_contain_text("Waiting for an admin.")
    axe(watcher.page)

    dispute = Dispute.objects.get(match_id=match, case__seq=caught, seat=0, reason=reason)
    rule(dispute.id, Staff(staff_member(f"viewer-{size}")), "dismissed", "It came late.")
    for tab in ("Moves", "Match"):
        watcher.page.get_by_role("tab", name=tab).click()
    expect(row).to_contain_text(re.compile("An admin dismissed it, .* It came late."))
    expect(row.locator(".chip")).to_have_text("dismissed")
    watcher.page.keyboard.press("Home")
    row.get_by_role("button", name=f"Event {caught}").click()
    watcher.is_at(caught)
