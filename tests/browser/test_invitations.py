"""Invitations, blocks and notifications, as two people meet them."""

import json
from types import SimpleNamespace
from uuid import uuid4

from playwright.sync_api import expect

from tests.browser.seating import holding
from tests.browser.sitting import Sitter
from tests.push.browsers import Browser
from tests.records.tables import credentials
from tests.support.client import Api, eventually, ok
from tests.support.rooms import open_room, start

# The real one would call the browser maker's push service.
PUSH_MANAGER = """{
    const made = (json) => json && {
        endpoint: json.endpoint,
        toJSON: () => json,
        unsubscribe: async () => sessionStorage.removeItem("subscription"),
    };
    PushManager.prototype.getSubscription = async () =>
        made(JSON.parse(sessionStorage.getItem("subscription")));
    PushManager.prototype.subscribe = function () {
        sessionStorage.setItem("subscription", JSON.stringify(SUBSCRIPTION));
        return this.getSubscription();
    };
    Object.defineProperty(Notification, "permission", { get: () => "granted" });
    Notification.requestPermission = async () => "granted";
}"""


# A headless browser shows no notification, and only a real tap may bring a window forward.
PUSHED_AND_TAPPED = """async (message) => {
    const fire = (event) => new Promise((done) => {
        event.waitUntil = done;
        dispatchEvent(event);
    });
    let shown;
    registration.showNotification = async (title, options) => (shown = { title, ...options });
    WindowClient.prototype.focus = async () => {};
    await fire(new PushEvent("push", { data: JSON.stringify(message) }));
    const notification = { data: shown.data, close() {} };
    await fire(Object.assign(new Event("notificationclick"), { notification }));
    return [shown.title, shown.body, await caches.keys()];
}"""


def account(live_api, name):
    made = live_api.post("/accounts", json=credentials(f"{name}-{uuid4().hex[:6]}"))
    return Api(live_api.url, **ok(made, 201))


def sitter(new_page, player, size):
    return Sitter(new_page(size, storage_state=holding(player.token, player.url)), player.url)


def test_two_people_invite_play_decline_block_and_unblock(live_api, new_page, axe):
    one, two = account(live_api, "Ada"), account(live_api, "Bob")
    ada_name, bob_name = one.player["name"], two.player["name"]
    ada, bob = sitter(new_page, one, "desktop"), sitter(new_page, two, "phone")
    room = open_room(one, size=2)
    ada.open(f"room/{room[-5:]}").page.get_by_label("Invite an account").fill(f"@{bob_name}")
    ada.press("Invite")
    expect(ada.page.locator("#toast")).to_have_text(f"Invitation sent to {bob_name}.")

    bob.open("help").page.get_by_role("link", name=f"Open the invitation from {ada_name}").click()
    bob.press("Join the room")
    expect(ada.page.get_by_label("Invite an account")).to_be_hidden()
    match = start(one, room)
    expect(ada.hand.first).to_be_visible()
    expect(bob.hand.first).to_be_visible()
    ok(two.post(f"/matches/{match['id']}/resign"))

    ada.press("Invite or block")
    ada.press(f"Invite {bob_name}")
    expect(ada.page.get_by_role("heading", name="Players 1/4")).to_be_visible()
    bob.page.evaluate("location.hash = '/'")
    bob.press(f"Decline {ada_name}’s invitation")
    axe(bob.page)
    bob.press("Block")
    expect(bob.page.get_by_role("heading", name="Invitations")).to_be_hidden()

    bob.open("account").press(f"Unblock {ada_name}")
    bob.page.get_by_role("switch", name="Take invitations").uncheck()
    bob.ready()
    assert (two.read("/me/blocks")["results"], two.read("/me")["accepts_invites"]) == ([], False)

    ada.open(f"players/{two.player['id']}").press(f"Block {bob_name}")
    ada.press("Block")
    expect(ada.button(f"Invite {bob_name}")).to_be_hidden()
    assert len(one.read("/me/blocks")["results"]) == 1


def test_notifications_are_asked_for_open_their_page_and_end_with_the_player(live_api, new_page):
    player, other = live_api.guest("Ada"), account(live_api, "Bob")
    ada = sitter(new_page, player, "phone")
    page, nowhere = ada.page, SimpleNamespace(url="http://localhost:9/refused-on-connecting")
    subscription = json.dumps(Browser(nowhere).subscription)
    page.add_init_script(PUSH_MANAGER.replace("SUBSCRIPTION", subscription))
    switch = ada.open("settings").page.get_by_role("switch", name="Notify me")
    expect(switch).not_to_be_checked()
    assert page.context.service_workers == []

    switch.check()
    eventually(lambda: ada.api("me/push")["subscribed"])
    [worker] = page.context.service_workers
    message = {"title": "It is your turn", "body": "With Bob.", "url": "/#/help", "tag": "1"}
    assert worker.evaluate(PUSHED_AND_TAPPED, message) == ["It is your turn", "With Bob.", []]
    expect(page.get_by_role("heading", name="How to play", level=1)).to_be_visible()

    ada.open("recover").page.get_by_label("Recovery code").fill(other.recovery_code)
    assert page.evaluate("'subscription' in sessionStorage")
    page.keyboard.press("Enter")
    page.wait_for_function("() => !('subscription' in sessionStorage)")

    link = page.locator("link[rel=manifest]").get_attribute("href")
    for icon in page.request.get(ada.url + link).json()["icons"]:
        png = page.request.get(ada.url + icon["src"]).body()
        assert icon["sizes"] == f"{int.from_bytes(png[16:20])}x{int.from_bytes(png[20:24])}"
