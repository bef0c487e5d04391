"""Rooms that expire, and people who are erased."""

from datetime import timedelta
from uuid import UUID

import time_machine

from finalcard.accounts.moderation import rename_everywhere
from finalcard.common import clock
from finalcard.matches import playing
from finalcard.matches.models import Match
from finalcard.rooms import expiry
from finalcard.rooms.forgetting import forget
from finalcard.rooms.models import Member, Room, RoomEvent
from tests.support.client import ok, problem
from tests.support.rooms import batch, names, open_room, remove, say, start


def rooms_left_after(hours):
    with time_machine.travel(clock.now() + timedelta(hours=hours)):
        expiry.expire_idle_rooms()
    return {f"/rooms/{room.code}" for room in Room.objects.all()}


def last_event(room):
    return RoomEvent.objects.filter(room__code=room[-5:]).latest("seq")


def test_a_room_for_a_slow_table_waits_two_weeks(ada):
    slow, no_longer = (open_room(ada, options={"turn_hours": 24}) for _ in range(2))
    ok(ada.patch(no_longer, json={"options": {"turn_hours": 0}}))

    assert rooms_left_after(13 * 24) == {slow}
    assert rooms_left_after(15 * 24) == set()


def test_a_name_that_staff_reset_goes_from_renames_too_and_open_chats_are_told(api, ada):
    room = open_room(ada, rude := api.guest("Rudeword"))
    ok(rude.patch("/me", json={"name": "Rudeword II"}))
    assert (last_event(room).data, last_event(room).name) == ({"was": "Rudeword"}, "Rudeword II")
    ok(rude.post(f"{room}/leave"))

    rename_everywhere(UUID(rude.player["id"]), "Player", hide_username=False)

    assert "Rudeword" not in str(list(RoomEvent.objects.values()))
    assert last_event(room).type == "history_rewritten"


def test_rooms_expire_a_day_after_their_last_event(monkeypatch, ada):
    monkeypatch.setattr(expiry, "ROOMS_AT_A_TIME", 2)
    *idle, lively = (open_room(ada) for _ in range(4))
    with time_machine.travel(clock.now() + timedelta(hours=10)):
        say(ada, lively, "still here")

    assert rooms_left_after(23) == {*idle, lively}
    assert rooms_left_after(25) == {lively}
    assert rooms_left_after(35) == set()
    assert not Member.objects.exists() and not RoomEvent.objects.exists()
    problem(ada.get(lively), 404, "not_found")


def test_a_room_lasts_through_its_match_and_its_code_stays_on_the_match(ada):
    room = open_room(ada)
    match_id = UUID(start(ada, room)["id"])
    assert rooms_left_after(100) == {room}

    with time_machine.travel(clock.now() + timedelta(hours=100)):
        playing.void(match_id)

    assert rooms_left_after(123) == {room}
    assert rooms_left_after(125) == set()
    assert Match.objects.get(room_link__code=room[-5:]).id == match_id


def test_forgetting_leaves_no_name_or_word_in_any_room(api, ada):
    zoe = api.guest("Zoltana")
    hosted, left, thrown_out = open_room(zoe, ada), open_room(ada, zoe), open_room(ada, zoe)
    alone = open_room(zoe)
    for room in (hosted, left, thrown_out, alone):
        say(zoe, room, "my secret")
    reply = say(ada, hosted, "noted")
    ok(zoe.post(f"{left}/leave"))
    ok(remove(ada, thrown_out, zoe))

    forget(UUID(zoe.player["id"]))

    stored = str([list(table.objects.values()) for table in (Room, Member, RoomEvent)])
    assert "noted" in stored
    assert not any(trace in stored for trace in ("Zoltana", "my secret", zoe.player["id"]))
    assert ada.read(f"{hosted}/chat")["results"] == [reply]
    problem(ada.get(alone), 404, "not_found")
    with ada.listen(f"{hosted}/stream") as stream:
        events, shown = batch(stream)
    kept = ["erased", "member_joined", "erased", "chat", "erased", "host_changed"]
    assert [(event["seq"], event["type"]) for event in events] == list(
        enumerate([*kept, "history_rewritten"], 1)
    )
    assert last_event(left).type == last_event(thrown_out).type == "history_rewritten"
    assert (shown["host"], names(shown)) == (ada.player["id"], ["Ada"])


def test_erasing_yourself_in_a_match_leaves_the_room_to_the_others(ada, bo):
    room = open_room(ada, bo)
    say(ada, room, "goodbye")
    start(ada, room)

    assert ada.delete("/me").status_code == 204

    assert (bo.read(room)["host"], bo.read(room)["status"]) == (bo.player["id"], "playing")
    assert bo.read(f"{room}/chat")["results"] == []
