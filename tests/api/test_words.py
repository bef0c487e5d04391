"""`words=true` and `views=true`, wherever they are offered."""

import json
from uuid import UUID

import pytest

from api.alerts.feeds import AlertFeed
from api.matches.feeds import MatchPoll, MatchStream
from finalcard.accounts import moderation
from finalcard.matches import viewing
from tests.integrations.test_alerts import parsed
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, _messages, ok, problem
from tests.support.matches import QUICK_DECK, QUICK_HAND, play_to_the_end, seat_together, work
from tests.support.replays import assert_shape, every_event

WORDS = {"labels", "text", "hand_text", "minor"}


@pytest.fixture
def bob(api):
    return api.guest("Bob")


@pytest.fixture
def match(ada, bob):
    return seat_together(ada, bob, deck=QUICK_DECK, target_score=0)


def play(client, match, card, query="words=true", key=None):
    headers = {"Idempotency-Key": key} if key else {}
    path = f"/matches/{match['id']}/commands?{query}"
    return client.post(path, json={"type": "play", "card": card, "call": True}, headers=headers)


def texts(events):
    return [event["text"] for event in events]


def without_words(answer):
    return {name: value for name, value in answer.items() if name not in WORDS}


def test_a_command_and_its_repeat_have_words(ada, match):
    first = play(ada, match, "gold-skip", key="one")
    events, view = ok(first)["events"], first.json()["view"]
    assert texts(events) == ["Ada played Gold Skip.", "Bob was skipped.", "It is Ada’s turn."]
    assert [event["minor"] for event in events] == [False, False, True]
    assert view["labels"] == ["Play Gold Skip", "Play Violet Skip", "Play Ocean Skip"]
    assert view == ada.view(match, words=True)
    assert_shape("Outcome", first.json())

    ok(play(ada, match, "ocean-skip"))
    again = play(ada, match, "gold-skip", key="one")
    assert (again.headers["Idempotent-Replayed"], again.content) == ("true", first.content)


def test_a_refusal_labels_its_legal_moves(ada, match):
    refused = problem(play(ada, match, "gold-1"), 409, "card_not_in_hand")
    assert refused["labels"] == ["Play Gold Skip"]


@pytest.mark.parametrize("query", ["words=maybe", "words=true&voice=loud"])
def test_a_bad_query_makes_no_move(ada, match, query):
    before = ada.view(match)
    problem(play(ada, match, "gold-skip", query), 400, "invalid")
    problem(ada.post(f"/matches/{match['id']}/resign?{query}"), 400, "invalid")
    assert ada.view(match) == before


def test_nothing_is_worded_for_those_who_do_not_ask(ada, match, monkeypatch):
    view, events = ada.view(match, words=True), ada.events(match, words=True)
    monkeypatch.setattr(viewing, "Cast", None)

    assert ada.view(match, words=False) == without_words(view)
    assert ada.events(match) == [without_words(event) for event in events]
    assert not WORDS & ok(play(ada, match, "gold-skip", ""))["view"].keys()
    assert "view" not in parsed(ada.get("/me/stream").text)[0][1]


def test_feeds_share_a_message_only_if_they_asked_alike(ada, match):
    after, voices = ada.view(match)["version"], [None, "names", None, "you", "names"]
    streams, polls = (
        [kind(UUID(match["id"]), None, 0, after, voice=voice) for voice in voices]
        for kind in (MatchStream, MatchPoll)
    )
    ok(play(ada, match, "gold-skip"))

    news = MatchStream.read_all(streams)
    assert news[0] is news[2] and news[1] is news[4]
    heard = [[each["data"] for each in _messages(one.decode().split("\n"))] for one in news]
    expected = [None, "Ada played Gold Skip.", None, "You played Gold Skip."]
    assert [messages[0].get("text") for messages in heard[:4]] == expected
    assert ["labels" in messages[-1] for messages in heard] == list(map(bool, voices))
    pages = [json.loads(page)["results"] for page in MatchPoll.read_all(polls)]
    assert pages == [messages[:-1] for messages in heard]


def test_a_ticket_s_stream_takes_words(api, ada, match):
    url = ok(ada.post(f"/matches/{match['id']}/tickets"), 201)["url"]
    *events, view = _messages(api.get(f"{url}&words=true").text.split("\n"))
    assert [message["data"] for message in events] == ada.events(match, words=True)
    assert view["data"] == ada.view(match, words=True)


