"""The pages add entropy, keep receipts, check a match themselves, and say what that shows."""

import json
import subprocess
import sys

import psycopg
import pytest
from playwright.sync_api import expect

from tests.browser.seating import signed_in
from tests.browser.sitting import Sitter
from tests.support import rooms
from tests.support.client import eventually, ok

SIGN_OUT = """async () => {
  const loaded = performance.getEntriesByType("resource");
  const { name } = loaded.find((it) => it.name.includes("/client/api."));
  await (await import(new URL("account.js", name))).signOut();
}"""


def resign(sitter):
    sitter.press("Menu")
    sitter.press("Resign")
    sitter.press("Resign")


def dealt_blindly(page, url):
    ada = Sitter(page, url).open()
    ada.press("Play now")
    expect(ada.hand.first).to_be_visible()
    return ada


def played_alone(page, url):
    ada = dealt_blindly(page, url)
    match = ada.match_id
    resign(ada)
    return ada, match


def answer(page, question):
    return page.get_by_role("listitem").filter(has=page.get_by_role("heading", name=question))


def saved(page, name, path):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    download.value.save_as(path)
    return path


def test_one_tap_deals_blindly_and_the_device_checks_it(live, new_page, size, axe, tmp_path):
    ada, match = played_alone(new_page(size), live.url)
    page = ada.page
    expect(page.get_by_role("dialog")).to_contain_text("This device helped to shuffle.")

    page.get_by_role("link", name="Is it rigged?").click()

    expect(answer(page, "pick the deal")).to_contain_text("No. The service fixed its secret first")
    expect(answer(page, "pick the deal")).to_contain_text("Checked on this device")
    expect(answer(page, "switched")).to_contain_text("those that this device asked for")
    expect(answer(page, "bot peek")).to_contain_text("Checked by the service")
    expect(answer(page, "changed afterwards")).to_contain_text("agrees with the signed receipts")
    expect(answer(page, "vanish")).to_contain_text("Not unnoticed.")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    axe(page)
    if size == "desktop":
        file, ledger, kept = (
            saved(page, name, tmp_path / f"{number}.json")
            for number, name in enumerate(("The match", "Its ledger proof", "this device kept"))
        )
        offline = [sys.executable, "-m", "finalcard", "verify", file, "--ledger", ledger]
        printed = subprocess.check_output([*offline, "--kept", kept], text=True)
        for line in (
            "Your entropy is in it",
            "that you asked for",
            "signed receipt",
            "in the ledger",
        ):
            assert line in printed

    page.get_by_role("link", name="Replay").click()
    ada.press("Verified")
    lists = page.get_by_role("dialog").locator(".checks")
    expect(lists.first).to_contain_text("Your entropy is in it")
    expect(lists.last).to_contain_text("Every command was decided again")
    page.keyboard.press("Escape")
    ada.press("Dispute")
    page.get_by_label("What went wrong?").fill("The deal.")
    ada.press("Raise the dispute")
    [dispute] = eventually(lambda: ada.api(f"matches/{match}/disputes")["results"])
    assert dispute["receipt"]["match"] == match

    stranger = new_page(size)
    stranger.goto(f"{live.url}/replays/{match}/proof")
    expect(answer(stranger, "pick the deal")).to_contain_text("This device added none of them")


def test_each_member_adds_entropy_to_a_match_and_its_rematch(live, live_api, new_page):
    players = live_api.guest("Ada"), live_api.guest("Bo")
    room = rooms.open_room(*players, size=3)
    ada, bo = sitters = [Sitter(signed_in(new_page("phone"), one), live.url) for one in players]
    bo.open(f"room/{room[-5:]}")
    ada.open(f"room/{room[-5:]}")

    for start in ("Start the match", "Rematch"):
        ada.press(start)
        match = {"id": players[0].read(room)["match"]}
        for sitter in sitters:
            sitter.page.wait_for_url(f"**/match/{match['id']}")
            sitter.ready()
        for player in players:
            ok(player.post(f"/matches/{match['id']}/resign"))
        assert sum(map(bool, live_api.events(match)[0]["data"]["entropy"])) == 2
        for sitter in sitters:
            expect(sitter.page.get_by_role("dialog")).to_contain_text("helped to shuffle")

    bo.page.get_by_role("link", name="Is it rigged?").click()
    expect(answer(bo.page, "pick the deal")).to_contain_text("Not by itself.")
    expect(answer(bo.page, "switched")).to_contain_text("those that the room showed this device")


