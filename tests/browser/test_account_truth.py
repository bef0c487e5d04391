"""The account and record screens say only what has happened."""

import json
import re
import secrets

import pytest
from playwright.sync_api import expect

from tests.browser.seating import holding
from tests.browser.sitting import Sitter
from tests.browser.test_table_screens import PASSWORD, submit
from tests.support.client import BOT, HUMAN, Api, ok

SIGNED_OUT = "This device has been signed out."
PROVOKED = "status of 40[013]|ERR_CONNECTION_RESET"


def credentials():
    return {"username": f"ada{secrets.token_hex(4)}", "password": PASSWORD}


def saved(sitter):
    return sitter.page.evaluate("({ ...localStorage })")


def sees(sitter, words):
    expect(sitter.page.get_by_text(words)).to_be_visible()


@pytest.fixture
def device(new_page, live):
    """`device(token)` is a phone that holds this token. Its retries do not wait."""

    def open_device(token=None):
        page = new_page("phone", expected=PROVOKED, storage_state=holding(token, live.url))
        page.add_init_script(
            "{ const wait = setTimeout;"
            " setTimeout = (work, ms) => wait(work, [300, 700, 1500, 3000].includes(ms) ? 0 : ms) }"
        )
        return Sitter(page, live.url)

    return open_device


@pytest.fixture
def guest(live, live_api):
    with Api(live.url, **ok(live_api.post("/guests", json={"name": "Ada"}), 201)) as made:
        yield made


def lose_answers(sitter, method, path, most=1):
    """The service acts on these requests, but the page hears nothing."""
    lost = []

    def lose(route):
        if route.request.method != method or len(lost) >= most:
            return route.fallback()
        lost.append(route.fetch().status)
        return route.abort("connectionreset")

    sitter.page.route(f"**/api/v1/{path}", lose)
    return lost


def erase(sitter):
    sitter.button("Erase my data").click()
    sitter.press("Erase for good")


@pytest.mark.parametrize("act", [lambda ada: submit(ada, "Save name", name="Grace"), erase])
def test_a_device_that_was_signed_out_changes_nothing_and_offers_to_sign_in(
    live, guest, device, axe, act
):
    account = credentials()
    with Api(live.url, **ok(guest.post("/accounts", json=account), 201)) as laptop:
        ada = device(guest.token).open("account")
        expect(ada.button("Save name")).to_be_visible()
        assert laptop.delete("/tokens/others").status_code == 204

        act(ada)

        sees(ada, SIGNED_OUT)
        expect(ada.page.locator("#toast")).to_have_text("That was not done.")
        assert "finalcard.token" not in saved(ada)
        assert laptop.read("/me")["name"] == account["username"]
    axe(ada.page)
    submit(ada, "Sign in", **account)
    sees(ada, f"Welcome back, {account['username']}.")
    expect(ada.page.get_by_text(SIGNED_OUT)).to_be_hidden()


def test_it_becomes_a_new_guest_only_once_it_has_been_told(guest, device, axe):
    ada = device(guest.token).open()
    expect(ada.button("Play now")).to_be_visible()
    guest.delete("/tokens/current")

    ada.press("Play now")

    banner = ada.page.get_by_role("complementary", name="Signed out")
    expect(banner.get_by_role("link", name="Sign in again")).to_be_visible()
    assert "finalcard.token" not in saved(ada)
    ada.open("record").page.reload()
    sees(ada, "Your record is with your account.")
    expect(banner).to_contain_text(SIGNED_OUT)
    axe(ada.page)
    ada.open().press("Play now")
    expect(ada.hand.first).to_be_visible()
    expect(banner).to_be_hidden()


def test_another_tab_cannot_make_the_screen_act_for_somebody_else(live, live_api, guest, device):
    ada = device(guest.token).open("account")
    ada.button("Erase my data").click()
    other = ok(live_api.post("/guests", json={"name": "Bo"}), 201)

    tab = Sitter(ada.page.context.new_page(), live.url).open("help").page
    tab.evaluate("token => localStorage.setItem('finalcard.token', token)", other["token"])

    expect(ada.button("Erase for good")).to_be_hidden()
    expect(ada.page.get_by_label("Your name")).to_have_value("Bo")


