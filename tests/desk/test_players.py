"""What staff do to a player, and that it shows everywhere."""

from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction

from desk.cheating import planting
from desk.models import Act, Case
from finalcard.common import clock
from finalcard.daily import days
from finalcard.matches.models import Delivery, Match
from finalcard.players.models import Player
from tests.desk.cases import player_page, report
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, ok, problem
from tests.support.matches import play_to_the_end
from tests.support.rooms import names, open_room, say, start

PASSWORD = "a long while ago"


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def account(api, username):
    player = api.guest(username)
    ok(player.post("/accounts", json={"username": username, "password": PASSWORD}), 201)
    return player


@pytest.fixture
def rude(api):
    """An account with a line on the leaderboard."""
    player = account(api, "rudeword")
    player.match = player.start(seats=[HUMAN, BOT], options={"target_score": 0})
    play_to_the_end(player.match, player)
    return player


def act(desk, player, kind, page=None, **rest):
    return desk.act(page or player_page(player), kind, **rest)


def leaders(api):
    return [row["player"] for row in api.read("/leaderboard")["results"]]


@pytest.mark.parametrize("how", ["ban", "deactivate", "delete"])
def test_whoever_is_locked_out_leaves_their_room_seat_and_line(api, ada, rude, desk, how):
    room = open_room(rude, ada)
    match, user = start(rude, room), User.objects.get(username="rudeword")
    seat = rude.view(match)["seat"]

    if how == "ban":
        act(desk, rude, "banned")
    elif how == "delete":
        user.delete()
    else:
        user.is_active = False
        user.save()

    assert (ada.read(room)["host"], names(ada.read(room))) == (ada.player["id"], ["Ada"])
    assert ada.view(match)["seats"][seat]["away"]
    assert leaders(api) == []


def test_a_ban_is_lifted_or_runs_out_and_the_line_comes_back(api, rude, desk):
    assert "banned until" in act(desk, rude, "banned")
    assert "rudeword" in desk.read("/admin/desk/auditedplayer/")
    with clock.stopped_at(clock.now() + timedelta(days=1, seconds=1)):
        assert len(leaders(api)) == 1
    assert "banned for good" in act(desk, rude, "banned", lasting="For good")
    assert "since you opened this page" in act(desk, rude, "unbanned", seen="1.0")
    assert "Give your reason." in act(desk, rude, "unbanned", reason="")
    problem(rude.get("/me"), 403, "banned")

    act(desk, rude, "unbanned", reason="A mistake.")

    assert len(leaders(api)) == 1
    told = rude.read("/me/rulings")["results"]
    assert [one["outcome"] for one in told] == ["unbanned", "banned", "banned"]
    assert "Choose again" in act(desk, rude, "unmuted")
    for change in (lambda rows: rows.update(reason=""), lambda rows: rows.delete()):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            change(Act.objects.all())


def test_a_banned_player_is_not_the_days_winner(api, desk):
    day = days.today() - timedelta(days=1)
    planting.scouted_daily(day)
    before = api.read(f"/daily/{day}")
    winner = SimpleNamespace(player=before["winner"]["player"])

    act(desk, winner, "banned")

    after = api.read(f"/daily/{day}")
    assert after["results"] == [before["results"][1] | {"rank": 1}]
    assert (after["players"], after["winner"]) == (1, after["results"][0])


def test_a_ban_reaches_one_of_an_apps_players_and_the_app_is_told_which(api, desk):
    host = AppApi.create("Chat", "http://127.0.0.1:9/never-sent")
    troll, bo = host.acting_for("troll"), host.acting_for("bo")
    match = host.seat("troll", "bo")
    ticket = ok(troll.post("/me/tickets"), 201)["url"]

    assert "player of <bdi>Chat</bdi>" in act(desk, troll, "banned")

    for refused in (
        troll.command(match, "draw"),
        api.get(ticket),
        host.put("/app/players/troll", json={"name": "Somebody else"}),
    ):
        problem(refused, 403, "banned")
    seating = host.post("/app/matches", json={"seats": [{"player": "bo"}, {"player": "troll"}]})
    assert problem(seating, 403, "banned")["player"] == "troll"
    assert bo.view(match)["seats"][0]["away"]
    assert host.delete("/app/players/troll").status_code == 204
    assert {str(one.player_id) for one in Delivery.objects.all()} == {bo.player["id"]}


def test_an_app_is_no_player_to_find_or_ban(api, desk):
    app = AppApi.create("Chat").app

    assert "No player found" in desk.read("/admin/desk/auditedplayer/?q=Chat")
    assert desk.get(f"/admin/desk/auditedplayer/{app.pk}/").url == f"/admin/players/app/{app.pk}/"


def test_a_preview_gives_a_programs_place_among_programs(api, desk):
    planting.scouted_daily(day := days.today() - timedelta(days=1))
    second = api.read(f"/daily/{day}")["results"][1]
    Player.objects.filter(id=second["player"]["id"]).update(program=True)

    page = player_page(SimpleNamespace(player=second["player"]))

    assert "It leaves place 1 in" in desk.read(f"{page}void/", match=second["match"])


