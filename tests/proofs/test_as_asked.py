"""A match is held to what its player asked for, and only a real difference raises the alarm."""

from dataclasses import replace

import pytest
from django.core.management import CommandError

from api.matches import routes as match_routes
from api.shared.endpoint import Endpoint
from finalcard.engine.options import OPTION_TYPES, Options
from finalcard.engine.setup import LEVEL_ALIASES, LEVELS
from finalcard.rooms import history, hosting, seating
from finalcard.rooms.models import Member, Room
from finalcard_client import App, Problem, Rigged, asked
from tests.proofs.conftest import ADDRESS, client_of
from tests.support import rooms
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, ok

AS_ASKED = "are those that you asked for"
EASY = [HUMAN, {"level": "easy"}]


def ended(match, *clients):
    for client in clients:
        view = client.resign(match)["view"]
        if view["status"] != "playing":
            break
    return view


@pytest.fixture
def is_caught(verify_file):
    def check(client, view, reason):
        with pytest.raises(Rigged, match=reason):
            client.export(view["id"])
        with pytest.raises(CommandError, match=f"does not verify.*{reason}"):
            verify_file(view, kept=client.kept[view["id"]])

    return check


@pytest.mark.parametrize(
    ("wanted", "instead", "reason"),
    [
        ({}, {"ruleset": "scuffed"}, '`ruleset` is "scuffed", and not "final_card"'),
        ({}, {"options": {"stacking": True}}, "`stacking` is true, and not false"),
        ({"ruleset": "ono"}, {"options": {"challenge": False}}, "`challenge` is false"),
        ({"options": {"turn_hours": 8}}, {"options": {}}, "`turn_hours` is .*, and not 8"),
        ({"options": {"teams": True}}, {"options": {}}, "`teams` is false"),
        ({"seats": EASY}, {"seats": [HUMAN, BOT | {"level": "expert"}]}, "`seats` is .*expert"),
        ({"bot_delay_ms": 3000}, {"bot_delay_ms": 0}, "`bot_delay_ms` is 0"),
        ({}, {"deck": []}, "`practice` is true"),
        ({"seed": "AB" * 32}, {"seed": "cd" * 32}, '`seed` is "cdcd'),
    ],
)
def test_a_service_that_deals_another_match(ada, is_caught, monkeypatch, wanted, instead, reason):
    start, client = match_routes.start_match, client_of(ada)
    monkeypatch.setattr(match_routes, "start_match", lambda it, *rest: start(it | instead, *rest))

    is_caught(client, ended(client.create_match(**wanted)["id"], client), reason)


@pytest.mark.parametrize(
    "wanted",
    [
        {},
        {"ruleset": " ONO", "options": {"call": " Before_Move", "target_score": 100.0}},
        {"seats": [{"kind": "Bot"}, {"name": "Al"}, {"level": " HARD "}], "bot_delay_ms": 0},
        {"options": {"teams": True, "turn_hours": 8}},
        {"seed": "AB" * 32, "deck": [" Wild"]},
    ],
)
def test_defaults_aliases_and_branches_raise_no_alarm(ada, verify_file, wanted):
    client = client_of(ada)
    match = ended(client.create_match(**wanted)["id"], client)
    seat = match["my_seats"][0]
    branch = ok(ada.post(f"/matches/{match['id']}/branches", json={"at": 3, "seat": seat}), 201)
    ended(branch["id"], client)

    assert len(list(client.exports())) == 2
    assert AS_ASKED in verify_file(match, kept=client.kept[match["id"]])


def test_the_client_knows_the_services_names_and_a_later_option_is_off_unless_set():
    assert {level: level for level in LEVELS} | LEVEL_ALIASES == asked._LEVELS
    assert not any(getattr(Options(), name) for name in OPTION_TYPES - Options().as_stored().keys())


def test_what_release_1_1_0_kept_still_serves(ada, verify_file):
    client = client_of(ada)
    match = ended(client.create_match()["id"], client)
    kept = {name: client.kept[match["id"]][name] for name in ("commitment", "entropy", "seat")}
    client.kept[match["id"]] = kept

    assert client.export(match["id"])
    printed = verify_file(match, kept=kept)
    assert "Your entropy is in it" in printed and "Nothing that you kept says which" in printed


@pytest.fixture
def pair(api, ada):
    """A host and a member on one team, who have both seen the room as it stands."""
    host, bo = client_of(ada), client_of(friend := api.guest("Bo"))
    code = host.open_room(options={"teams": True}, bot_level="easy")["code"]
    bo.join_room(code)
    teams = {ada.player["id"]: 0, friend.player["id"]: 0}
    host.request("PATCH", f"/rooms/{code}", {"teams": teams})
    bo.join_room(code)
    return host, bo, code


def part_the_team(patch):
    draw = seating.draw_seats

    def parted(room, *rest):
        room.members[1].team = 1
        return draw(room, *rest)

    patch.setattr(seating, "draw_seats", parted)


