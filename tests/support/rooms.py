"""Rooms for tests."""

from tests.support.client import ok


def open_room(host, *friends, **settings):
    """The path of a new room that `friends` have joined, in order. Its bots do not wait."""
    room = ok(host.post("/rooms", json={"bot_delay_ms": 0, **settings}), 201)
    path = f"/rooms/{room['code']}"
    for friend in friends:
        ok(friend.post(f"{path}/join"))
    return path


def start(host, room):
    """The new match, as the `Api` methods take it."""
    return {"id": ok(host.post(f"{room}/start"), 201)["match"]}


def say(member, room, text):
    return ok(member.post(f"{room}/chat", json={"text": text}), 201)


def remove(host, room, member):
    return host.delete(f"{room}/members/{member.player['id']}")


def names(room):
    return [member["name"] for member in room["members"]]


def batch(stream):
    """The events up to a stream's next `room` or `view` message, and that message."""
    events = []
    for message in stream:
        if message["id"] is None:
            return events, message["data"]
        assert message["id"] == message["data"]["seq"]
        events.append(message["data"])
    return events, None
