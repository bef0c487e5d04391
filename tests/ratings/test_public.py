"""Profiles, the live matches and the leaderboard by rating, and what none of them may tell."""

import json

import pytest
from django.contrib.auth.models import User

from finalcard.accounts import moderation
from finalcard.daily import days
from finalcard.engine.setup import Setup
from finalcard.matches.creating import Sitter, create_match
from finalcard.players.models import BAN
from finalcard.ratings import skill
from tests.players.test_sanctions import impose
from tests.ratings.tables import beat, pool_match, rating
from tests.records.tables import finish, id_of, sign_up, table
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.rooms import open_room, start

PAGES = ("", "/matches", "/ratings")


@pytest.fixture
def grace(api):
    return sign_up(api, "Grace")


def ids(listed):
    return [match["id"] for match in listed["results"]]


def test_a_profile_has_the_record_the_ratings_and_the_public_matches(api, grace, ada):
    won, lost, running = beat(grace, ada), beat(ada, grace), pool_match(ada, grace)

    profile = api.read("/players/gRACE")

    assert profile == api.read(f"/players/{id_of(grace)}")
    me = grace.read("/me")
    assert profile == {"demo": False} | {
        name: me[name]
        for name in ("id", "name", "username", "created_at", "record", "level", "ratings")
    }
    first = api.read("/players/Grace/matches", limit=2)
    matches = first["results"] + ok(api.get(first["next"]))["results"]
    assert [(it["id"], it["seat"], it["outcome"], it["pool"]) for it in matches] == [
        (running["id"], 1, None, "duel"),
        (lost["id"], 1, "loss", "duel"),
        (won["id"], 0, "win", "duel"),
    ]
    latest, earlier = api.read("/players/Grace/ratings", pool="duel")["results"]
    assert (latest["match"], latest["rating"]) == (lost["id"], rating(grace)["rating"])
    assert latest["rating"] == earlier["rating"] + matches[1]["rating"]["change"]
    assert api.read("/players/Grace/ratings", pool="four")["results"] == []


def test_no_kind_of_private_match_is_listed_while_it_runs_or_after(api, grace, ada, monkeypatch):
    monkeypatch.setattr(days, "TARGET_SCORE", 1)
    public = beat(grace, ada)
    start(grace, room := open_room(grace, ada, options={"target_score": 0}))
    app, short = AppApi.create(), {"ruleset": "ono"}
    app.acting_for("cy"), app.acting_for("di")
    private = [
        grace.start(seats=[HUMAN, BOT], **short),
        grace.start(seats=[HUMAN, HUMAN], **short),
        grace.start(seats=[BOT, BOT], **short),
        grace.start(seats=[HUMAN, BOT], seed="11" * 32, **short),
        ok(grace.post("/daily/today/matches"), 201),
        ok(grace.post(f"/matches/{public['id']}/branches", json={"at": 3}), 201),
        {"id": grace.read(room)["match"]},
        app.seat("cy", "di"),
        table(grace, ada),
    ]
    paths = [f"/players/Grace{page}" for page in PAGES]
    paths += ["/live", "/leaderboard", "/leaderboard?by=rating"]

    for _running_then_ended in range(2):
        told = json.dumps([ok(reader.get(path)) for path in paths for reader in (api, grace)])
        assert public["id"] in told
        assert [match for match in private if match["id"] in told] == []
        for match in private:
            finish(match)


def test_only_an_account_in_good_standing_has_a_page_and_the_rest_look_like_nobody(api, ada):
    banned, closed, renamed = (sign_up(api, name) for name in ("Banned", "Closed", "Rude"))
    ban = impose(banned, BAN)
    User.objects.filter(username="Closed").update(is_active=False)
    moderation.rename_everywhere(id_of(renamed), "Player 1", hide_username=True)
    of_app = AppApi.create().acting_for("cy")
    asked = [
        *map(id_of, (ada, of_app, banned, closed)),
        "Ada",
        "cy",
        "Banned",
        "Rude",
        "a%00",
        "x" * 999,
    ]

    nobody = problem(api.get("/players/Nobody"), 404, "not_found")["detail"]
    for path in (f"/players/{who}{page}" for who in asked for page in PAGES):
        assert problem(api.get(path), 404, "not_found")["detail"] == nobody

    assert "Rude" not in json.dumps(api.read(f"/players/{id_of(renamed)}"))
    ban.delete()
    assert api.read("/players/Banned")["username"] == "Banned"


def test_live_lists_running_public_matches_which_anyone_watches_without_a_hand(api, grace, ada):
    beat(grace, ada)
    duel, with_banned = pool_match(grace, ada), pool_match(ada, banned := api.guest())
    listed = create_match(
        Setup.of("ono", [None, "smart"]), [Sitter(id_of(ada), "A"), Sitter()], public=True
    )
    assert ids(api.read("/live")) == [str(listed.id), with_banned["id"], duel["id"]]

    impose(banned, BAN)

    live = grace.read("/live")
    assert ids(live) == [str(listed.id), duel["id"]]
    assert [match["pool"] for match in live["results"]] == [None, "duel"]
    assert "hand" not in json.dumps(live)
    assert [seat["hand"] for seat in api.view(duel)["seats"]] == [None, None]
    problem(api.get(f"/matches/{duel['id']}?seat=0"), 403, "not_your_seat")


def test_the_leaderboard_ranks_accounts_whose_margin_is_small(api, grace, ada, monkeypatch):
    def board(reader=api, **query):
        found = reader.read("/leaderboard", by="rating", **query)
        return [(line["rank"], line["player"]["name"]) for line in found["results"]]

    beat(grace, ada)
    assert board() == []

    monkeypatch.setattr(skill, "RANKED_MARGIN", rating(grace)["margin"] - 8)
    beat(grace, ada)
    beat(grace, sign_up(api, "Newcomer"))
    assert (board(), board(pool="four"), board(programs=True)) == ([(1, "Grace")], [], [])
    mine, now = grace.read("/leaderboard", by="rating")["me"], rating(grace)
    assert (mine["rating"], mine["margin"], mine["wins"]) == (now["rating"], now["margin"], 3)

    ada = sign_up(ada, "Lovelace")
    assert board() == [(1, "Grace"), (2, "Lovelace")]
    ok(grace.patch("/me", json={"program": True}))
    assert (board(), board(programs=True)) == ([(1, "Lovelace")], [(1, "Grace")])
    impose(grace, BAN)
    User.objects.filter(username="Lovelace").delete()
    assert board() == board(programs=True) == []


@pytest.mark.parametrize("query", ["pool=nine", "period=week", "ruleset=ono"])
def test_a_leaderboard_by_rating_refuses_what_it_cannot_narrow_by(api, query):
    refusal = problem(api.get(f"/leaderboard?by=rating&{query}"), 400, "invalid")
    assert query.split("=")[0] in json.dumps(refusal)
