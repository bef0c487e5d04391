"""An app can list its players, its matches and its own leaderboard, and nobody else's."""

from datetime import timedelta

import pytest

from finalcard.common import clock
from finalcard.players.models import BAN, Sanction
from finalcard.ratings.models import Rating
from tests.ratings.tables import beat
from tests.records.tables import finish, table
from tests.support.apps import AppApi
from tests.support.client import ok, problem


@pytest.fixture
def host(api):
    return AppApi.create()


def every(client, url):
    found = []
    while url:
        page = ok(client.get(url))
        found, url = found + page["results"], page["next"]
    return found


def test_it_lists_its_players_with_their_records(host):
    cy, ada, bob = (host.acting_for(ref) for ref in ("cy", "ada", "bob"))
    AppApi.create("Rival").acting_for("di")
    finish(table(ada, bob))
    Sanction.objects.create(player_id=cy.player["id"], kind=BAN, reason="Spam")

    listed = every(host, "/app/players?limit=2")

    assert [(each["ref"], each["banned"]) for each in listed] == [
        ("ada", False),
        ("bob", False),
        ("cy", True),
    ]
    assert listed[0] == host.read("/app/players/ada")
    assert listed[0]["record"] == ada.read("/me")["record"]
    assert [each["record"]["played"] for each in listed] == [1, 1, 0]
    problem(host.get("/app/players/di"), 404, "not_found")


def test_it_lists_the_matches_that_it_seated_and_those_of_its_players(host, ada):
    rival = AppApi.create("Rival")
    bob, _cy, di = host.acting_for("bob"), host.acting_for("cy"), rival.acting_for("di")
    seated = host.seat("bob", "cy", metadata={"chat": 10**30})
    with clock.stopped_at(clock.now() + timedelta(seconds=1)):
        mixed = table(di, bob, ada, None)
    ada.start()

    listed = every(host, "/app/matches?limit=1")

    assert [(m["id"], m["metadata"], [seat["ref"] for seat in m["seats"]]) for m in listed] == [
        (mixed["id"], None, [None, "bob", None, None]),
        (seated["id"], {"chat": 10**30}, ["bob", "cy"]),
    ]
    assert "-skip" not in str(listed)
    assert [m["id"] for m in every(rival, "/app/matches")] == [mixed["id"]]
    for ref in ("bob", "cy"):
        host.delete(f"/app/players/{ref}")
    assert [m["id"] for m in every(host, "/app/matches")] == [seated["id"]]


def test_it_catches_up_on_what_ended_while_it_was_down(host):
    ada, _bob = host.acting_for("ada"), host.acting_for("bob")
    last, before, running = (host.seat("ada", "bob") for _ in range(3))
    own, start = ada.start(), clock.now()
    for minutes, match in enumerate((before, own, last), 1):
        with clock.stopped_at(start + timedelta(minutes=minutes)):
            ok(ada.post(f"/matches/{match['id']}/resign"))
    went_down = clock.stamp(start + timedelta(seconds=90))

    missed = every(host, f"/app/matches?order=ended&ended_since={went_down}&limit=1")

    assert [match["id"] for match in missed] == [last["id"], own["id"]]
    assert [seat["outcome"] for seat in missed[0]["seats"]] == ["loss", "win"]
    assert [m["id"] for m in every(host, "/app/matches?status=playing")] == [running["id"]]
    assert len(every(host, "/app/matches?order=ended")) == 3


def test_its_leaderboard_ranks_its_own_players_alone(host, ada):
    players = {ref: host.acting_for(ref) for ref in ("bob", "cy", "di")}
    finish(table(players["bob"], players["cy"]))
    finish(table(players["di"], ada))
    wins = {ref: player.read("/me")["record"]["wins"] for ref, player in players.items()}
    Sanction.objects.create(player_id=players["di"].player["id"], kind=BAN, reason="Spam")

    board = every(host, "/app/leaderboard?limit=1&period=week")

    winner, loser = sorted(("bob", "cy"), key=wins.get, reverse=True)
    assert [(line["rank"], line["ref"], line["wins"]) for line in board] == [
        (1, winner, 1),
        (2, loser, 0),
    ]
    assert ada.read("/leaderboard")["results"] == []


def test_its_leaderboard_also_ranks_by_rating(host, ada):
    bob, cy = host.acting_for("bob"), host.acting_for("cy")
    for rival in (bob, ada):
        beat(cy, rival)
    Rating.objects.update(established=True)

    board = every(host, "/app/leaderboard?by=rating&pool=duel")

    assert [line["ref"] for line in board] == ["cy", "bob"]
    assert board[0]["rating"] == cy.read("/me")["ratings"]["duel"]["rating"]
