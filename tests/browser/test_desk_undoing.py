"""Two moderators at work at once, and a wrong ban and a wrong batch of voids put right."""

from playwright.sync_api import expect

from desk.cheating import planting
from desk.shared import paging
from finalcard.players.tokens import issue_token
from tests.browser import test_table_evening
from tests.browser.test_desk import fits_its_window
from tests.browser.test_desk_acts import unique
from tests.desk import cases
from tests.support.client import Api, eventually
from tests.support.rooms import open_room, say

browse = test_table_evening.browse
QUEUE = "/admin/desk/case/"


def appeal(sitter, reason):
    sitter.button("Appeal").first.click()
    sitter.page.get_by_label("Why was it wrong?").fill(reason)
    sitter.button("Send the appeal").dblclick()
    expect(sitter.page.get_by_text("Your appeal is with the admins.")).to_be_visible()


def test_two_moderators_and_a_wrong_ban_that_is_appealed(live_api, admin_page, browse, axe):
    ada, bo = live_api.guest(name := unique("Ada")), live_api.guest("Bo")
    room = open_room(ada, bo)
    said = say(ada, room, "I will destroy you at cards")
    cases.report(bo, "A threat!", room=room.removeprefix("/rooms/"), seq=said["seq"])
    cases.report(bo, "And her name.", player=ada.player["id"])
    hasty, careful = admin_page("phone"), admin_page("desktop")
    queue = f"{live_api.url}{QUEUE}?about={ada.player['id']}"
    message = f"Reported message by {name}"

    hasty.goto(queue)
    hasty.get_by_role("link", name=message).click()
    acting = hasty.get_by_role("region", name="Act on")
    acting.get_by_role("radio", name="Ban").check()
    acting.get_by_label("Reason").fill("Threats.")
    careful.goto(queue)
    expect(careful.locator(".queued", has_text=message)).to_contain_text("has it open")
    axe(careful)
    careful.get_by_role("link", name=message).click()
    expect(careful.get_by_text("also open on the screen of")).to_be_visible()
    ruling = careful.get_by_role("region", name="Ruling")
    ruling.get_by_label("Dismiss").check()
    ruling.get_by_label("Reason").fill("It is about cards.")
    careful.get_by_role("button", name="Record the ruling").click()
    expect(careful.get_by_role("heading", name=f"Reported player: {name}")).to_be_visible()

    acting.get_by_role("button", name="Act").click()
    expect(hasty.get_by_role("alert")).to_be_in_viewport()
    expect(hasty.get_by_role("alert")).to_contain_text("case dismissed")
    assert ada.read("/me") and fits_its_window(hasty)
    acting.get_by_role("button", name="Act").click()  # all the same, and with what they typed
    expect(hasty.get_by_text(f"{name}: banned until")).to_be_visible()

    banned = browse(ada, "", expected="status of 403")
    appeal(banned, "It was only banter.")
    expect(banned.page.get_by_text("Appeal against your ban Waiting")).to_be_visible()
    expect(banned.button("Appeal")).to_have_count(0)
    axe(banned.page)
    assert fits_its_window(banned.page)
    careful.goto(f"{queue}&kind=appeal")
    careful.get_by_role("link", name=f"Appeal by {name} against a ban").click()
    expect(careful.locator(".case-top")).to_contain_text("It was only banter.")
    expect(careful.locator(".is-reported")).to_contain_text("destroy you at cards")
    expect(ruling).to_contain_text(f"back to room {room[-5:]} as its host")
    axe(careful)
    ruling.get_by_label("Uphold, and lift the ban").check()
    ruling.get_by_label("Reason").fill("We are sorry.")
    careful.get_by_role("button", name="Record the ruling").click()
    expect(careful.get_by_text("upheld, and the ban lifted")).to_be_visible()

    banned.press("Check again")
    expect(banned.page.locator(".new-rulings")).to_contain_text("appeal was upheldWe are sorry.")
    assert bo.read(room)["host"] == ada.player["id"]


def test_a_wrong_batch_of_voids_is_appealed_and_undone(live_api, admin_page, browse, axe):
    farm = planting.farmed_account(name := unique("Honest"), matches=3)
    player = Api(live_api.url, token=issue_token(farm.cheat))
    for _ in range(paging.PAGE_SIZE - 1):  # so that their wins are on two pages
        player.post(f"/matches/{player.start()['id']}/resign")
    wins = player.read("/me")["record"]["wins"]
    page = admin_page("desktop")
    page.goto(f"{live_api.url}/admin/desk/auditedplayer/{farm.cheat.id}/")

    page.locator("[name=match][type=checkbox]").last.check()
    page.get_by_role("link", name="Next page").click()
    page.get_by_role("button", name="Tick all on this page").click()
    expect(page.get_by_text("3 ticked, 1 of them on other pages")).to_be_visible()
    page.get_by_role("button", name="See what voiding the ticked would change").click()
    page.get_by_label("Reason").fill("Farmed.")
    page.get_by_role("button", name="Void 3 matches").click()
    expect(page.get_by_role("heading", name="Voided 3 matches.")).to_be_visible()
    assert (wins, player.read("/me")["record"]["wins"]) == (3, 0)

    wronged = browse(player, "")
    appeal(wronged, "My rival is just bad.")
    page.goto(f"{live_api.url}{QUEUE}?about={farm.cheat.id}")
    page.get_by_role("link", name=f"Appeal by {name} against a void").click()
    page.get_by_role("link", name="batch to void 3 matches").click()
    expect(page.get_by_text("It also answers 1 open appeal.")).to_be_visible()
    axe(page)
    page.get_by_label("Reason").fill("They were honest wins.")
    page.get_by_role("button", name="Reinstate 3 matches").click()
    expect(page.get_by_role("heading", name="Reinstated 3 matches.")).to_be_visible()
    page.get_by_role("link", name=name, exact=True).click()
    expect(page.locator("[name=match]:checked")).to_have_count(0)

    assert player.read("/me")["record"]["wins"] == 3
    wronged.open("record")
    expect(
        wronged.page.get_by_text("Appeal against the void of a match Match reinstated")
    ).to_be_visible()
    eventually(lambda: len(player.read(f"/matches/{farm.matches[0]}/ledger")["leaves"]) == 3)
    wronged.page.goto(f"{live_api.url}/replays/{farm.matches[0]}/proof")
    expect(wronged.page.get_by_text("No check found anything wrong")).to_be_visible()
    expect(wronged.page.get_by_text("later reinstated it")).to_be_visible()
