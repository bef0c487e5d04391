"""The client's bots, apps and bulk downloads, against the real service."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from finalcard.integrations import registry
from finalcard_client import App, Client, Problem
from finalcard_client.synchronous import bots
from tests.support.client import BOT, HUMAN
from tests.support.matches import QUICK_DECK

QUICK = {"deck": QUICK_DECK, "options": {"target_score": 0}, "bot_delay_ms": 0}


def first(view):
    return view["legal"][0]


@pytest.fixture
def connect(live):
    with httpx.Client(trust_env=False) as http:
        yield lambda kind, *given: kind(live.url, *given, http=http)


@pytest.fixture
def me(connect):
    return connect(Client.guest, "Ada")


def test_a_bot_plays_every_seat_of_pass_and_play_and_calls(me):
    view = me.create_match(seats=[HUMAN, HUMAN], options={"target_score": 0}, seed="05" * 32)
    asked = set()

    end = me.play(lambda view: asked.add(view["seat"]) or first(view), view)

    kinds = {event["type"] for event in me.events(end["id"])}
    assert (end["status"], asked) == ("finished", {0, 1})
    assert kinds & {"call_made", "call_omitted"} == {"call_made"}


def test_two_programs_find_each_other_in_a_pool_and_both_add_entropy(connect):
    programs = [connect(Client.guest, name) for name in ("Ada", "Bo")]
    for program in programs:
        program.request("PATCH", "/me", {"program": True})

    with ThreadPoolExecutor(2) as threads:
        one, other = threads.map(Client.find_match, programs)
    programs[0].resign(one["id"])

    assert (one["id"], {one["seat"], other["seat"]}) == (other["id"], {0, 1})
    assert all(programs[1].export(one["id"])["events"][0]["data"]["entropy"])


def test_a_picture_shows_the_seat_and_the_moment_asked_for(me):
    view = me.create_match(seats=[HUMAN, BOT], **QUICK)
    own = me.picture(view["id"])
    me.move(view, first(view))

    assert own.startswith(b"\x89PNG") and own == me.picture(view["id"], 0, at=view["version"])
    assert own != me.picture(view["id"], "none", at=view["version"])


def test_a_lost_race_is_chosen_again_and_a_bots_own_mistake_is_raised(me):
    def overtaken(view):
        me.move(view, first(view) | {"call": True})
        return first(view)

    assert me.play(overtaken, me.create_match(seats=[HUMAN, BOT], **QUICK))["winners"] == [0]
    with pytest.raises(Problem, match="You hold no"):
        mistaken = {"type": "play", "card": "ocean-0"}
        me.play(lambda view: mistaken, me.create_match(seats=[HUMAN, BOT], **QUICK))


def test_play_all_takes_back_seats_and_plays_matches_that_begin_meanwhile(me):
    dealt = [me.create_match(seats=[HUMAN, BOT], **QUICK)["id"]]
    me.leave(dealt[0])
    ended = []

    for view in me.play_all(first):
        ended.append(view["id"])
        if len(dealt) < 3:
            dealt.append(me.create_match(seats=[HUMAN, BOT], **QUICK)["id"])

    assert ended == dealt
    assert [export["match"] for export in me.exports(limit=2)] == dealt[::-1]
    assert list(me.play_all(first)) == []


def test_play_all_takes_back_a_seat_that_went_while_its_turn_was_waiting(me):
    told = view = me.create_match(seats=[HUMAN, BOT], **QUICK | {"bot_delay_ms": 5000})
    while view["turn"] == 0:
        view = me.move(view, view["legal"][-1])["view"]
    me.leave(view["id"])
    turn = {"match": told["id"], "seat": 0, "version": told["version"], "view": told}

    list(bots.play_all(me, first, iter([{"event": "turn", "data": turn}]), forever=True))

    assert not me.view(view["id"])["seats"][0]["away"]


def test_play_all_tells_once_of_a_match_that_ended_as_its_stream_came_back(me):
    match = me.create_match(seats=[HUMAN, BOT], **QUICK)["id"]

    def stream():
        yield None  # the bot plays the match out, and the connection drops
        yield None
        yield {"event": "match_ended", "data": {"match": match}}

    assert [view["id"] for view in bots.play_all(me, first, stream(), forever=True)] == [match]


@pytest.mark.parametrize("ref", ["discord:12#3?a%20b", ".."])
def test_an_app_seats_hears_moves_for_and_erases_a_player(live_db, connect, ref):
    app = connect(App, registry.create_app(f"Client {ref}")[1])
    assert app.put_player(ref, "Ada")["ref"] == ref
    match = app.create_match(seats=[{"player": ref}, BOT], metadata={"round": 1}, **QUICK)["id"]
    news, ada = app.stream(), app.player(ref)

    turn = next(news)
    ada.play(first, ada.view(match))
    ended = next(message["data"] for message in news if message["event"] == "match_ended")
    news.close()
    app.erase_player(ref)

    assert app.webhook()["status"] == app.resume_webhook()["status"] == "none"
    assert (turn["event"], turn["data"]["player"]) == ("turn", ref)
    assert (ended["winners"], ended["metadata"]) == ([0], {"round": 1})
    with pytest.raises(Problem) as raised:
        ada.view(match)
    assert raised.value.code == "not_found"
