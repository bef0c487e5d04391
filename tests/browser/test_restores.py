"""A table, a replay and a lobby that are open while the service goes back to a backup."""

from contextlib import contextmanager
from uuid import UUID

from django.db import transaction
from playwright.sync_api import expect

from finalcard.common import db
from finalcard.engine.commands import Move
from finalcard.matches import playing, snapshots
from finalcard.matches.models import Event
from finalcard.rooms.models import Room
from tests.browser.sitting import HARMLESS, UNSTOPPABLE, Sitter
from tests.browser.test_table_rooms import open_room, say
from tests.support.client import Api, ok

DECK = f"{UNSTOPPABLE} {HARMLESS} gold-9"


@contextmanager
def restoring(page):
    page.context.set_offline(True)
    expect(page.locator("#connection")).not_to_be_empty()
    with transaction.atomic():
        db.query("SET LOCAL session_replication_role = replica")  # logs are append-only
        yield
    page.context.set_offline(False)


def test_a_table_and_its_replay_go_back_with_the_service(new_page, live_db):
    ada = Sitter(new_page("phone", expected="ERR_INTERNET_DISCONNECTED"), live_db.url).start(DECK)
    match, me = UUID(ada.match_id), UUID(ada.api("me")["id"])
    saved = ada.api(f"matches/{match}")["version"]

    def put_back():
        Event.objects.filter(match_id=match, seq__gt=saved).delete()
        snapshots.rebuild(match)

    ada.play("gold-skip", "gold-skip")
    with restoring(ada.page):
        put_back()
    expect(ada.page.locator("#toast")).to_contain_text("restored from a backup")
    expect(ada.hand).to_have_count(7)
    ada.ready().play("gold-reverse")
    expect(ada.hand).to_have_count(6)

    # This time the match has gone on by another way, to beyond where the page had got.
    viewer = new_page(storage_state=ada.page.context.storage_state())
    viewer.goto(f"{live_db.url}/replays/{match}?at=end")
    expect(viewer.locator("body")).to_contain_text("Gold Reverse")
    with viewer.expect_event("load"), restoring(ada.page):
        put_back()
        for _both in range(2):
            playing.send_command(match, me, Move("play", "gold-skip"))
    expect(ada.hand).to_have_count(5)
    ada.ready().press("Moves")
    expect(ada.page.locator(".moves li", has_text="You played")).to_contain_text(["Gold Skip"] * 2)
    expect(ada.page.locator(".moves")).not_to_contain_text("Gold Reverse")


def test_so_does_a_lobby(new_page, live_db):
    ada, link = open_room(new_page(expected="ERR_INTERNET_DISCONNECTED"), live_db.url)
    room = Room.objects.get(code=link.rpartition("/")[2])
    for line in ("Lost", "Lost too"):
        say(ada, line)
    expect(ada.page.locator(".said span")).to_have_count(2)

    with restoring(ada.page):
        room.events.filter(seq__gt=room.version).delete()
        room.save()

    expect(ada.page.locator(".said span")).to_have_count(0)
    ok(Api(live_db.url).guest("Sam").post(f"/rooms/{room.code}/join"))
    expect(ada.page.locator(".rows strong")).to_contain_text(["Ada", "Sam"])
