"""Giving a seat up for good."""

import pytest

from finalcard.common import limits
from finalcard.engine.commands import PLAYER, Order, stored_command
from finalcard.engine.setup import Setup
from finalcard.matches import alerts, snapshots
from tests.engine.position import given
from tests.records.tables import finish, id_of, play, seed_won_by, table
from tests.support import rooms
from tests.support.apps import AppApi
from tests.support.client import BOT, HUMAN, Api, ok, problem
from tests.support.matches import work
from tests.support.replays import assert_shape


@pytest.fixture
def bo(api):
    return api.guest("Bo")


def resign(player, match, key=None, **body):
    headers = {"Idempotency-Key": key} if key else {}
    return player.post(f"/matches/{match['id']}/resign", json=body, headers=headers)


def result(player):
    entry = player.read("/me/matches")["results"][0]
    return entry["outcome"], entry["xp"] > 0


def resigned(view):
    return [number for number, seat in enumerate(view["seats"]) if seat.get("resigned")]


def assert_verifies(player, match):
    assert player.read(f"/matches/{match['id']}/verification")["valid"]


def test_alone_against_bots_it_ends_the_match_as_a_loss(ada):
    match = ada.start()
    answer = resign(ada, match, key="once")
    work(match)

    told = ok(answer)
    assert_shape("Outcome", told)
    assert [(event["type"], event["data"]["reason"]) for event in told["events"]] == [
        ("seat_left", "resigned"),
        ("match_abandoned", "resigned"),
    ]
    assert (told["view"]["status"], resigned(told["view"])) == ("abandoned", [0])
    assert result(ada) == ("loss", False)
    assert resign(ada, match, key="once").content == answer.content
    problem(resign(ada, match), 409, "match_finished")
    assert_verifies(ada, match)


def test_there_is_no_way_back(ada, bo):
    match = table(ada, bo, None, seed=3)
    before = ada.view(match)
    view = ok(resign(ada, match))["view"]

    assert before["legal"]
    assert (view["status"], view["seats"][0]["away"], view["legal"]) == ("playing", True, [])
    for refused in (ada.move(match, before), ada.post(f"/matches/{match['id']}/return")):
        said = problem(refused, 409, "illegal_move")
        assert (said["legal"], "resigned" in said["detail"]) == ([], True)
    assert ok(resign(ada, match))["events"] == []
    assert ok(ada.post(f"/matches/{match['id']}/leave"))["events"] == []


def test_the_rival_who_stays_wins_at_once(ada, bo):
    match = table(ada, bo)
    view = ok(resign(ada, match))["view"]

    assert (view["status"], view["ending"], view["winners"]) == ("finished", "forfeit", [1])
    assert [seat["outcome"] for seat in view["seats"]] == ["loss", "win"]
    assert_verifies(ada, match)


def test_rounds_that_were_won_before_stay_on_the_record(ada, bo):
    match = table(ada, bo, target_score=5000)
    play(match, until=lambda state: state.scores[0] > 0)
    ok(resign(ada, match))
    work(match)

    assert ada.read("/me")["record"]["rounds_won"] == 1
    assert (result(ada), result(bo)) == (("loss", False), ("win", False))


def test_a_teammate_can_still_win(ada, bo):
    setup = Setup.of("ono", ["smart", "smart", None, "smart"], {"teams": True})
    match = table(ada, None, bo, None, teams=True, seed=seed_won_by(2, setup))
    ok(resign(ada, match))
    finish(match)

    assert (result(ada), result(bo)) == (("loss", False), ("win", True))


def test_someone_who_has_only_left_may_still_come_back_or_resign(ada, bo):
    match = table(ada, bo, None)
    ok(bo.post(f"/matches/{match['id']}/leave"))

    assert ok(resign(ada, match))["view"]["status"] == "playing"
    assert ok(resign(bo, match))["events"][-1]["data"]["losers"] == [0]
    assert_verifies(ada, match)


def test_nobody_waits_for_an_erased_rival(ada, bo):
    match = table(ada, bo)
    assert bo.delete("/me").status_code == 204

    view = ada.view(match)
    assert (view["ending"], view["winners"]) == ("forfeit", [0])
    assert_verifies(ada, match)


def test_pass_and_play_gives_up_one_seat_or_all(ada):
    match = ada.start(seats=[HUMAN] * 3)

    assert resigned(ok(resign(ada, match, seat=1))["view"]) == [1]
    ok(ada.post(f"/matches/{match['id']}/leave"))
    back = ok(ada.post(f"/matches/{match['id']}/return"))["view"]
    assert [seat["away"] for seat in back["seats"]] == [False, True, False]
    view = ok(resign(ada, match))["view"]
    assert (view["status"], resigned(view)) == ("abandoned", [0, 1, 2])