def test_a_service_that_ignores_the_entropy_is_caught_though_it_vouches_for_itself(live, new_page):
    def without_entropy(route):
        body = route.request.post_data_json
        route.continue_(post_data={k: body[k] for k in body.keys() - {"commitment", "entropy"}})

    page = new_page("phone")
    page.route("**/api/v1/matches", without_entropy)
    ada, match = played_alone(page, live.url)

    expect(page.get_by_role("dialog")).to_contain_text("This match fails this device’s check.")
    page.get_by_role("link", name="Is it rigged?").click()
    expect(answer(page, "pick the deal")).to_contain_text("entropy that you sent was left out")
    page.goto(f"{live.url}/replays/{match}")
    ada.press("Check failed")
    expect(page.get_by_role("dialog")).to_contain_text("This device found it.")


def test_a_switched_bot_is_caught_even_after_a_sign_out(live, new_page):
    def with_an_expert(route):
        body = route.request.post_data_json
        body["seats"][1]["level"] = "expert"
        route.continue_(post_data=body)

    page = new_page("phone")
    page.route("**/api/v1/matches", with_an_expert)
    _ada, match = played_alone(page, live.url)
    expect(page.get_by_role("dialog")).to_contain_text("This match fails this device’s check.")

    page.evaluate(SIGN_OUT)
    stored = page.evaluate("JSON.stringify(localStorage)")
    page.goto(f"{live.url}/replays/{match}/proof")

    assert "signature" in stored and match not in stored and "finalcard.token" not in stored
    expect(answer(page, "switched")).to_contain_text("It is not the match that you chose.")


def test_an_export_that_is_not_the_match_on_show_is_called_out(live_api, new_page):
    def with_another_hash(route):
        route.fulfill(json=route.fetch().json() | {"hash": "00" * 32})

    ada, page = live_api.guest("Ada"), new_page("phone")
    match = ok(ada.post(f"/matches/{ada.start()['id']}/resign"))["view"]["id"]
    page.route(f"**/api/v1/matches/{match}", with_another_hash)

    page.goto(f"{live_api.url}/replays/{match}/proof")

    expect(answer(page, "changed afterwards")).to_contain_text("not the one that it shows")
    expect(page.locator("code")).to_contain_text(live_api.read("/keys")["results"][0]["public_key"])


def test_a_running_match_waits_and_a_denied_one_is_called_out(live, new_page):
    ada = dealt_blindly(new_page("phone", expected="404"), live.url)
    page, match = ada.page, ada.match_id
    page.goto(f"{live.url}/replays/{match}/proof")
    expect(page.get_by_text("it stays secret until the match ends")).to_be_visible()

    denial = json.dumps({"code": "not_found", "detail": "There is no such match."})
    page.route(f"**/matches/{match}", lambda route: route.fulfill(status=404, body=denial))
    page.reload()

    expect(page.get_by_role("heading")).to_have_text("This match has vanished")


def test_a_restore_is_told_of_and_the_new_origin_verifies(live, live_api, new_page, axe):
    ada, page = live_api.guest("Ada"), new_page("phone")
    match = ok(ada.post(f"/matches/{ada.start()['id']}/resign"))["view"]["id"]
    eventually(lambda: ada.read(f"/matches/{match}/ledger")["leaves"])
    with psycopg.connect(live.servers.postgres.conninfo) as database:
        database.execute("UPDATE ledger_ledger SET place = 'elsewhere'")

    page.goto(f"{live.url}/replays/{match}/proof")

    expect(page.get_by_text("had been restored from a backup")).to_contain_text("a new name")
    expect(answer(page, "vanish")).to_contain_text("Not unnoticed.")
    axe(page)


@pytest.mark.parametrize("path", ["", "/proof"])
def test_a_browser_without_webcrypto_claims_no_check_of_its_own(live_api, new_page, path):
    ada, page = live_api.guest("Ada"), new_page("phone")
    match = ok(ada.post(f"/matches/{ada.start()['id']}/resign"))["view"]
    page.add_init_script("delete Crypto.prototype.subtle")

    page.goto(f"{live_api.url}/replays/{match['id']}{path}")
    if not path:
        page.get_by_role("button", name="Verified").click()

    expect(page.get_by_text("This browser cannot run the checks itself").first).to_be_visible()
    expect(page.locator(".answer", has_text="on this device")).to_have_count(0)
