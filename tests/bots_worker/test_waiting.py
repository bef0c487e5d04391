"""Nobody waits for ever: hurrying, `forfeit_after`, and a slow table's missed turns."""

import pytest

from bots_worker import turns
from finalcard.common import clock
from finalcard.matches import forgetting, uptime, waking
from tests.bots_worker.test_turns import SLOW_DECK, seconds_left, senders, wait  # noqa: F401
from tests.records.tables import id_of
from tests.support.client import HUMAN, ok, problem
from tests.support.matches import seat_together

DAY = 86_400


@pytest.fixture
def bo(api):
    return api.guest("Bo")


@pytest.fixture
def let_pass(wait):  # noqa: F811
    return wait


def hurry(player, match):
    return player.post(f"/matches/{match['id']}/hurry")


def stay(seconds, match, let_pass, *players):
    """They keep the page open, and do nothing."""
    for _ in range(seconds // 10):
        for player in players:
            player.view(match)
        let_pass(10, match)


def move_until_on_turn_is_not(player, match):
    while (view := player.view(match))["turn"] == view["seat"]:
        ok(player.move(match, view))


def ending(player, match):
    view = player.view(match)
    assert player.read(f"/matches/{match['id']}/verification")["valid"]
    return view["ending"], [seat["outcome"] for seat in view["seats"]]


def test_someone_who_is_there_but_never_moves_can_be_hurried(ada, bo, let_pass):
    match = seat_together(ada, bo, deck=SLOW_DECK)
    stay(100, match, let_pass, ada, bo)

    view = ok(hurry(bo, match))["view"]
    assert (view["hurried"], seconds_left(view)) == (True, 60)
    stay(50, match, let_pass, ada, bo)
    assert ok(hurry(bo, match))["events"] == []
    assert seconds_left(ada.view(match)) == 10
    let_pass(11, match)

    view = ada.view(match)
    assert (view["seats"][0]["away"], view["hurried"], view["deadline"]) == (True, False, None)
    assert senders(ada, match) == [("hurry", "player"), ("leave", "timer"), ("play", "bot")]
    ok(ada.post(f"/matches/{match['id']}/return"))
    ok(ada.post(f"/matches/{match['id']}/resign"))
    assert ending(bo, match) == ("forfeit", ["loss", "win"])


def test_a_move_in_time_keeps_the_seat(ada, bo, let_pass):
    match = seat_together(ada, bo, deck=SLOW_DECK)
    ok(hurry(bo, match))
    stay(50, match, let_pass, ada, bo)

    assert ok(ada.move(match, ada.view(match)))["view"]["deadline"] is None
    stay(100, match, let_pass, ada, bo)
    assert [seat["away"] for seat in ada.view(match)["seats"]] == [False, False]


def test_nobody_hurries_themselves_a_timed_table_or_a_strangers(api, ada, bo):
    match = seat_together(ada, bo, deck=SLOW_DECK)

    problem(hurry(ada, match), 409, "illegal_move")
    problem(hurry(api.guest("Cy"), match), 403, "not_your_seat")
    problem(hurry(ada, ada.start(seats=[HUMAN, HUMAN])), 409, "illegal_move")
    timed = seat_together(ada, bo, deck=SLOW_DECK, turn_seconds=300)
    problem(hurry(bo, timed), 409, "illegal_move")


@pytest.mark.parametrize("timer", [{"turn_seconds": 2}, {"turn_seconds": 300}, {"turn_hours": 1}])
def test_a_seat_gives_up_only_when_that_many_whole_turns_have_run_out(ada, bo, let_pass, timer):
    match = seat_together(ada, bo, deck=SLOW_DECK, forfeit_after=3, **timer)
    for missed in range(3):
        view = bo.view(match)
        assert (view["turn"], view["seats"][0]["missed"]) == (0, missed)
        let_pass(seconds_left(view) - 0.5, match)
        assert bo.view(match)["version"] == view["version"]
        let_pass(1.5, match)
        move_until_on_turn_is_not(bo, match)

    assert ending(bo, match) == ("forfeit", ["loss", "win"])


def test_a_short_idle_period_does_not_cut_a_long_turn_short(ada, bo, let_pass, settings):
    settings.IDLE_SECONDS = 120
    match = seat_together(ada, bo, deck=SLOW_DECK, turn_seconds=300, forfeit_after=1)
    let_pass(299, match)
    assert bo.view(match)["status"] == "playing"
    let_pass(2, match)

    assert ending(bo, match) == ("forfeit", ["loss", "win"])


def test_a_stall_too_short_to_be_an_outage_costs_nobody_a_short_turn(ada, bo, let_pass):
    (heartbeat := uptime.Heartbeat()).beat()
    let_pass(0.5)
    short, long = (
        seat_together(ada, bo, deck=SLOW_DECK, turn_seconds=seconds, forfeit_after=1)
        for seconds in (2, 15)
    )
    let_pass(2.2)
    heartbeat.beat()

    for match in (short, long):
        turns.advance(id_of(match), ada.view(match)["version"])

    assert (senders(ada, short), senders(ada, long)) == ([("restart_clock", "service")], [])
    assert seconds_left(ada.view(short)) == 2


def test_at_a_slow_table_a_bot_takes_the_seat_at_the_second_missed_turn(ada, bo, let_pass):
    match = seat_together(ada, bo, deck=SLOW_DECK, turn_hours=24)
    for is_away in (False, True):
        let_pass(DAY + 1, match)
        assert bo.view(match)["seats"][0]["away"] == is_away
        move_until_on_turn_is_not(bo, match)
    let_pass(1, match)

    assert bo.view(match)["turn"] == 1
    assert not ok(ada.post(f"/matches/{match['id']}/return"))["view"]["seats"][0]["away"]


def test_a_worker_gives_up_an_erased_seat_if_the_erasure_could_not(ada, bo, let_pass):
    match = seat_together(ada, bo, deck=SLOW_DECK)
    forgetting.forget(id_of(bo))
    let_pass(11, match)

    assert ending(ada, match) == ("forfeit", ["win", "loss"])


@pytest.mark.parametrize(
    ("option", "allowed", "refused"),
    [("turn_seconds", (0, 2, 3600), (1, 3601)), ("forfeit_after", (0, 1, 10), (-1, 11))],
)
def test_the_bounds_of_the_options(ada, option, allowed, refused):
    for value in allowed:
        assert ada.start(options={option: value})["options"][option] == value
    for value in refused:
        said = problem(ada.post("/matches", json={"options": {option: value}}), 400, "invalid")
        assert list(said["errors"]) == [f"options.{option}"]


def test_a_table_that_nobody_is_at_does_not_make_the_service_busy(ada, time_machine, monkeypatch):
    monkeypatch.setattr(waking, "BUSY_TABLES", 1)
    time_machine.move_to(clock.now())
    match = ada.start(seats=[HUMAN, HUMAN], options={"turn_seconds": 2})
    assert waking.is_busy() and not waking.is_busy(but_for=1)

    time_machine.shift(120)
    assert not waking.is_busy()

    ada.view(match)
    assert waking.is_busy() and not waking.is_busy(but_for=1)
