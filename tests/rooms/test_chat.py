"""Chat, and the room's stream as far as its first batch."""

import pytest

from finalcard.common import limits
from finalcard.rooms import history
from finalcard.rooms.chat import MAX_TEXT_LENGTH
from tests.support.client import ok, problem
from tests.support.rooms import batch, open_room, remove, say, start


def heard(member, url, **request):
    with member.listen(url, **request) as stream:
        return batch(stream)


@pytest.mark.parametrize(
    "text",
    [
        "مرحبا 你好 नमस्ते 👩‍👩‍👧",
        "<img src=x onerror=alert(1)> &amp; '; --",
        "one\n\nid: 99\ndata: two",
        "🃏" * MAX_TEXT_LENGTH,
    ],
    ids=["scripts", "markup", "stream syntax", "longest"],
)
def test_a_message_arrives_as_the_text_it_was(ada, bo, text):
    room = open_room(ada, bo)

    said = say(ada, room, text)

    assert (said["text"], said["player"]) == (text, ada.player)
    assert bo.read(f"{room}/chat") == {"results": [said], "next": None}
    assert heard(bo, f"{room}/stream", params={"after": 2})[0] == [
        {"seq": 3, "type": "chat", "at": said["at"], "data": {"player": ada.player, "text": text}}
    ]


def test_what_cannot_be_a_message_is_refused(ada):
    room = open_room(ada)

    for text in ("", " \n ", "x" * (MAX_TEXT_LENGTH + 1), "a\0b", "\x1b[2J", 7, None):
        refused = problem(ada.post(f"{room}/chat", json={"text": text}), 400, "invalid")
        assert list(refused["errors"]) == ["text"]
    assert ada.read(f"{room}/chat")["results"] == []


def test_only_members_talk_and_listen(api, ada, bo):
    room = open_room(ada)

    problem(bo.post(f"{room}/chat", json={"text": "hi"}), 403, "forbidden")
    problem(bo.post(f"{room}/tickets"), 403, "forbidden")
    for part in ("chat", "stream"):
        problem(bo.get(f"{room}/{part}"), 403, "forbidden")
        problem(api.get(f"{room}/{part}"), 401, "unauthenticated")


def test_a_repeated_message_is_said_once(ada):
    room = open_room(ada)
    request = {"json": {"text": "hi"}, "headers": {"Idempotency-Key": "1"}}

    first, again = (ok(ada.post(f"{room}/chat", **request), 201) for _ in range(2))

    assert ada.read(f"{room}/chat")["results"] == [first] == [again]
    assert say(ada, room, "next")["seq"] == first["seq"] + 1


def test_a_flood_stops_only_its_sender(throttled, monkeypatch, ada, bo):
    monkeypatch.setattr(limits, "CHAT_MESSAGES", limits.Rate("chat messages", 2, 600))
    room = open_room(ada, bo)
    say(ada, room, "one")
    say(ada, room, "two")

    problem(ada.post(f"{room}/chat", json={"text": "three"}), 429, "throttled")
    say(bo, room, "hush")


def test_history_is_bounded_and_paged(monkeypatch, ada):
    monkeypatch.setattr(history, "EVENTS_KEPT", 3)
    room = open_room(ada)
    said = [say(ada, room, str(n)) for n in range(5)]

    first = ada.read(f"{room}/chat", limit=2)

    assert first["results"] == said[2:4]
    assert ada.read(first["next"]) == {"results": said[4:], "next": None}
    assert [event["seq"] for event in heard(ada, f"{room}/stream")[0]] == [4, 5, 6]


def test_the_stream_tells_every_change_and_resumes_from_any_of_them(ada, bo, cy):
    room = open_room(ada, bo, cy)
    ok(ada.patch(room, json={"size": 3}))
    ok(remove(ada, room, cy))
    ok(ada.post(f"{room}/leave"))
    match = start(bo, room)

    events, shown = heard(bo, f"{room}/stream")

    assert [(event["type"], event["data"]) for event in events] == [
        *(("member_joined", {"player": member.player}) for member in (ada, bo, cy)),
        ("settings_changed", {"changed": {"size": 3}}),
        ("member_removed", {"player": cy.player}),
        ("member_left", {"player": ada.player}),
        ("host_changed", {"player": bo.player}),
        ("match_started", {"match": match["id"]}),
    ]
    assert shown == bo.read(room)
    for last in range(len(events) + 2):
        resumed = heard(bo, f"{room}/stream?after=1", headers={"Last-Event-ID": str(last)})
        assert resumed == (events[last:], shown)


def test_a_ticket_reads_one_rooms_stream_while_its_holder_is_a_member(api, ada, bo):
    room, other = open_room(ada, bo), open_room(bo)

    url = ok(bo.post(f"{room.lower()}/tickets"), 201)["url"]

    assert heard(api, url) == heard(bo, f"{room}/stream")
    problem(api.get(url.replace(room, other)), 401, "unauthenticated")
    problem(api.get(url.replace("/stream", "/chat")), 401, "unauthenticated")
    ok(remove(ada, room, bo))
    problem(api.get(url), 403, "forbidden")
