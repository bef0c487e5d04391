"""What a stream that is already open goes on to say."""

import pytest

from api.rooms.feeds import RoomFeed
from finalcard.common.problems import Problem
from finalcard.players import tokens
from finalcard.players.models import Token
from finalcard.rooms.models import Room
from tests.support.client import ok
from tests.support.matches import play_to_the_end
from tests.support.rooms import open_room, remove, say, start


def drained_feed(member):
    feed = RoomFeed(Room.objects.get(), tokens.caller_with(member.token), 0, "/")
    feed.read()
    assert (RoomFeed.sweep([feed]), feed.read()) == ([], b"")
    return feed


def test_a_sweep_finds_a_message_whose_announcement_was_lost(ada):
    room = open_room(ada)
    feed = drained_feed(ada)

    say(ada, room, "anyone?")

    assert RoomFeed.sweep([feed]) == [feed]
    assert b"anyone?" in feed.read()


def test_the_end_of_a_match_shows_the_lobby_again(ada):
    match = start(ada, open_room(ada, ruleset="ono", size=2))
    feed = drained_feed(ada)

    play_to_the_end(match, ada)

    assert RoomFeed.sweep([feed]) == [feed]
    assert b'"status":"lobby"' in feed.read()


def test_someone_removed_hears_nothing_said_afterwards(ada, bo):
    room = open_room(ada, bo)
    feed = drained_feed(bo)
    say(ada, room, "before")
    ok(remove(ada, room, bo))
    say(ada, room, "afterwards")

    last = feed.read()

    assert feed.ended
    assert b"before" in last and b"member_removed" in last and b"afterwards" not in last


def test_it_ends_when_the_room_closes(ada):
    room = open_room(ada)
    feed = drained_feed(ada)

    ok(ada.post(f"{room}/leave"))

    assert RoomFeed.sweep([feed]) == [feed]
    assert (feed.read(), feed.ended) == (b"", True)


def test_it_ends_when_its_token_is_revoked(ada):
    open_room(ada)
    feed = drained_feed(ada)

    Token.objects.all().delete()

    with pytest.raises(Problem, match="revoked"):
        feed.read()