@pytest.mark.parametrize("how", ["reset", "rename the user"])
def test_a_name_goes_from_everything_that_others_see(api, ada, rude, desk, how):
    typed = rude.start(seats=[HUMAN, HUMAN | {"name": "rudeword2"}, BOT | {"name": "rudeword3"}])
    room = open_room(ada, rude)
    say(rude, room, "Hello")
    shared = start(ada, room)
    report(ada, player=rude.player["id"])
    seen = [f"/matches/{match['id']}" for match in (rude.match, typed, shared)]
    seen += [room, f"{room}/chat", "/leaderboard", "/me/reports"]
    assert all("rudeword" in ada.get(path).text for path in seen)

    if how == "reset":
        assert "rudeword" in act(desk, rude, "name_reset", hide_username="on")
        assert player_page(rude) in desk.read("/admin/desk/auditedplayer/?q=RUDEWORD")
        ok(api.post("/tokens", json={"username": "rudeword", "password": PASSWORD}), 201)
    else:
        user = User.objects.get(username="rudeword")
        user.username = "kindword"
        user.save()

    assert [path for path in seen if "rudeword" in ada.get(path).text] == []
    assert len({seat["name"] for seat in ada.view(typed)["seats"]}) == 3


def test_acting_from_a_case_upholds_it_and_erasure_leaves_the_log(ada, rude, desk):
    room = open_room(ada, rude)
    made = report(ada, room=room.removeprefix("/rooms/"), seq=say(rude, room, "Insult")["seq"])
    case = Case.objects.get().get_absolute_url()
    act(desk, rude, "muted", case)
    problem(rude.post(f"{room}/chat", json={"text": "More"}), 403, "muted")
    assert ada.read(f"/reports/{made['id']}")["status"] == "upheld"
    act(desk, rude, "name_reset")
    desk.batch(f"{player_page(rude)}void/", match=rude.match["id"])
    act(desk, rude, "banned")

    assert rude.delete("/me").status_code == 204

    assert ada.view(rude.match)["voided"]
    for page in (player_page(rude), "/admin/desk/act/", case):
        text = desk.read(page)
        assert "Insults." in text and "rudeword" not in text and "Insult<" not in text


def test_several_matches_are_voided_only_after_a_preview(api, ada, desk):
    farm = planting.farmed_account(matches=3)
    page = f"/admin/desk/auditedplayer/{farm.cheat.id}/void/"
    [before] = api.read("/leaderboard")["results"]
    chosen = [*farm.matches[:2], ada.start()["id"]]

    preview = desk.read(page, match=chosen)
    assert "Give your reason." in desk.send(page, "batch", match=chosen)
    assert "Tick 1 to" in desk.read(page, match="nonsense")
    assert "Void 2 matches" in preview and not Match.objects.filter(voided=True).exists()

    assert "Voided 2 matches." in desk.read(desk.batch(page, match=chosen))
    assert "void already" in desk.send(page, "batch", match=chosen, reason="Farmed.")
    [after] = api.read("/leaderboard")["results"]
    promised = (
        f"from 3 wins and {before['points']} points to {after['wins']} and {after['points']}."
    )
    assert after["wins"] == 1 and promised in preview
    assert Act.objects.filter(kind="voided").count() == Case.objects.count() == 2


def test_an_account_cannot_take_another_accounts_name_or_a_bots(api):
    ada, bob = account(api, "ada"), account(api, "bob")
    ok(ada.patch("/me", json={"name": "Countess Lovelace"}))

    for name in (
        "ADA",
        "\N{CYRILLIC SMALL LETTER A}da",
        "countess lovelace",
        "N0va",
        "Erased player",
    ):
        assert list(problem(bob.patch("/me", json={"name": name}), 400, "invalid")["errors"]) == [
            "name"
        ]
    signing_up = {"username": "CountessLovelace", "password": PASSWORD}
    problem(api.post("/accounts", json=signing_up), 400, "invalid")

    ok(api.guest().patch("/me", json={"name": "Countess Lovelace"}))
    ok(ada.patch("/me", json={"name": "Ada"}))
    ok(bob.patch("/me", json={"name": "Countess Lovelace"}))


def test_a_name_that_was_borrowed_before_the_upgrade_is_kept_but_not_shown(db):
    chosen = {"ada": "ada", "bob": "Ada", "cy": "Nova", "di": "Queen", "ed": "queen"}
    for age, (username, name) in enumerate(chosen.items()):
        user, since = User.objects.create_user(username), clock.now() + timedelta(seconds=age)
        Player.objects.create(user=user, name=name, created_at=since)

    migration = import_module("finalcard.players.migrations.0004_account_names")
    migration.hold_names(apps, SimpleNamespace(connection=connection))

    players = Player.objects.order_by("created_at")
    assert [player.name for player in players] == list(chosen.values())
    assert [player.public_name for player in players] == ["ada", "bob", "cy", "Queen", "ed"]
