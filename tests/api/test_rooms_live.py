"""Rooms on the running service: requests that race, and streams that stay open."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from tests.support.client import Api, ok
from tests.support.rooms import batch, open_room, remove, say


def at_once(act, things):
    with ThreadPoolExecutor(len(things)) as threads:
        return list(threads.map(act, things))


def test_starts_at_once_make_one_match(live_api):
    ada = live_api.guest()
    room = open_room(ada, bot_delay_ms=5000)

    answers = at_once(lambda _: ada.post(f"{room}/start"), range(6))

    assert Counter(answer.json().get("code") for answer in answers) == {
        room[-5:]: 1,
        "match_running": 5,
    }


def test_joins_at_once_never_overfill_a_room_or_share_a_name(live_api):
    ada = live_api.guest("Ada")
    room = open_room(ada, options={"teams": True})

    twins = [live_api.guest("Ada") for _ in range(7)]
    answers = at_once(lambda twin: twin.post(f"{room}/join"), twins)

    assert Counter(answer.status_code for answer in answers) == {200: 3, 409: 4}
    assert [(member["name"], member["team"]) for member in ada.read(room)["members"]] == [
        ("Ada", 0),
        ("Ada (2)", 1),
        ("Ada (3)", 0),
        ("Ada (4)", 1),
    ]


def test_messages_sent_at_once_reach_an_open_stream_in_order(live_api):
    ada = live_api.guest()
    room = open_room(ada)

    with ada.listen(f"{room}/stream") as stream:
        batch(stream)
        said = at_once(lambda n: say(ada, room, str(n)), range(16))
        heard = list(islice((message for message in stream if message["id"]), 16))

    assert [message["id"] for message in heard] == list(range(2, 18))
    assert {m["id"]: m["data"]["data"]["text"] for m in heard} == {
        s["seq"]: s["text"] for s in said
    }


def test_a_stream_hears_another_process_and_resumes_in_one(live_api, live_db):
    ada = live_api.guest()
    elsewhere = Api(token=ada.token)  # served by this process, which has seen nothing of the room
    room = open_room(ada)

    with ada.listen(f"{room}/stream") as stream:
        batch(stream)
        say(elsewhere, room, "heard")
        (heard,), _shown = batch(stream)
    say(ada, room, "missed")
    with elsewhere.listen(f"{room}/stream", headers={"Last-Event-ID": str(heard["seq"])}) as stream:
        (missed,), _shown = batch(stream)

    assert (heard["data"]["text"], missed["data"]["text"]) == ("heard", "missed")


def test_a_removal_ends_that_members_stream(live_api):
    ada, bo = live_api.guest("Ada"), live_api.guest("Bo")
    room = open_room(ada, bo)

    with live_api.listen(ok(bo.post(f"{room}/tickets"), 201)["url"]) as stream:
        batch(stream)
        ok(remove(ada, room, bo))
        say(ada, room, "that's better")
        rest = [message["data"] for message in islice(stream, 2)]

    assert [(event["type"], event["data"]) for event in rest] == [
        ("member_removed", {"player": bo.player})
    ]
