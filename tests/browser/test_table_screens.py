"""The screens around the game: accounts, records, the Daily Match, choices, help and settings."""

import secrets
from datetime import date, timedelta

from playwright.sync_api import expect

from tests.browser.sitting import HARMLESS, UNSTOPPABLE, Sitter
from tests.support.client import BOT, HUMAN, Api, eventually, ok

PASSWORD, NEW_PASSWORD = "violet skips twice", "ocean draws four"


def submit(sitter, action, **fields):
    form = sitter.page.locator("form", has=sitter.button(action))
    for name, value in fields.items():
        form.locator(f'[name="{name}"]').fill(value)
    sitter.press(action)


def test_a_guest_signs_up_keeps_their_history_and_is_erased_in_the_end(new_page, live, axe):
    name = f"ada{secrets.token_hex(4)}"
    page = new_page("phone", expected=r"status of 40[01] .*/(accounts|tokens)\)")
    ada = Sitter(page, live.url).start(f"{UNSTOPPABLE} {HARMLESS} gold-9")
    match = ada.match_id

    ada.open("account")
    submit(ada, "Sign up", username=name, password="short")
    expect(page.get_by_text("This password is too short.")).to_be_visible()
    axe(page)
    submit(ada, "Sign up", password=PASSWORD)
    ada.press("I have saved it")
    page.get_by_role("link", name="Record").click()
    expect(page.get_by_role("heading", name=name)).to_be_visible()
    expect(page.get_by_role("link", name="Continue")).to_have_attribute("href", f"#/match/{match}")
    challenges = [challenge["title"] for challenge in ada.api("me/challenges")["results"]]
    expect(page.locator(".challenge strong")).to_have_text(challenges)
    axe(page)

    ada.open("account")
    submit(ada, "Change password", current_password=PASSWORD, new_password=NEW_PASSWORD)
    expect(page.get_by_text("Password changed.")).to_be_visible()
    expect(page.get_by_label("Current password")).to_be_empty()
    ada.press("Sign out")
    page.get_by_role("link", name="Sign in").click()
    submit(ada, "Sign in", username=name, password=PASSWORD)
    expect(page.get_by_text("The username or the password is wrong.")).to_be_visible()
    submit(ada, "Sign in", password=NEW_PASSWORD)

    page.get_by_role("link", name=name).click()
    ada.button("Erase my data").click()
    ada.press("Erase for good")
    expect(page.get_by_text("Your data has been erased.")).to_be_visible()
    assert page.evaluate("localStorage.getItem('finalcard.token')") is None


def test_the_last_choice_is_dealt_and_remembered(new_page, live, axe):
    ada = Sitter(new_page("phone"), live.url).open("bots")
    page = ada.page
    ada.choose("Rule set", "Scuffed")
    ada.choose("Rivals", "5")
    ada.choose("Bot level", "Easy")
    page.get_by_role("switch", name="Teams").check()
    ada.choose("Rivals", "6")
    expect(page.get_by_role("switch", name="Teams")).not_to_be_checked()
    page.get_by_role("switch", name="Stacking").check()
    axe(page)
    ada.press("Deal")
    expect(ada.hand.first).to_be_visible()
    view = ada.api(f"matches/{ada.match_id}")
    assert [seat.get("level") for seat in view["seats"]] == [None] + ["casual"] * 6
    assert (view["ruleset"], view["options"]["stacking"]) == ("scuffed", True)

    ada.press("Menu")
    page.get_by_role("link", name="Home").click()
    expect(page.get_by_text("Scuffed against 6 Easy bots")).to_be_visible()
    axe(page)


def test_help_follows_the_rule_set_and_settings_outlast_a_reload(new_page, live, axe):
    ada = Sitter(new_page(), live.url).open("help")
    page = ada.page
    expect(page.get_by_text("The first to 500 points wins")).to_be_visible()
    ada.choose("Rule set", "ONO")
    expect(page.get_by_text("The call is made for you")).to_be_visible()
    axe(page)

    ada.open("settings")
    page.get_by_role("switch", name="Classic colours").check()
    page.get_by_role("switch", name="Sound").uncheck()
    response = page.reload()
    expect(page.get_by_role("switch", name="Classic colours")).to_be_checked()
    expect(page.get_by_role("switch", name="Sound")).not_to_be_checked()
    axe(page)
    policy = response.headers["content-security-policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


def test_a_finished_match_shows_in_the_record_and_on_the_leaderboard(new_page, live, live_api, axe):
    account = {"username": f"sam{secrets.token_hex(4)}", "password": PASSWORD}
    with Api(live.url, **ok(live_api.post("/accounts", json=account), 201)) as sam:
        match = sam.start(ruleset="ono", seats=[HUMAN, BOT])
        while (view := sam.view(match))["status"] == "playing":
            if view["legal"]:
                ok(sam.move(match, view))
            else:
                sam.events(match, after=view["version"], wait=30)
        line = eventually(lambda: sam.read("/leaderboard", ruleset="ono")["me"])
    page = new_page()
    page.add_init_script(f"localStorage.setItem('finalcard.token', '{sam.token}')")
    sitter = Sitter(page, live.url).open("record")
    expect(page.locator(".totals dd").first).to_have_text("1")
    entry = page.get_by_role("listitem").filter(has=page.get_by_role("link", name="Replay"))
    expect(entry).to_contain_text("Won" if view["winners"] == [0] else "Lost")

    sitter.open("leaderboard")
    sitter.choose("Rank by", "Points")
    expect(page.locator(".is-me .figure")).to_have_text(f"{line['points']}points")
    axe(page)
    sitter.choose("Rule set", "Scuffed")
    expect(page.locator(".is-me")).to_have_count(0)


def test_today_s_attempt_resumes_and_a_past_day_is_practice(new_page, live, axe):
    ada = Sitter(new_page("phone"), live.url).open("daily")
    page = ada.page
    ada.press("Play today’s match")
    expect(ada.hand.first).to_be_visible()
    ranked = ada.api(f"matches/{ada.match_id}")
    assert not ranked["practice"]
    page.go_back()
    expect(ada.button("Resume your attempt")).to_be_visible()
    axe(page)

    past = date.fromisoformat(ranked["daily"]).replace(day=1) - timedelta(days=1)
    ada.press("Earlier month")
    page.get_by_role("link", name=f"{past.day} {past:%B %Y}").click()
    ada.press("Play as practice")
    expect(ada.hand.first).to_be_visible()
    practice = ada.api(f"matches/{ada.match_id}")
    assert (practice["daily"], practice["practice"]) == (past.isoformat(), True)