def change_the_sides(_patch):
    Member.objects.update(team=1)


def raise_the_level(_patch):
    Room.objects.update(bot_level="expert")


def add_a_rule(patch):
    setup = hosting._setup

    def with_stacking(*given):
        return replace(it := setup(*given), options=replace(it.options, stacking=True))

    patch.setattr(hosting, "_setup", with_stacking)


@pytest.mark.parametrize(
    ("cheat", "reason"),
    [
        (part_the_team, r"`people` is \[1, 1\], and not \[2, 0\]"),
        (change_the_sides, r"`people` is \[0, 2\]"),
        (raise_the_level, '`bot_level` is "expert", and not "casual"'),
        (add_a_rule, "`stacking` is true"),
    ],
)
def test_a_room_that_starts_another_match(pair, is_caught, monkeypatch, cheat, reason):
    host, bo, code = pair
    host.join_room(code)
    cheat(monkeypatch)

    match = ended(host.start_room(code)["match"], host, bo)

    is_caught(host, match, reason)
    is_caught(bo, match, reason)


def test_a_room_that_was_never_what_its_opener_asked(api, ada, is_caught, monkeypatch):
    host = client_of(ada)
    monkeypatch.setitem(hosting.DEFAULTS, "bot_level", "expert")
    code = host.open_room()["code"]
    rooms.say(ada, f"/rooms/{code}", "The room's version moves on.")

    is_caught(host, ended(host.start_room(code)["match"], host), '`bot_level` is "expert"')


@pytest.mark.parametrize(
    ("change", "is_checked"),
    [
        (("POST", "/chat", {"text": "Ready?"}), True),
        (("PATCH", "", {"bot_level": "expert", "options": {"teams": False}}), False),
        (("PATCH", "", {"ruleset": "ono", "size": 6}), False),
    ],
)
def test_a_hosts_late_change_is_no_alarm(pair, verify_file, change, is_checked):
    host, bo, code = pair
    host.request(change[0], f"/rooms/{code}{change[1]}", change[2])
    match = ended(host.start_room(code)["match"], host, bo)
    host.request("PATCH", f"/rooms/{code}", {"bot_level": "master"})  # for the rematch
    bo.join_room(code)

    assert host.export(match["id"]) == bo.export(match["id"])
    assert AS_ASKED in verify_file(match, kept=host.kept[match["id"]])
    assert (AS_ASKED in verify_file(match, kept=bo.kept[match["id"]])) == is_checked


@pytest.mark.parametrize("events_kept", [1000, 2, 1])
def test_nor_is_a_late_arrival_in_a_room_that_has_forgotten_it(api, pair, monkeypatch, events_kept):
    monkeypatch.setattr(history, "EVENTS_KEPT", events_kept)
    host, bo, code = pair
    cy = client_of(api.guest("Cy"))
    cy.join_room(code)
    cy.request("POST", f"/rooms/{code}/chat", {"text": "Hello."})
    match = ended(host.start_room(code)["match"], host, bo, cy)

    assert host.export(match["id"]) == bo.export(match["id"]) == cy.export(match["id"])


def test_a_key_with_no_store_sends_entropy_and_outlasts_a_restart(ada, caplog):
    client, restarted = client_of(ada), client_of(ada)
    match = client.create_match(key="nightly", ruleset="ono")["id"]

    assert restarted.create_match(key="nightly", ruleset="ono")["id"] == match
    assert "its entropy is not known" in caplog.text
    ended(match, client)
    assert client.kept[match]["entropy"] in restarted.export(match)["events"][0]["data"]["entropy"]
    for other, ruleset in ((restarted, "scuffed"), (client_of(ada, kept={}), "ono")):
        with pytest.raises(Problem) as refused:
            other.create_match(key="nightly", ruleset=ruleset)
        assert refused.value.code == "idempotency_key_reused"


def test_a_key_that_release_1_1_0_stored_with_its_entropy_still_repeats(ada, monkeypatch):
    client = client_of(ada, kept={})
    with monkeypatch.context() as patch:
        patch.setattr(match_routes.Matches, "may_differ_in_repeats", Endpoint.may_differ_in_repeats)
        match = client.create_match(key="nightly")["id"]

    assert client.create_match(key="nightly")["id"] == match


def test_an_app_keeps_each_players_evidence_between_calls(db, monkeypatch):
    def connected():
        return App(ADDRESS, key.token, http=client_of(key).http)

    key = AppApi.create()
    app = connected()
    for ref in ("ada", "bo"):
        app.put_player(ref)
    table = {"key": "nightly", "seats": [{"player": "ada"}, {"player": "bo"}]}
    assert app.create_match(**table)["id"] == connected().create_match(**table)["id"]
    monkeypatch.setattr("api.matches.routes.Blind", lambda *_: None)
    match = ended(app.player("ada").create_match()["id"], app.player("ada"))

    assert not app.player("bo").kept
    with pytest.raises(Rigged, match="left out of the seed"):
        app.player("ada").export(match["id"])