@pytest.mark.parametrize(("is_guest", "losses"), [(False, 1), (True, 7)])
def test_a_sign_up_whose_answer_is_lost_is_not_called_taken(guest, device, is_guest, losses):
    ada, account = device(guest.token if is_guest else None).open("account"), credentials()
    lost = lose_answers(ada, "POST", "accounts", losses)

    submit(ada, "Sign up", **account)
    if losses > 1:
        sees(ada, "this may or may not have gone through")
        ada.press("Sign up")

    ada.press("I have saved it")
    sees(ada, f"Welcome, {account['username']}.")
    assert lost == [201] * losses
    assert ada.api("me")["username"] == account["username"]
    assert (ada.api("me")["id"] == guest.player["id"]) == is_guest


@pytest.mark.parametrize("losses", [1, 7])
def test_an_erasure_whose_answer_is_lost_is_no_error_and_leaves_no_names(guest, device, losses):
    ada = device(guest.token).open("account")
    kept = {"finalcard.pace": "0"}
    names = {"finalcard.choice.pass_and_play": json.dumps({"names": ["Byron", "Babbage"]})}
    ada.page.evaluate("items => Object.assign(localStorage, items)", kept | names)
    lost = lose_answers(ada, "DELETE", "me", losses)

    erase(ada)
    if losses > 1:
        sees(ada, "this may or may not have gone through")
        erase(ada)
        sees(ada, "has very likely happened")
    else:
        sees(ada, "Your data has been erased.")
        assert saved(ada) == kept

    assert (lost[0], guest.get("/me").status_code) == (204, 401)
    assert "Byron" not in str(saved(ada))


@pytest.mark.parametrize("button", ["Erase my data", "Sign out"])
def test_no_request_is_sent_with_a_token_that_is_being_ended(guest, live, new_page, button):
    ok(guest.post("/accounts", json=credentials()), 201)
    page = new_page(storage_state=holding(guest.token, live.url))
    ada, ended = Sitter(page, live.url).open("account"), []

    def ask_meanwhile(route):
        if route.request.method != "DELETE":
            return route.fallback()
        ended.append(answer := route.fetch())
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")  # asks for places
        return route.fulfill(response=answer)

    page.route(re.compile("/(me|tokens/current)$"), ask_meanwhile)
    erase(ada) if button == "Erase my data" else ada.press(button)

    assert [answer.status for answer in ended] == [204]
    assert saved(ada) == {}


def test_refusals_stand_by_their_fields_and_an_address_is_not_published_unasked(guest, device, axe):
    ada = device(guest.token).open("account")
    page, address = ada.page, f"{secrets.token_hex(4)}@example.com"

    submit(ada, "Save name", name="   ")
    expect(page.get_by_label("Your name")).to_have_accessible_description(
        "A name needs a visible character."
    )
    expect(page.locator("#toast")).to_be_empty()

    submit(ada, "Sign up", username="Nova", password="123")
    form = page.locator("form", has=ada.button("Sign up"))
    expect(form.get_by_label("Username")).to_be_focused()
    expect(form.get_by_label("Username")).to_have_accessible_description(
        "This username, or one that looks like it, is taken."
    )
    reasons = form.locator("label:has([type=password]) + [role=alert] p")
    expect(reasons).to_contain_text(["too short", "too common", "entirely numeric"])
    axe(page)

    form.get_by_label("Username").fill(address)
    form.get_by_label("New password").fill(PASSWORD)
    ada.button("Sign up").click()
    sees(ada, "Everyone would see it")
    ada.press("Cancel")
    assert guest.read("/me")["username"] is None
    ada.button("Sign up").click()
    ada.press("Use it anyway")
    ada.press("I have saved it")
    sees(ada, f"Welcome, {address}.")


def test_history_tells_a_partner_from_the_rivals(guest, device):
    guest.start(seats=[HUMAN, BOT])
    guest.start(seats=[BOT, HUMAN, BOT, BOT], options={"teams": True})

    rows = device(guest.token).open("record").page.locator("li:has(a) small")

    expect(rows).to_contain_text(["With Ivy, against Nova and Rex ·", "Against Nova ·"])
