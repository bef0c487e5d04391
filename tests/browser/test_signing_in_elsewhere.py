"""The example page signs in from another origin and plays; an app's player is claimed."""

import re
import secrets
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.seating import holding
from tests.browser.sitting import Sitter
from tests.browser.test_account_truth import credentials, lose_answers, sees
from tests.browser.test_recovery import save_code
from tests.browser.test_table_screens import submit
from tests.support import guide
from tests.support.apps import AppApi
from tests.support.client import ok
from tests.support.matches import QUICK_DECK

PROVOKED = "status of 40[14]|ERR_CONNECTION_RESET"
EXAMPLE = (Path(__file__).parents[2] / "examples/sign-in.html").read_text("utf-8")


@contextmanager
def serving(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def test_the_docs_show_the_example_as_it_is():
    assert guide.program("js", guide.GUIDE.parent / "oauth.md").strip() in EXAMPLE
    assert "finishSigningIn" in guide.program("js", guide.GUIDE.parent / "oauth.md")


def test_the_example_signs_in_plays_and_is_revoked(live, live_api, new_page, axe, tmp_path):
    account = credentials()
    ok(live_api.post("/accounts", json=account), 201)
    (tmp_path / "index.html").write_text(EXAMPLE.replace("http://127.0.0.1:8000", live.url))
    page = new_page("phone", expected=PROVOKED)
    sitter = Sitter(page, live.url).rig(" ".join(QUICK_DECK))
    with serving(tmp_path) as host:
        page.goto(f"http://{host}/")
        sitter.button("Sign in with Final Card").click()
        sees(sitter, host)
        sees(sitter, "It calls itself “Pocket cards”. Nobody has checked that.")
        axe(page)
        sitter.button("Cancel").click()
        sees(sitter, "You did not allow it.")

        sitter.button("Sign in with Final Card").click()
        page.get_by_role("link", name="Sign in").click()
        submit(sitter.ready(), "Sign in", **account)
        sees(sitter, f"You are signed in as {account['username']}.")
        sitter.button("Allow").click()
        sees(sitter, f"Hello, {account['username']}.")
        assert page.url == f"http://{host}/"

        sitter.button("Play").click()
        for _card in range(7):
            page.get_by_role("button", name=re.compile("^Play "), disabled=False).first.click()
        expect(sitter.button("Play again")).to_be_visible()

        sitter.open("account").press(f"Revoke {host} (Pocket cards)")
        sitter.press("Revoke")
        assert [m["outcome"] for m in sitter.api("me/matches")["results"]] == ["win"]
        page.goto(f"http://{host}/")
        sees(sitter, "has been revoked")

        page.goto(live.url).finished()
        page.evaluate("localStorage.clear()")
        page.goto(f"http://{host}/")
        sitter.button("Sign in with Final Card").click()
        page.get_by_label("Your name").fill("<b>Grace")
        sitter.button("Allow").click()
        sees(sitter, "Hello, <b>Grace.")


def test_a_claim_on_somebody_elses_device_survives_a_lost_answer(live_db, live_api, new_page, axe):
    app = AppApi.create(f"Chat {secrets.token_hex(3)}", url=live_db.url)
    cy, account = app.acting_for("cy"), credentials()
    url = ok(app.post("/app/players/cy/claim"), 201)["url"]
    guest = live_api.guest()
    guest.start()
    storage = holding(guest.token, live_db.url)
    phone = Sitter(new_page("phone", expected=PROVOKED, storage_state=storage), live_db.url)
    phone.page.goto(url)
    sees(phone, f"You play as Cy in {app.app.name}.")
    sees(phone, "This device is playing as Ada.")
    axe(phone.page)
    lose_answers(phone, "POST", "claims")

    submit(phone.ready(), "Sign up", **account)
    phone.press("Sign in anyway")
    guests_code = save_code(phone)
    assert save_code(phone.ready()) != guests_code

    sees(phone, f"Welcome, {account['username']}.")
    assert phone.api("me") == cy.read("/me")
    phone.open("account").press(f"Revoke {app.app.name}")
    sees(phone, "will take you for a new player")
    phone.press("Revoke")
    assert cy.get("/me").status_code == 404
    phone.page.goto(url)
    sees(phone, "This link has been used")
