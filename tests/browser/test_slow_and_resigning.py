"""Slow tables, resigning, tokens for other apps, and who is behind a name."""

import re
from uuid import uuid4

from playwright.sync_api import expect

from tests.browser.seating import seated, signed_in
from tests.browser.sitting import Sitter
from tests.records.tables import credentials
from tests.support import rooms
from tests.support.client import Api, eventually, ok, problem


def account(live_api, stem):
    made = live_api.post("/accounts", json=credentials(f"{stem}{uuid4().hex[:6]}"))
    return Api(live_api.url, **ok(made, 201))


def test_a_slow_table_is_chosen_in_the_lobby_and_calls_from_home(live, live_api, new_page, axe):
    ada, bo = live_api.guest("Ada"), live_api.guest("Bo")
    room = rooms.open_room(ada, bo, size=2, options={"turn_seconds": 30})
    host = Sitter(signed_in(new_page("phone"), ada), live.url)
    page = host.page
    host.open(f"room/{room[-5:]}")

    page.get_by_label("Seconds for a turn").fill("7")
    page.keyboard.press("Enter")
    host.ready().choose("Forfeit after missed turns", "3")
    eventually(lambda: bo.read(room)["options"]["forfeit_after"] == 3)
    assert bo.read(room)["options"]["turn_seconds"] == 7
    host.choose("Slow table", "3 d")
    expect(page.get_by_role("group", name="Turn timer").get_by_label("Off")).to_be_checked()
    eventually(lambda: bo.read(room)["options"]["turn_hours"] == 72)
    match = rooms.start(ada, room)
    expect(page.locator(".fact-clock")).to_have_text(re.compile(r"^(3 d|2 d 23 h)$"))

    def hand_the_turn_to(wanted, other):
        while (view := other.view(match))["turn"] == view["seat"]:
            ok(other.move(match, view))
        assert wanted.view(match)["legal"]

    hand_the_turn_to(bo, ada)
    expect(page.locator(".prompt")).to_contain_text("Bo has until")
    host.open()
    expect(page.get_by_role("heading", name="Still playing")).to_be_visible()
    expect(page.get_by_role("heading", name="Your turn")).to_have_count(0)
    expect(page.locator(".summons")).to_be_empty()

    hand_the_turn_to(ada, bo)
    waiting = page.locator(".running", has=page.get_by_role("heading", name="Your turn"))
    expect(waiting).to_contain_text(re.compile("Waiting for you until.*Against Bo"))
    expect(page.locator(".summons")).to_be_empty()
    axe(page)
    waiting.get_by_role("link", name="Play").click()
    expect(page.locator(".prompt")).to_contain_text("Your turn, until")


def test_resigning_alone_ends_the_match(live, new_page):
    ada = Sitter(new_page("phone"), live.url).open("bots")
    ada.choose("Slow table", "8 h")
    ada.press("Deal")
    expect(ada.page.locator(".fact-clock")).to_have_text(re.compile(r"^(8 h|7 h 59 min)$"))

    ada.press("Menu")
    ada.press("Resign")
    expect(ada.page.get_by_role("dialog")).to_contain_text("ends now. It counts as a loss")
    ada.press("Resign")

    expect(ada.page.get_by_role("heading", name="You resigned")).to_be_visible()
    assert ada.api(f"matches/{ada.match_id}")["status"] == "abandoned"
    ada.open("record")
    expect(ada.page.locator(".rows li", has_text="Resigned")).to_contain_text("Lost")


def test_a_guest_cannot_pass_for_an_account_and_a_resigned_seat_is_gone(
    live, live_api, new_page, size, axe
):
    real, program = account(live_api, "Ada"), account(live_api, "Hal")
    ok(program.patch("/me", json={"program": True}))
    name, hal = real.player["name"], program.player["name"]
    impostor = live_api.guest(name)
    room = rooms.open_room(impostor, real, program, size=3, options={"turn_hours": 24})
    sitter = Sitter(signed_in(new_page(size), impostor), live.url).open(f"room/{room[-5:]}")
    page, marks = sitter.page, [f"@{name}", f"@{hal}", "Program"]

    expect(page.locator(".member .tag")).to_have_text(marks)
    match = rooms.start(impostor, room)
    own, theirs = (
        page.locator(f'.seat[data-seat="{one.view(match)["seat"]}"]') for one in (impostor, real)
    )
    expect(theirs.get_by_role("img", name=f"Account @{name}")).to_be_visible()
    expect(page.get_by_role("img", name=f"Program, Account @{hal}")).to_be_visible()
    expect(own.locator(".seat-mark")).to_have_count(0)
    sitter.press("Menu")
    expect(page.get_by_role("list", name="At the table")).to_contain_text(f"{name} · Guest")
    axe(page)

    sitter.press("Resign")
    expect(page.get_by_role("dialog")).to_contain_text("the others play on, and you cannot come")
    sitter.press("Resign")
    expect(page.get_by_role("heading", name="Your room")).to_be_visible()
    seated(sitter, impostor, match)
    expect(page.locator(".prompt")).to_contain_text("You have given up")
    expect(own).to_contain_text("Resigned")
    expect(sitter.button("Take it back")).to_be_hidden()
    expect(sitter.button("Draw")).to_be_hidden()

    sitter.open("record")
    expect(page.get_by_role("link", name="Watch")).to_be_visible()
    assert sorted(page.locator(".rows .tag").all_inner_texts()) == sorted(marks)
    page.goto(f"{live.url}/replays/{match['id']}")
    expect(page.locator(".subtitle .tag")).to_have_count(3)


def test_a_token_is_made_shown_once_and_revoked(live, live_api, new_page, axe):
    ada = Sitter(signed_in(new_page("phone"), live_api.guest("Ada")), live.url).open("account")
    page, name = ada.page, "<b>My bot</b>"

    page.get_by_label("What it is for").fill(name)
    ada.choose("It may", "Read and play")
    ada.press("Make a token")
    bot = Api(live.url, page.get_by_label("Token", exact=True).input_value())
    ada.press("Done")
    page.reload()

    expect(page.get_by_role("list", name="Your tokens")).to_contain_text(f"{name}Read and play")
    assert bot.token not in page.content()
    assert bot.start()["seats"][0]["name"] == "Ada"
    axe(page)
    ada.tap(ada.button(f"Revoke {name}"))
    ada.press("Revoke")
    expect(page.get_by_role("list", name="Your tokens")).to_be_hidden()
    problem(bot.get("/me"), 401, "unauthenticated")


def test_the_leaderboard_keeps_programs_apart(live, live_api, new_page):
    program = account(live_api, "Hal")
    ok(program.patch("/me", json={"program": True}))
    ok(program.post(f"/matches/{program.start()['id']}/resign"))
    eventually(lambda: program.read("/leaderboard", programs=True)["me"])
    page = Sitter(signed_in(new_page("phone"), program), live.url).open("leaderboard").page

    switch = page.get_by_role("switch", name="Programs")
    expect(switch).to_be_visible()
    expect(page.locator(".ranked.is-me")).to_have_count(0)
    switch.check()
    expect(page.locator(".ranked.is-me")).to_contain_text("Program")