def test_only_its_maker_ends_a_table_of_bots(ada, bo):
    match = ada.start(seats=[BOT, BOT], bot_delay_ms=5000)

    problem(resign(bo, match), 403, "not_your_seat")
    problem(resign(ada, match, seat=0), 403, "not_your_seat")
    answer = resign(ada, match, key="once")
    assert ok(answer)["events"][-1]["data"]["losers"] == []
    assert resign(ada, match, key="once").content == answer.content
    problem(resign(ada, match), 409, "match_finished")
    assert_verifies(ada, match)


def test_an_app_ends_its_own_table_of_bots_and_no_match_of_its_players(api):
    host = AppApi.create()
    ada = host.acting_for("ada")
    bots = ok(host.post("/app/matches", json={"seats": [BOT, BOT], "bot_delay_ms": 5000}), 201)
    seated = ok(host.post("/app/matches", json={"seats": [{"player": "ada"}, BOT]}), 201)

    assert ok(resign(host, bots))["view"]["status"] == "abandoned"
    problem(resign(host, seated), 403, "not_your_seat")
    assert ok(resign(ada, seated))["view"]["status"] == "abandoned"


def test_a_token_that_only_reads_cannot(ada):
    made = ok(ada.post("/me/tokens", json={"name": "Stats", "scope": "read"}), 201)

    problem(resign(Api(token=made["token"]), ada.start()), 403, "forbidden")


def test_nobody_resigns_for_another(api, ada, bo):
    match = table(ada, bo)

    problem(resign(ada, match, seat=1), 403, "not_your_seat")
    problem(resign(api.guest("Cy"), match), 403, "not_your_seat")
    problem(resign(ada, match, seat=7), 400, "invalid")
    assert resigned(ada.view(match)) == []


def test_it_frees_the_quota(ada, monkeypatch, settings):
    settings.THROTTLE = True
    monkeypatch.setattr(limits, "LIVE_MATCHES", limits.LIVE_MATCHES._replace(per_player=1))
    match = ada.start()
    problem(ada.post("/matches"), 429, "throttled")

    ok(resign(ada, match))
    ok(ada.post("/matches"), 201)


def test_a_room_stops_calling_them_to_the_table_and_can_start_again(ada, bo):
    room = rooms.open_room(ada, bo)
    match = rooms.start(ada, room)

    ok(resign(ada, match))
    places = [player.read("/me/places")["results"][0]["match"] for player in (ada, bo)]
    assert places == [None, match["id"]]
    ok(resign(bo, match))
    assert rooms.start(ada, room) != match


def test_a_resigned_daily_attempt_is_not_ranked_and_was_still_the_first(ada):
    match = ok(ada.post("/daily/today/matches"), 201)
    ok(resign(ada, match))
    work(match)

    day = ada.read("/daily/today")
    assert (day["results"], day["attempt"]["ranked"]) == ([], False)
    assert result(ada) == ("loss", False)
    assert ok(ada.post("/daily/today/matches"), 201)["practice"]


def test_a_branch_may_take_a_seat_that_was_given_up(ada, bo):
    match = table(ada, bo, None)
    at = ok(resign(ada, match))["view"]["version"]
    ok(resign(bo, match))

    branch = ok(ada.post(f"/matches/{match['id']}/branches", json={"at": at, "seat": 0}), 201)
    assert (branch["status"], branch["my_seats"], resigned(branch)) == ("playing", [0], [])


def test_a_rebuild_keeps_it(ada, bo):
    match = table(ada, bo)
    ok(resign(ada, match))
    snapshots.rebuild(id_of(match))
    position = snapshots.load(id_of(match)).position
    assert position.state.resigned == (0,)


@pytest.mark.parametrize(
    "order",
    [
        Order("leave", 2, "resigned", by=PLAYER),  # a bot's seat
        Order("leave", 0, "resigned"),  # only the person can
        Order("abandon", reason="resigned"),
        Order("leave", 0, "erased", by=PLAYER),
        Order("leave", 0, "timeouts", by="timer"),  # the table has no `forfeit_after`
        Order("leave", 0, "left", by=PLAYER, seconds=5),
        Order("restart_clock", reason="outage", seconds=0),
        Order("restart_clock", reason="outage", seconds=3601),
        Order("restart_clock", reason="resumed", seconds=60),
    ],
)
def test_an_audit_refuses_orders_that_the_service_never_gives(order):
    game = given("c1 | c2 | c3", levels=[None, None, "smart"], turn_hours=1)

    assert stored_command({"command": order.as_data(), "by": order.by}) == order
    assert game.refuses(*order) == "illegal_move"


def test_the_message_of_the_end_says_who_resigned(ada, bo):
    match = table(ada, bo)
    ok(resign(ada, match))
    finish(match)

    told = alerts.present(snapshots.load(id_of(match)))
    assert [alert.data["resigned"] for alert in told] == [[0], [0]]