def test_words_follow_a_renaming_and_an_erasure(ada, bob, match):
    ok(play(ada, match, "gold-skip"))
    assert "Bob was skipped." in texts(ada.events(match, words=True))
    moderation.rename_everywhere(UUID(bob.player["id"]), "Bobbin {name}", hide_username=False)
    assert "Bobbin {name} was skipped." in texts(ada.events(match, words=True))
    bob.delete("/me").raise_for_status()

    name, told = ada.view(match)["seats"][1]["name"], texts(ada.events(match, words=True))
    assert f"{name} was skipped." in told
    assert "Bob" not in str(told) + ada.view(match, words=True)["text"]


def test_a_round_won_before_resigning_is_still_told_as_won(ada, bob):
    match = seat_together(ada, bob, deck=QUICK_DECK, target_score=5000)
    for card in QUICK_HAND:
        ok(play(ada, match, card))
    ok(ada.post(f"/matches/{match['id']}/resign"))

    told = texts(bob.events(match, words=True))
    assert "Ada won round 1 and scored 28 points." in told
    assert told[-2:] == ["Ada resigned.", "Bob won the match by forfeit."]
    assert bob.view(match, words=True, voice="you")["text"] == "You won the match by forfeit."


def test_replays_and_branches_have_the_same_words(ada):
    match = ada.start(ruleset="ono", seats=[BOT, HUMAN], seed="07" * 32)
    play_to_the_end(match, ada)
    path, asked = f"/matches/{match['id']}", {"words": True, "seat": "all"}
    events = every_event(ada, match, **asked)

    assert [s["event"] for s in ada.read(f"{path}/timeline", **asked)["results"]] == events
    frames = ada.read(f"{path}/replay", **asked, **{"from": 1})["results"]
    assert [frame["event"] for frame in frames] == events
    assert frames[-1]["view"]["text"] == events[-1]["text"]
    assert frames[5]["view"] == ada.read(f"{path}/replay", **asked, at=6)
    file = ok(ada.post("/replays?words=true", content=ada.get(f"{path}/export").content))
    assert file["steps"][-1]["event"]["text"].startswith("Seat ")
    line = ok(ada.post(f"{path}/what-if?words=true", json={"at": 3, "seat": 1, "moves": []}))
    assert len(line["view"]["labels"]) == len(line["view"]["legal"]) > 0
    assert all(step["event"]["text"] for step in line["steps"])

    # The bot's moves were its own, though a person has its seat now.
    branch = ok(ada.post(f"{path}/branches?words=true", json={"at": 12, "seat": 0}), 201)
    work(branch)
    assert branch["hand_text"].startswith("Ada holds")
    assert "stand-in" not in str(texts(ada.events(branch, words=True, after=3)))


def test_turns_and_endings_carry_their_player_s_view(ada, bob, match):
    [(kind, turn)] = parsed(ada.get("/me/stream?views=true").text)
    assert (kind, turn["view"]) == ("turn", ada.view(match))

    feed = AlertFeed(UUID(bob.player["id"]), is_app=False, views=True, voice="you")
    ok(ada.post(f"/matches/{match['id']}/resign"))
    [(kind, ended)] = parsed(feed.read().decode())
    assert (kind, ended["view"]) == ("match_ended", bob.view(match, words=True, voice="you"))


def test_an_app_gets_the_view_of_the_seat_on_turn(api):
    app = AppApi.create()
    ann, _ben = app.acting_for("ann"), app.acting_for("ben")
    match = app.seat("ann", "ben")

    [(_kind, turn)] = parsed(app.get("/app/stream?views=true&words=true").text)
    assert (turn["player"], turn["view"]) == ("ann", ann.view(match, words=True))
    assert turn["view"]["seats"][1]["hand"] is None


def test_a_ticket_shows_cards_only_if_it_was_made_to(api, ada, match):
    plain = ok(ada.post("/me/tickets"), 201)["url"]
    problem(api.get(f"{plain}&views=true"), 403, "forbidden")

    url = ok(ada.post("/me/tickets", json={"views": True}), 201)["url"]
    assert parsed(api.get(f"{url}&words=true").text)[0][1]["view"] == ada.view(match, words=True)
